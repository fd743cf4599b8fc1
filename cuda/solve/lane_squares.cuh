// The frame of the kernels for n <= 32: a group of 4 to 32 lanes per matrix, a lane per row.
//
// Each group stages its triangle in its own square of shared memory. Groups meet only in warp barriers; one
// with no matrix runs along on zeros.
#pragma once

#include "runtime/with_constant.hpp"
#include "solve/lane_row.cuh"

namespace bd::cuda {

constexpr int kSquareThreads = 64;

template <int kEdge>
__device__ __forceinline__ int64_t group_matrix() {
  return int64_t{blockIdx.x} * (kSquareThreads / kEdge) + threadIdx.x / kEdge;
}

template <class T, int kEdge>
__device__ __forceinline__ StagedMatrix<T, kEdge>& group_square() {
  struct Padded {
    StagedMatrix<T, kEdge> square;
    T padding[kEdge];  // So that the groups of a warp start in different banks.
  };
  __shared__ Padded squares[kSquareThreads / kEdge];
  return squares[threadIdx.x / kEdge].square;
}

/// Calls `body` with the lanes of a group as a constant, and the number of blocks.
template <class Body>
void with_lane_squares(const Shape& shape, Body body) {
  with_constant<2, 5>(32 - __builtin_clz((shape.n - 1) | 3), [&](auto log2_edge) {
    constexpr int kEdge = 1 << log2_edge.value;
    body(std::integral_constant<int, kEdge>{}, ceil_div<unsigned>(shape.batch, kSquareThreads / kEdge));
  });
}

}  // namespace bd::cuda
