// Either triangle of a column-major matrix, seen as a lower one, so that the arithmetic exists once.
#pragma once

#include "core/scalar.hpp"

namespace bd::cuda {

template <class T>
struct LowerView {
  T* data;
  int row_step;
  int column_step;

  BD_HOST_DEVICE LowerView(T* matrix, int ld, bool upper)
      : data(matrix), row_step(upper ? ld : 1), column_step(upper ? 1 : ld) {}

  [[nodiscard]] BD_HOST_DEVICE T* at(int row, int column) const {
    return data + int64_t{row} * row_step + int64_t{column} * column_step;
  }
};

}  // namespace bd::cuda
