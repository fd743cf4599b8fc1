// The real form of a complex matrix has twice the order, with [x, -y; y, x] in place of x + i y. The factor
// of the real form is the real form of the factor, so the tensor-core kernels need only real arithmetic.
#pragma once

#include "core/problems.hpp"

namespace bd::cuda {

template <class T>
constexpr int kParts = kIsComplex<T> ? 2 : 1;

constexpr int64_t real_order(const Shape& shape) {
  return int64_t{shape.n} * (is_complex(shape.type) ? 2 : 1);
}

}  // namespace bd::cuda
