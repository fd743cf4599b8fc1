// The packing and the arithmetic of fragment_product.cuh.
//
// A packed tile is 8 x 8 blocks, block column after block column, each of kColumnElements. An update has
//   pack_quarter(blocks, to)         which writes four such columns,
//   subtract<kCount>(a, b, columns)  tile -= A B' over kCount of them, in the tile's first `columns`,
//   finish()                         after which the tile is up to date.
#pragma once

#include "gemm/tile.cuh"

namespace bd::cuda {

template <class T>
class TileUpdate {
 public:
  static constexpr int kColumnElements = kTileBlocks * kBlockElements;

  __device__ explicit TileUpdate(Tile<T>& tile) : tile_(tile) {}

  static __device__ __forceinline__ void pack_quarter(const Quarter<T>& blocks, T* to) {
    T* const first = to + tile_block_row(0) * kBlockElements;
#pragma unroll
    for (int i = 0; i < 8; ++i)
      store_block(first + i % 4 * kColumnElements + i / 4 * kBlockElements, blocks[i / 4][i % 4]);
  }

  template <int kCount>
  __device__ __forceinline__ void subtract(const T* a, const T* b, int columns) {
    const T* const left = a + tile_block_row(0) * kBlockElements;
#pragma unroll 2
    for (int k = 0; k < kCount * kColumnElements; k += kColumnElements) {
      const Factor<T> top(negated(load_block(left + k))),
          bottom(negated(load_block(left + k + kBlockElements)));
      add_outer_product(tile_, top, bottom, b + k, columns);
    }
  }

  __device__ void finish() const {}

 private:
  Tile<T>& tile_;
};

/// The tile is a real form, with [x, -y; y, x] for x + i y, so two lanes hold each number. Here only one
/// does, as (x, y), which halves the operands and the products: of a warp's two block rows, the lanes of even
/// rows keep the upper and the others the lower. (x, y) against (u, v) gives the real part of
/// (x + i y)(u - i v), and (y, -x) the imaginary part.
template <class R>
class TileUpdate<Complex<R>> {
  static constexpr int kRun = 4;  ///< So many block columns are summed from zero, which lessens the error.

 public:
  static constexpr int kColumnElements = kTileStrips * kBlockElements;

  __device__ __forceinline__ explicit TileUpdate(Tile<R>& tile) : tile_(tile) {
#pragma unroll
    for (int j = 0; j < kTileBlocks; ++j) numbers_[j] = kept_of(tile.blocks[0][j], tile.blocks[1][j]);
  }

  static __device__ __forceinline__ void pack_quarter(const Quarter<R>& blocks, R* to) {
#pragma unroll
    for (int k = 0; k < 4; ++k)
      store_block(to + k * kColumnElements + own_block(), kept_of(blocks[0][k], blocks[1][k]));
  }

  template <int kCount>
  __device__ __forceinline__ void subtract(const R* a, const R* b, int columns) {
    static_assert(kCount % kRun == 0);
#pragma unroll 1
    for (int k = 0; k < kCount * kColumnElements; k += kRun * kColumnElements)
      subtract_run(a + k + own_block(), b + k, columns);
  }

  __device__ __forceinline__ void finish() const {
#pragma unroll
    for (int j = 0; j < kTileBlocks; ++j) {
      const Block<R> mine = numbers_[j];
      const Block<R> other{
          {__shfl_xor_sync(kAllLanes, mine.at[0], 4), __shfl_xor_sync(kAllLanes, mine.at[1], 4)}};
#pragma unroll
      for (int i = 0; i < 2; ++i) {
        tile_.blocks[0][j].at[i] = odd_row() ? other.at[1 - i] : i == 0 ? mine.at[0] : -mine.at[1];
        tile_.blocks[1][j].at[i] = odd_row() ? mine.at[1 - i] : i == 0 ? other.at[0] : -other.at[1];
      }
    }
  }

 private:
  static __device__ __forceinline__ bool odd_row() { return fragment_row() % 2 != 0; }
  static __device__ __forceinline__ int own_block() { return threadIdx.x / kWarpSize * kBlockElements; }

  static __device__ __forceinline__ Block<R> kept_of(const Block<R>& upper, const Block<R>& lower) {
    return {{odd_row() ? lower.at[1] : upper.at[0], odd_row() ? lower.at[0] : -upper.at[1]}};
  }

  __device__ __forceinline__ void subtract_run(const R* left, const R* right, int columns) {
    Factor<R> for_real[kRun], for_imaginary[kRun];
#pragma unroll
    for (int k = 0; k < kRun; ++k) {
      const Block<R> number = load_block(left + k * kColumnElements);
      for_real[k] = Factor<R>(number);
      for_imaginary[k] = Factor<R>(Block<R>{{number.at[1], -number.at[0]}});
    }
#pragma unroll
    for (int s = 0; s < kTileStrips; ++s) {
      if (s == kTileStrips / 2 && s * kSquareEdge >= columns) break;
      Block<R> real{}, imaginary{};
#pragma unroll
      for (int k = 0; k < kRun; ++k) {
        multiply_add(real, imaginary, for_real[k], for_imaginary[k],
                     Factor<R>(load_block(right + k * kColumnElements + s * kBlockElements)));
      }
#pragma unroll
      for (int i = 0; i < 2; ++i) {
        numbers_[2 * s + i].at[0] -= real.at[i];
        numbers_[2 * s + i].at[1] -= imaginary.at[i];
      }
    }
  }

  Tile<R>& tile_;
  Block<R> numbers_[kTileBlocks];
};

}  // namespace bd::cuda
