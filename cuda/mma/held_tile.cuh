// A tile in registers while products of packed tiles are subtracted from it.
//
// A product's left operand has two fragment rows of real terms in each warp. For a complex tile the lower
// holds -i times the upper (square.cuh), and is not packed. The packed rows also make up the right
// operand, whose kSums fragment rows each give one Stack of sums.
#pragma once

#include "mma/square.cuh"
#include "mma/stacks.cuh"

namespace bd::cuda {

template <class T>
class HeldTile {
 public:
  using Element = T;
  using Part = Real<T>;
  static constexpr int kPackedRows = kSquareFragments<T>;
  static constexpr int kSums = kPackedRows * kTileStrips;

  __device__ explicit HeldTile(Tile<T>& tile) : tile_(tile) {}

  /// Fragment k, of four, in one of the packed rows.
  static __device__ __forceinline__ Fragment<Part> terms(const Quarter<T>& quarter, int row, int k) {
    if constexpr (kIsComplex<T>) {
      return as_terms(quarter[0][k / 2].at[k % 2]);
    } else {
      return quarter[row][k];
    }
  }

  /// Takes the sums of the right operand's fragment row j.
  __device__ __forceinline__ void subtract(int j, const Stack<Part>& sums) {
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      if constexpr (kIsComplex<T>) {
        tile_.fragments[0][j].at[i] -= {sums.top.at[i], sums.bottom.at[i]};
      } else {
        tile_.fragments[0][j].at[i] -= sums.top.at[i], tile_.fragments[1][j].at[i] -= sums.bottom.at[i];
      }
    }
  }

  /// entry = change(row, entry) for the real part of one of the lane's entries in each packed row. All those
  /// on the tile's diagonal are among them.
  template <class Change>
  __device__ __forceinline__ void change_diagonal(Change change) {
    const bool odd = fragment_row() % 2 != 0;
    const int warp = warp_index();
#pragma unroll
    for (int row = 0; row < kPackedRows; ++row) {
      // A test for equality would become an index, and move the tile to local memory.
      Part entry = 0;
#pragma unroll
      for (int s = 0; s < kTileStrips; ++s) {
        const Fragment<T>& held = tile_.fragments[row][kPackedRows * s + row];
        const Part first = real_part(held.at[0]), second = real_part(held.at[1]);
        entry = s > warp ? entry : odd ? second : first;
      }
      entry = change(row, entry);
#pragma unroll
      for (int i = 0; i < 2 * kTileStrips; ++i) {
        T& held = tile_.fragments[row][i / 2 * kPackedRows + row].at[i % 2];
        set_real_part(held, i == 2 * warp + int{odd} ? entry : real_part(held));
      }
    }
  }

 private:
  static __device__ __forceinline__ void set_real_part(T& entry, Part value) {
    if constexpr (kIsComplex<T>) {
      entry.re = value;
    } else {
      entry = value;
    }
  }

  Tile<T>& tile_;
};

/// Sums the diagonal of a tile outside it, without rounding error. In a matrix of like rows, such as I +
/// ones, every diagonal entry would be rounded alike at each run, and the determinant would gather all those
/// errors.
template <class Held>
class DiagonalSums {
  using R = typename Held::Part;

 public:
  /// Moves what the diagonal holds here, and leaves it zero.
  __device__ __forceinline__ void take_from(Held& held) {
    R taken[Held::kPackedRows] = {};
    held.change_diagonal([&](int i, R entry) { return taken[i] = entry, R{0}; });
#pragma unroll
    for (int i = 0; i < Held::kPackedRows; ++i) {
      const R sum = sums_[i] + taken[i], rounded = sum - sums_[i];  // Knuth's two-sum.
      errors_[i] += (sums_[i] - (sum - rounded)) + (taken[i] - rounded);
      sums_[i] = sum;
    }
  }

  __device__ __forceinline__ void return_to(Held& held) const {
    held.change_diagonal([&](int i, R entry) { return sums_[i] + (errors_[i] + entry); });
  }

 private:
  R sums_[Held::kPackedRows] = {}, errors_[Held::kPackedRows] = {};
};

}  // namespace bd::cuda
