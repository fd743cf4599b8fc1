// Solves a warp's strip of a tile below the diagonal, with the panels of the diagonal tile (panels.hpp).
//
// A substitution is a chain of shuffles that leaves the warp nearly idle. So each step has straight code of
// its own, and the products that the step before has left over fill the gaps.
#pragma once

#include "cholesky/corner.cuh"
#include "mma/tile.cuh"

namespace bd::cuda {

/// Subtracts the products of solved square kSolved from the squares in [kFirst, kEnd).
template <int kSolved, int kFirst, int kEnd, class T>
__device__ __forceinline__ void subtract_solved(Square<T> (&strip)[kTileStrips], const T* panels) {
  using Layout = PanelLayout<T>;
  const SquareOperand<T> x(strip[kSolved]);
  const T* const operands = panels + Layout::offset(kSolved, kTileStrips) + Layout::kMultipliers;
#pragma unroll
  for (int q = kFirst; q < kEnd; ++q)
    strip[q] = minus_product(strip[q], x, SquareOperand<T>(operands + (q - kSolved - 1) * Layout::kOperand));
}

/// Solves square kStep, or makes it zero if it is past the `count` panels that exist. Steps go in order, each
/// once its panel is there. On the way it calls solved(kStep - 1), with a constant.
template <int kStep, class T, class Solved>
__device__ __forceinline__ void solve_step(Square<T> (&strip)[kTileStrips], const T* panels, int count,
                                           Solved solved) {
  constexpr int kSides = kSquareFragments<T>;
  const Square<T> x = substitute(strip[kStep], panels + PanelLayout<T>::offset(kStep, kTileStrips), [] {});
  if constexpr (kStep > 0) {
    subtract_solved<kStep - 1, kStep + 1, kTileStrips>(strip, panels);
    solved(std::integral_constant<int, kStep - 1>{});
  }
#pragma unroll
  for (int i = 0; i < 2 * kSides * kSides; ++i) {
    const int h = i / 2 % kSides, j = i / 2 / kSides;
    strip[kStep].fragments[h][j].at[i % 2] = kStep == 0 || kStep < count ? x.fragments[h][j].at[i % 2] : T{};
  }
  if constexpr (kStep + 1 < kTileStrips) subtract_solved<kStep, kStep + 1, kStep + 2>(strip, panels);
}

template <class T>
struct StripQuarter {
  Quarter<T> fragments;
};

template <int kQuarter, class T>
__device__ __forceinline__ StripQuarter<T> quarter_of(const Square<T> (&strip)[kTileStrips]) {
  constexpr int kSides = kSquareFragments<T>;
  StripQuarter<T> quarter;
#pragma unroll
  for (int i = 0; i < 2 * kSides * kSides; ++i) {
    const int h = i % kSides, j = i / kSides;
    quarter.fragments[h][j] = strip[2 * kQuarter + j / kSides].fragments[h][j % kSides];
  }
  return quarter;
}

}  // namespace bd::cuda
