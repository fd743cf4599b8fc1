// A 128 x 128 tile in the registers of a block of eight warps. Warp w holds rows 16 w to 16 w + 15, as two
// rows of 8 x 8 blocks in the layout of fragment.cuh, which is also that of a warpgroup's accumulators.
//
// A *product* (split_half_product.cuh, fragment_product.cuh) works on such tiles. It has
//   pack(tile, to)                 writes a tile as an operand of kOperandBytes, and
//   subtract(tile, a, b, count)    tile -= A B', where A and B are `count` packed tiles side by side.
// All threads call subtract, after a barrier. It uses kSharedBytes of shared memory, of which the first
// kStageBytes are the caller's again after the next barrier.
#pragma once

#include "gemm/fragment.cuh"

namespace bd::cuda {

constexpr int kTileWarps = kTileBlocks / 2;
constexpr int kTileThreads = kTileWarps * kWarpSize;

template <class T>
struct Tile {
  Block<T> blocks[2][kTileBlocks];
};

/// The block row, within the tile, of this warp's upper (0) or lower (1) half.
__device__ __forceinline__ int tile_block_row(int half) { return 2 * (threadIdx.x / kWarpSize) + half; }

/// The row, within the tile, that this thread holds in that half.
__device__ __forceinline__ int tile_row(int half) {
  return tile_block_row(half) * kBlockEdge + fragment_row();
}

}  // namespace bd::cuda
