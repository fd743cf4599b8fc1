// A 128 x 128 tile in the registers of a block of eight warps. Warp w holds rows 16 w to 16 w + 15, its
// *strip*, as two rows of fragments. That is also the layout of a warpgroup's accumulators. A complex
// tile is 64 x 64, and its strips are one row of fragments.
#pragma once

#include "mma/fragment.cuh"

namespace bd::cuda {

constexpr int kTileWarps = kTileFragments / 2;
constexpr int kTileThreads = kTileWarps * kWarpSize;

template <class T>
struct Tile {
  Fragment<T> fragments[kSquareFragments<T>][kTileOrder<T> / kFragmentEdge];
};

/// A warp's share of a quarter of the columns.
template <class T>
using Quarter = Fragment<T>[kSquareFragments<T>][2 * kSquareFragments<T>];

/// The fragment row, within the tile, of this warp's upper (0) or lower (1) half.
__device__ __forceinline__ int tile_fragment_row(int half) { return 2 * (threadIdx.x / kWarpSize) + half; }

/// The row, within the tile, that this thread holds in that half.
__device__ __forceinline__ int tile_row(int half) {
  return tile_fragment_row(half) * kFragmentEdge + fragment_row();
}

/// Whether this warp holds any of the tile's first `rows` rows.
__device__ __forceinline__ bool holds_any_of(int rows) { return warp_index() * kSquareEdge < rows; }

/// tile += left right', where `right` is a fragment column. It goes by quarters, until `columns` are done.
template <class T>
__device__ __forceinline__ void add_outer_product(Tile<T>& tile, const MmaOperand<T>& top,
                                                  const MmaOperand<T>& bottom, const T* right, int columns) {
#pragma unroll
  for (int j = 0; j < kTileFragments; ++j) {
    if (j > 0 && j % 4 == 0 && j * kFragmentEdge >= columns) break;
    multiply_add(tile.fragments[0][j], tile.fragments[1][j], top, bottom,
                 MmaOperand<T>(load_fragment(right + j * kFragmentElements)));
  }
}

}  // namespace bd::cuda
