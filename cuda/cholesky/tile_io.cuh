// Moves a tile between registers and the caller's matrix, scaling on the way in and back on the way out.
#pragma once

#include "cholesky/lower_view.hpp"
#include "cholesky/tile_schedule.hpp"
#include "gemm/tile.cuh"

namespace bd::cuda {

template <class T>
class TileWindow {
 public:
  __device__ TileWindow(const LowerView<T>& matrix, int n, const TileTask& task, const Real<T>* scales)
      : matrix_(matrix), n_(n), task_(task), scales_(scales) {}

  /// Entry (i, j) is multiplied by the scales of rows i and j. What is outside the triangle becomes zero.
  __device__ __forceinline__ void load(Tile<T>& tile) const {
    for_each_element(tile,
                     [](T& held, const T* address, bool inside, int) { held = inside ? *address : T{}; });
    const Real<T> row_scales[2] = {scales_[row(0)], scales_[row(1)]};
#pragma unroll
    for (int j = 0; j < kTileBlocks; ++j) {
      const auto column_scales =
          load_pack<2>(scales_ + task_.column * kTileEdge + j * kBlockEdge + fragment_column());
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        T& held = tile.blocks[i / 2][j].at[i % 2];
        held = held * row_scales[i / 2] * column_scales.at[i % 2];
      }
    }
  }

  /// A row of the scaled matrix's factor carries the scale of that row alone.
  __device__ __forceinline__ void store(Tile<T>& tile) const {
    const Real<T> unscale[2] = {1 / scales_[row(0)], 1 / scales_[row(1)]};
    for_each_element(tile, [&](T& held, T* address, bool inside, int half) {
      if (inside) *address = held * unscale[half];
    });
  }

 private:
  __device__ int row(int half) const { return task_.row * kTileEdge + tile_row(half); }

  template <class Move>
  __device__ __forceinline__ void for_each_element(Tile<T>& tile, Move move) const {
    const int first_column = afresh(task_.column) * kTileEdge + fragment_column();
    const int pitch = afresh(matrix_.column_step);

    T* const corners[2] = {matrix_.at(row(0), first_column), matrix_.at(row(1), first_column)};
    const int reach[2] = {row(0) < n_ ? row(0) - first_column : -1, row(1) < n_ ? row(1) - first_column : -1};
#pragma unroll
    for (int j = 0; j < kTileBlocks; ++j) {
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const int half = i % 2, column = j * kBlockEdge + i / 2;
        move(tile.blocks[half][j].at[i / 2], skip_lines(corners[half], pitch, column), column <= reach[half],
             half);
      }
    }
  }

  LowerView<T> matrix_;
  int n_;
  TileTask task_;
  const Real<T>* scales_;
};

}  // namespace bd::cuda
