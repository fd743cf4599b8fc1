// The power of two that brings a row of the factor to the top of FP16's range.
#pragma once

#include <cmath>

#include "core/scalar.hpp"

namespace bd::cuda {

/// A row of L has length sqrt(diagonal). Scaled by the result, that length is in [2^13, 2^14), so the row's
/// FP16 high and low parts together resolve 2^-38 of it. A row that overflows all the same belongs to a pivot
/// that fails anyway, as does one whose diagonal is not positive and finite.
template <class R>
BD_HOST_DEVICE R row_scale(R diagonal) {
  if (!(diagonal > 0 && diagonal - diagonal == 0)) return 1;  // NOLINT(misc-redundant-expression): finiteness
  int exponent = 0;
  std::frexp(diagonal, &exponent);
  return std::ldexp(R{1}, 14 - ((exponent + 1) >> 1));
}

}  // namespace bd::cuda
