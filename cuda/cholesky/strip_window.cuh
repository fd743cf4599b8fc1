// Moves a warp's strip between squares in registers and either triangle of the caller's matrix.
//
// The upper triangle is seen as the lower one of the conjugate matrix, whose factor is the transpose of U.
#pragma once

#include "mma/square.cuh"
#include "numerics/reciprocal.hpp"
#include "ptx/stores.cuh"

namespace bd::cuda {

template <class T>
class StripWindow {
  using R = Real<T>;
  static constexpr int kSides = kSquareFragments<T>;

 public:
  /// Squares are numbered from `column` on.
  __device__ __forceinline__ StripWindow(T* matrix, int ld, bool upper, int order, int row, int column)
      : ld_(ld), rows_left_(order - row - fragment_row()), upper_(upper) {
    row += fragment_row();
    column += fragment_column();
    origin_ = upper ? pitched(matrix + column, ld, row) : pitched(matrix + row, ld, column);
    paired_ =
        (kIsComplex<T> || (upper && ld % 2 == 0)) && reinterpret_cast<uintptr_t>(matrix) % sizeof(Pair) == 0;
  }

  /// Loads the first `count` squares, which lie below the diagonal. All else becomes zero.
  template <int kSquares>
  __device__ __forceinline__ void load(Square<T> (&squares)[kSquares], int count) const {
    const auto load_each = [&](auto move) {
#pragma unroll
      for (int s = 0; s < kSquares; ++s) {
        squares[s] = {};
        for_each_fragment(squares[s], s, [&](Fragment<T>& fragment, T* first, T* second, int h, int) {
          if (s < count && h * kFragmentEdge < rows_left_) fragment = move(first, second);
        });
      }
    };
    if (paired_) return load_each([](const T* first, const T* second) { return load_pairs(first, second); });
    load_each([](const T* first, const T* second) { return Fragment<T>{{*first, *second}}; });
  }

  [[nodiscard]] __device__ __forceinline__ Square<T> load_corner(int s) const {
    Square<T> corner{};
    for_each_fragment(corner, s, [&](Fragment<T>& fragment, T* first, T* second, int h, int j) {
      const int below = distance_below(h, j);
      if (below >= 0) fragment.at[0] = *first;
      if (below >= 1) fragment.at[1] = *second;
    });
    return corner;
  }

  /// Sets the scales of the strip's rows, which `scale` applies and the stores undo.
  __device__ __forceinline__ void take_row_scales(const R* scales) {
#pragma unroll
    for (int h = 0; h < kSides; ++h) {
      scales_[h] = scales[h * kFragmentEdge + fragment_row()];
      unscale_[h] = rough_reciprocal(scales_[h]);
    }
  }

  __device__ __forceinline__ void scale(Square<T>& square, const R* column_scales) const {
#pragma unroll
    for (int j = 0; j < kSides; ++j) {
      const Fragment<R> scales = load_pack<2>(column_scales + j * kFragmentEdge + fragment_column());
#pragma unroll
      for (int i = 0; i < 2 * kSides; ++i) {
        T& held = square.fragments[i / 2][j].at[i % 2];
        held = held * scales_[i / 2] * scales.at[i % 2];
      }
    }
  }

  /// Stores square s of the factor. Of the scales, only its rows' remain in it.
  template <Space kSpace = Space::streamed>
  __device__ __forceinline__ void store(Square<T> square, int s) const {
    const auto store_each = [&](auto together) {
      for_each_fragment(square, s, [&](Fragment<T>& fragment, T* first, T* second, int h, int) {
        const auto store_pair = [&](R* left, R* right, const Pair& pair) {
          const bool inside = h * kFragmentEdge < rows_left_;
          if (together.value) return store_if<kSpace>(inside, reinterpret_cast<Pair*>(left), pair);
          store_if<kSpace>(inside, left, pair.at[0]);
          store_if<kSpace>(inside, right, pair.at[1]);
        };
        const T x = fragment.at[0] * unscale_[h], y = fragment.at[1] * unscale_[h];
        if constexpr (kIsComplex<T>) {
          store_pair(&first->re, &first->im, as_terms(x));
          store_pair(&second->re, &second->im, as_terms(y));
        } else {
          store_pair(first, second, {{x, y}});
        }
      });
    };
    paired_ ? store_each(std::true_type{}) : store_each(std::false_type{});
  }

  __device__ __forceinline__ void store_corner(Square<T> corner, int s) const {
    for_each_fragment(corner, s, [&](Fragment<T>& fragment, T* first, T* second, int h, int j) {
      const int below = distance_below(h, j);
      if (below >= 0) *first = fragment.at[0] * unscale_[h];
      if (below >= 1) *second = fragment.at[1] * unscale_[h];
    });
  }

 private:
  using Pair = Pack<R, 2>;  ///< A complex number, or the lane's two real ones if they are neighbours.

  static __device__ __forceinline__ Fragment<T> load_pairs(const T* first, [[maybe_unused]] const T* second) {
    if constexpr (kIsComplex<T>) {
      const Pair left = load_pack<2>(&first->re), right = load_pack<2>(&second->re);
      return {{{left.at[0], left.at[1]}, {right.at[0], right.at[1]}}};
    } else {
      return load_pack<2>(first);
    }
  }

  /// How far the lane's first element of a corner's fragment is below the diagonal; negative outside the
  /// matrix.
  __device__ __forceinline__ int distance_below(int h, int j) const {
    if (h < j || h * kFragmentEdge >= rows_left_) return -1;
    return h > j ? 2 : fragment_row() - fragment_column();
  }

  /// Calls `move(fragment, first, second, h, j)` with the addresses of the lane's two elements of each
  /// fragment.
  template <class Move>
  __device__ __forceinline__ void for_each_fragment(Square<T>& square, int s, Move move) const {
    const int column_step = upper_ ? 1 : ld_, row_step = upper_ ? ld_ : 1;
    T* const top = pitched(origin_, column_step, s * kSquareOrder<T>);
#pragma unroll
    for (int h = 0; h < kSides; ++h) {
      T* const left = h == 0 ? top : pitched(top, row_step, kFragmentEdge);
#pragma unroll
      for (int j = 0; j < kSides; ++j) {
        move(square.fragments[h][j], j == 0 ? left : pitched(left, column_step, kFragmentEdge),
             pitched(left, column_step, j * kFragmentEdge + 1), h, j);
      }
    }
  }

  T* origin_;  ///< The lane's first element of square 0.
  int ld_;
  int rows_left_;  ///< From the lane's first row to the end of the matrix.
  bool upper_;
  bool paired_;  ///< A Pair moves in one access.
  R scales_[kSides]{}, unscale_[kSides]{};
};

}  // namespace bd::cuda
