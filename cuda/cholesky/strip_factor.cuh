// Factors a triangle of up to sixteen strips in the registers of as many warps, right-looking.
//
// Warp w holds its corner and the w squares to the left of it. In step p < w it solves its first square with
// corner p, and stores the result as an operand in panel p (panels.hpp). It then subtracts that panel's
// products from its corner and its other squares, which move one place to the left so that every step runs
// the same code. In step w it factors its corner. Only warp p + 1 is on the chain in step p, and it needs no
// other warp's operand.
//
// Barrier kEarlyDone: warp p arrives when most of corner p is factored, and the later warps wait before they
// solve. Barrier kCornerDone: the same for the rest of the corner, and of the solve. Barrier kPanelDone: the
// later warps wait for each other's operands, except warp p + 1, which only arrives.
#pragma once

#include "cholesky/corner.cuh"
#include "cholesky/strip_window.cuh"
#include "ptx/named_barrier.cuh"

namespace bd::cuda {

/// squares[q] = squares[q + 1] - x operands[q]', for q < count. Each count has straight code of its own, in
/// which the products overlap.
template <int kCount = 1, class T, int kSquares>
__device__ __forceinline__ void advance_strip(Square<T> (&squares)[kSquares], int count,
                                              const SquareOperand<T>& x, const T* operands) {
  if constexpr (kCount < kSquares) {
    if (count != kCount) return advance_strip<kCount + 1>(squares, count, x, operands);
#pragma unroll
    for (int q = 0; q < kCount; ++q)
      squares[q] =
          minus_product(squares[q + 1], x, SquareOperand<T>(operands + q * PanelLayout<T>::kOperand));
  }
}

/// `info` starts at 0 and ends as the least index reported.
__device__ __forceinline__ void report_failure(int* info, int index) {
  if (atomicCAS(info, 0, index) != 0) atomicMin(info, index);
}

/// With kPublishes, warp p also waits at kPanelDone, and then calls `publish` for its whole panel. Every warp
/// then waits where it would only arrive, since it might reach the barrier's next use before this one is
/// complete.
///
/// A warp stores its last square after it has factored its corner, off the chain. With kStoresFirst it does
/// so before, which frees the square's registers.
template <class T, int kStrips, bool kPublishes, bool kStoresFirst = false>
struct StripFactor {
  using Layout = PanelLayout<T>;
  static constexpr int kEarlyDone = 1, kCornerDone = 2, kPanelDone = 3;
  /// Streamed stores leave a tile's operands in L2, but slow down whole matrices.
  static constexpr Space kSpace = kPublishes ? Space::streamed : Space::global;

  T* panels;
  int* info;
  int first_row;  ///< Of the triangle within the matrix.
  int order;

  /// Called by the warps that have rows in the matrix.
  template <int kSquares, class Publish>
  __device__ __forceinline__ void run(Square<T> (&squares)[kSquares], Square<T> corner,
                                      const StripWindow<T>& window, Publish publish) const {
    const int warp = warp_index(), strips = min(kStrips, ceil_div(order - first_row, Layout::kOrder));
    const auto signal = [](int id, int warps) { kPublishes ? bar_sync(id, warps) : bar_arrive(id, warps); };
    T* panel = panels;
    Square<T> x{};
#pragma unroll 1
    for (int p = 0; p < warp; ++p) {
      bar_sync(kEarlyDone, strips - p);
      x = substitute(squares[0], panel, [&] { bar_sync(kCornerDone, strips - p); });
      const SquareOperand<T> operand(x);
      T* const operands = panel + Layout::kMultipliers;
      corner = minus_product(corner, operand, operand);
      operand.store(operands + (warp - p - 1) * Layout::kOperand);
      panel = operands + (kStrips - 1 - p) * Layout::kOperand;
      const int warps = strips - p - (kPublishes ? 0 : 1);
      if (p + 1 == warp) {
        signal(kPanelDone, warps);
        break;
      }
      bar_sync(kPanelDone, warps);
      advance_strip(squares, warp - p - 1, operand, operands);
      window.template store<kSpace>(x, p);
    }
    if (kStoresFirst && warp > 0) window.template store<kSpace>(x, warp - 1);
    const int row = first_row + warp * Layout::kOrder;
    const CornerFactor<T> factored(corner, panel, !kPublishes && order - row <= kFragmentEdge, [&] {
      if (warp + 1 < strips) signal(kEarlyDone, strips - warp);
    });
    if (warp + 1 < strips) {
      signal(kCornerDone, strips - warp);
      if (kPublishes) bar_sync(kPanelDone, strips - warp);
    }
    publish();
    if (!kStoresFirst && warp > 0) window.template store<kSpace>(x, warp - 1);
    window.store_corner(factored.factor(), warp);
    const int failure = factored.first_failure();
    if (failure < order - row && lane_index() == 0) report_failure(info, row + failure + 1);
  }
};

}  // namespace bd::cuda
