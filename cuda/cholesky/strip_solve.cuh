// Solves a warp's strip of a tile below the diagonal, with the panels of the diagonal tile (panels.hpp).
//
// A substitution is a chain of shuffles that leaves the warp nearly idle. So each step of a k-tile has
// straight code of its own, and the products that the step before has left over fill the gaps. The two
// k-tiles share that code, which would otherwise crowd the instruction cache. They take the strip's first
// squares in turn.
#pragma once

#include "cholesky/corner.cuh"
#include "mma/tile.cuh"

namespace bd::cuda {

constexpr int kKTileSteps = kTileStrips / kKTilesPerTile;

template <class T>
struct StripQuarter {
  Quarter<T> fragments;
};

template <class T>
class StripSolve {
  using Layout = PanelLayout<T>;
  static constexpr int kSides = kSquareFragments<T>;

 public:
  /// Only `count` of the panels exist. The squares past those become zero.
  __device__ StripSolve(Square<T> (&strip)[kTileStrips], const T* panels, int count)
      : strip_(strip), panels_(panels), count_(count) {}

  /// Solves square kStep of the k-tile that starts at square `first`, once its panel is there. On the way it
  /// calls solved(kStep - 1), with a constant.
  template <int kStep, class Solved>
  __device__ __forceinline__ void step(int first, Solved solved) {
    const Square<T> x = substitute(strip_[kStep], panel<kStep>(first), [] {});
    if constexpr (kStep > 0) {
      subtract<kStep - 1, kStep + 1, kKTileSteps>(first);
      solved(std::integral_constant<int, kStep - 1>{});
    }
    const bool exists = first + kStep < count_;
#pragma unroll
    for (int i = 0; i < 2 * kSides * kSides; ++i) {
      const int h = i / 2 % kSides, j = i / 2 / kSides;
      strip_[kStep].fragments[h][j].at[i % 2] = exists ? x.fragments[h][j].at[i % 2] : T{};
    }
    if constexpr (kStep + 1 < kKTileSteps) subtract<kStep, kStep + 1, kStep + 2>(first);
    if (first == 0 && count_ > kKTileSteps) subtract<kStep, kKTileSteps, kTileStrips>(0);
  }

  template <int kQuarter>
  [[nodiscard]] __device__ __forceinline__ StripQuarter<T> quarter() const {
    StripQuarter<T> result;
#pragma unroll
    for (int i = 0; i < 2 * kSides * kSides; ++i) {
      const int h = i % kSides, j = i / kSides;
      result.fragments[h][j] = strip_[2 * kQuarter + j / kSides].fragments[h][j % kSides];
    }
    return result;
  }

  __device__ __forceinline__ void swap_k_tiles() {
#pragma unroll
    for (int s = 0; s < kKTileSteps; ++s) {
      const Square<T> square = strip_[s];
      strip_[s] = strip_[kKTileSteps + s];
      strip_[kKTileSteps + s] = square;
    }
  }

 private:
  template <int kStep>
  [[nodiscard]] __device__ const T* panel(int first) const {
    return panels_ + (first == 0 ? Layout::offset(kStep, kTileStrips)
                                 : Layout::offset(kKTileSteps + kStep, kTileStrips));
  }

  /// Subtracts the products of solved square kSolved from the squares in [kFrom, kEnd).
  template <int kSolved, int kFrom, int kEnd>
  __device__ __forceinline__ void subtract(int first) {
    const SquareOperand<T> x(strip_[kSolved]);
    const T* const operands = panel<kSolved>(first) + Layout::kMultipliers;
#pragma unroll
    for (int q = kFrom; q < kEnd; ++q)
      strip_[q] =
          minus_product(strip_[q], x, SquareOperand<T>(operands + (q - kSolved - 1) * Layout::kOperand));
  }

  Square<T> (&strip_)[kTileStrips];
  const T* panels_;
  int count_;
};

}  // namespace bd::cuda
