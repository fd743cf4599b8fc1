// The eigenvectors on their way through the back-transform. A *strip* is 128 of them, each a row, in tiles of
// OwnStacks that lie side by side.
#pragma once

#include "eigen/finish_stages.hpp"
#include "gemm/row_product.cuh"

namespace bd::cuda {

template <class R>
__device__ __forceinline__ R* strip_of(const FinishJob<R>& job, int64_t matrix, int strip) {
  return job.strips.tile(matrix, strip * job.tree.tiles() * job.parts);
}

/// Writes real entries for any warp's rows, in block column k. Complex columns get zeros between them.
template <class R>
__device__ __forceinline__ void fill_strip(R* strip, int parts, int warp, int k, const Stack<R>& entries) {
  Stack<R>* const stacks = reinterpret_cast<Stack<R>*>(strip) + warp * kWarpSize;
  if (parts == 1) {
    stacks[k * kTileThreads + lane_index()] = entries;
    return;
  }
#pragma unroll
  for (int i = 0; i < 2; ++i) {
    const int column = fragment_column() + i;
    stacks[(2 * k + column / 4) * kTileThreads + 4 * fragment_row() + column % 4] = {
        {{entries.top.at[i], 0}}, {{entries.bottom.at[i], 0}}};
  }
}

}  // namespace bd::cuda
