// Copies a small square of a column-major matrix to shared memory, column after column.
#pragma once

#include "core/problems.hpp"
#include "device/async_copy.cuh"
#include "device/warp.cuh"

namespace bd::cuda {

/// `kLanes` neighbouring threads start the copy. What lies past `rows` and `columns`, or outside `extent`, is
/// not read and becomes zero. `square` is aligned to 16 bytes; the matrix need not be.
template <int kEdge, int kPitch, int kLanes, class T>
__device__ __forceinline__ void copy_square(T* square, const T* corner, int ld, int rows, int columns,
                                            Extent extent = Extent::all) {
  constexpr int kWidth = 16 / sizeof(T);
  static_assert(kPitch % kWidth == 0 && kLanes % kEdge == 0);
  const int lane = threadIdx.x % kLanes;
  const bool aligned = reinterpret_cast<uintptr_t>(corner) % 16 == 0 && ld % kWidth == 0;
  if (extent == Extent::all && aligned && rows >= kEdge && columns >= kEdge) {
    constexpr int kDown = kEdge / kWidth, kAcross = kLanes / kDown;
    const int row = lane % kDown * kWidth, column = lane / kDown;
    corner = skip_lines(corner + row, ld, column);
#pragma unroll
    for (int c = 0; c < kEdge; c += kAcross)
      copy_async_16(square + (column + c) * kPitch + row, skip_lines(corner, ld, c));
    return;
  }
  const int row = lane % kEdge, column = lane / kEdge;
  const int first = extent == Extent::upper ? row : 0;
  const int end = row >= rows ? 0 : extent == Extent::lower ? min(columns, row + 1) : columns;
  const unsigned count = max(end - first, 0);
  corner = skip_lines(corner + row, ld, column);
#pragma unroll
  for (int c = 0; c < kEdge; c += kLanes / kEdge) {
    copy_async(square + (column + c) * kPitch + row, skip_lines(corner, ld, c),
               static_cast<unsigned>(column + c - first) < count);
  }
}

}  // namespace bd::cuda
