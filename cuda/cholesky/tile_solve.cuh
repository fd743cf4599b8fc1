// X := X inverse(L') for a tile in registers and a factored diagonal tile in shared memory.
//
// Rows are independent, so the warps never meet. Eight columns at a time are substituted among the four lanes
// that hold a row, then taken from the later columns on the tensor cores. No block is inverted, so the solve
// is backward stable whatever the condition of L.
#pragma once

#include "cholesky/tile_layout.hpp"
#include "gemm/tile.cuh"

namespace bd::cuda {

/// Substitutes with one 8 x 8 diagonal block, two columns a turn: those of lane 0 of each four, then of
/// lane 1...
template <class T>
__device__ __forceinline__ void substitute_block(Block<T>& top, Block<T>& bottom, const T* corner,
                                                 const Real<T>* inverses) {
  const int column = fragment_column();
  const T* const rows = corner + column * kBlockEdge;
  const Pack<Real<T>, 2> inverse = load_pack<2>(inverses + column);
  const T between = rows[kBlockEdge + column];
  const auto solved = [&](const Block<T>& x) {
    const T first = x.at[0] * inverse.at[0];
    return Block<T>{{first, (x.at[1] - first * between) * inverse.at[1]}};
  };
#pragma unroll
  for (int turn = 0; turn < 3; ++turn) {
    const Pack<T, 2> l[2] = {load_pack<2>(rows + 2 * turn), load_pack<2>(rows + kBlockEdge + 2 * turn)};
    const auto eliminate = [&](Block<T>& x) {
      const Block<T> mine = solved(x);
      const T first = __shfl_sync(kAllLanes, mine.at[0], turn, 4),
              second = __shfl_sync(kAllLanes, mine.at[1], turn, 4);
#pragma unroll
      for (int i = 0; i < 2; ++i) {
        if (column > 2 * turn) x.at[i] = x.at[i] - first * l[i].at[0] - second * l[i].at[1];
      }
    };
    eliminate(top);
    eliminate(bottom);
  }
  top = solved(top);
  bottom = solved(bottom);
}

template <bool kOnePass, class T>
__device__ __forceinline__ void solve_tile(Tile<T>& tile, const T* diagonal) {
#pragma unroll
  for (int p = 0; p < kTileBlocks; ++p) {
    substitute_block(tile.blocks[0][p], tile.blocks[1][p], diagonal + block_offset(p, p),
                     diagonal + kDiagonalInverses + p * kBlockEdge);
    const Factor<T> top(negated(tile.blocks[0][p])), bottom(negated(tile.blocks[1][p]));
#pragma unroll
    for (int q = p + 1; q < kTileBlocks; ++q) {
      multiply_add<kOnePass>(tile.blocks[0][q], tile.blocks[1][q], top, bottom,
                             Factor<T>(load_block(diagonal + block_offset(q, p))));
    }
  }
}

}  // namespace bd::cuda
