// The two serial steps of a Cholesky factorisation, on squares in one warp's registers: factoring a
// *corner*, which is a square on the diagonal, and the triangular solve of a square below it.
//
// A lane holds two neighbouring columns of a fragment, so both steps eliminate a *pair* of columns at a time.
// They work in the form L D L', which keeps square roots off the chain of dependent operations, and scale to
// L at the end. Nothing is inverted, so both are backward stable. `between` is the multiplier that takes a
// pair's first column from its second.
//
// Entries must be scaled as by row_scale.hpp, so that products of two neither overflow nor underflow.
#pragma once

#include <climits>

#include "cholesky/panels.hpp"
#include "mma/square.cuh"
#include "numerics/reciprocal.hpp"
#include "ptx/predicated.cuh"
#include "ptx/stores.cuh"

namespace bd::cuda {

/// a b - |c|^2 with both terms rounded, so that it is zero when they are equal.
template <class T>
__device__ __forceinline__ Real<T> rounded_determinant(Real<T> a, Real<T> b, T c) {
  const auto product = [](Real<T> x, Real<T> y) {
    if constexpr (sizeof(x) == sizeof(float)) {
      return __fmul_rn(x, y);
    } else {
      return __dmul_rn(x, y);
    }
  };
  if constexpr (kIsComplex<T>) {
    return product(a, b) - fma(c.re, c.re, product(c.im, c.im));
  } else {
    return product(a, b) - product(c, c);
  }
}

template <class R>
__device__ __forceinline__ void subtract_if(bool wanted, Complex<R>& x, Complex<R> a, Complex<R> b) {
  subtract_if(wanted, x.re, a.re, b.re), subtract_if(wanted, x.re, -a.im, b.im);
  subtract_if(wanted, x.im, a.re, b.im), subtract_if(wanted, x.im, a.im, b.re);
}

template <class T>
__device__ __forceinline__ void store_pack_if(bool wanted, T* shared, const Pack<T, 4>& pack) {
  using Piece = Pack<T, 16 / sizeof(T)>;
#pragma unroll
  for (int i = 0; i < 4; i += 16 / sizeof(T))
    store_if(wanted, reinterpret_cast<Piece*>(shared + i), load_pack<16 / sizeof(T)>(pack.at + i));
}

/// Eliminates within the lane's own pair of columns, and scales them from L D to L.
template <class T>
__device__ __forceinline__ Fragment<T> scaled_columns(const Fragment<T>& x, T between,
                                                      const Real<T>* reciprocals) {
  return {{x.at[0] * reciprocals[0], plus_product(x.at[1], -x.at[0], between) * reciprocals[1]}};
}

/// A solve can start on so many pairs while the corner's last ones are being eliminated, and then has about
/// as much left to do.
template <class T>
constexpr int kEarlyPairs = PanelLayout<T>::kPairs - 2;

/// x inverse(L'), for the corner L whose multipliers are given. Until it has called await_rest(), it reads
/// only those of the early pairs.
///
/// Finished columns meet zero multipliers. That can spoil them with NaN, but only in a row that has failed.
template <class T, class Await>
__device__ __forceinline__ Square<T> substitute(Square<T> x, const T* multipliers, Await await_rest) {
  using Layout = PanelLayout<T>;
  constexpr int kSides = kSquareFragments<T>;
  const int quad_lane = lane_index() % 4, last_pair = Layout::kPairs - 4 + quad_lane;
  const auto between_of = [&](int pair) { return multipliers[Layout::pair_offset(pair) + 4 * pair + 2]; };
  T between[kSides];
  if constexpr (kSides == 2) between[0] = between_of(quad_lane);
  between[kSides - 1] = between_of(min(last_pair, kEarlyPairs<T> - 1));
#pragma unroll
  for (int pair = 0; pair < Layout::kPairs - 1; ++pair) {
    const int side = pair / 4, owner = pair % 4;
    if (pair == kEarlyPairs<T>) {
      await_rest();
      between[kSides - 1] = between_of(last_pair);
    }
    Fragment<T> eliminated[kSides];
#pragma unroll
    for (int h = 0; h < kSides; ++h) {
      const Fragment<T>& held = x.fragments[h][side];
      eliminated[h] = {{from_lane(held.at[0], owner, 4),
                        from_lane(plus_product(held.at[1], -held.at[0], between[side]), owner, 4)}};
    }
#pragma unroll
    for (int j = (pair + 1) / 4; j < kSides; ++j) {
      const Pack<T, 4> m =
          load_pack<4>(multipliers + 4 * quad_lane + Layout::pair_offset(pair) + 2 * kFragmentEdge * j);
#pragma unroll
      for (int i = 0; i < 4 * kSides; ++i) {
        T& entry = x.fragments[i / 4][j].at[i % 2];
        entry = plus_product(entry, -eliminated[i / 4].at[i / 2 % 2], m.at[i % 2 * 2 + i / 2 % 2]);
      }
    }
  }
  const auto reciprocals = load_pack<2 * kSides>(
      reinterpret_cast<const Real<T>*>(multipliers + Layout::kReciprocals) + 2 * kSides * quad_lane);
#pragma unroll
  for (int i = 0; i < kSides * kSides; ++i) {
    // The other lanes have met `between` among their multipliers.
    Fragment<T>& held = x.fragments[i / kSides][i % kSides];
    held = scaled_columns(held, quad_lane == 3 ? between[i % kSides] : T{}, reciprocals.at + i % kSides * 2);
  }
  return x;
}

/// Factors a corner, of which only the lower triangle and the real parts on the diagonal matter.
template <class T>
class CornerFactor {
  using R = Real<T>;
  using Layout = PanelLayout<T>;
  static constexpr int kSides = kSquareFragments<T>;

 public:
  /// Writes the multipliers (panels.hpp), which is all that other warps wait for. Each pair of columns
  /// reaches the other lanes through the place in shared memory that its multipliers then take, and its
  /// pivots sooner, by shuffles. It calls early_done() when the early pairs' multipliers are written.
  ///
  /// If `is_half`, the matrix ends within the first fragment, and only that is factored.
  template <class Signal>
  __device__ __forceinline__ CornerFactor(const Square<T>& corner, T* multipliers, bool is_half,
                                          Signal early_done)
      : a_(corner) {
    const int quad_lane = lane_index() % 4;
    T* const mine = multipliers + 4 * quad_lane;
    Pack<T, 4> m[kSides];
    const auto store_multipliers = [&](int pair) {
      const int side = pair / 4, owner = pair % 4;
      const bool stores = fragment_row() == 0;
      T* const place = mine + Layout::pair_offset(pair) + 2 * kFragmentEdge * side;
      // Further stores take fewer instructions than choosing between the multipliers and zeros would.
      store_pack_if(stores && quad_lane <= owner, place, Pack<T, 4>{});
      if (owner < 3) store_pack_if(stores && quad_lane > owner, place, m[side]);
      store_if(stores && quad_lane == owner, place + 2, m[side].at[2]);
      if (side + 1 < kSides) store_pack_if(stores, place + 2 * kFragmentEdge, m[kSides - 1]);
    };
#pragma unroll
    for (int pair = 0; pair < Layout::kPairs; ++pair) {
      const int side = pair / 4, owner = pair % 4;
      if (pair == 4 && is_half) break;
      const Fragment<T>& diagonal = a_.fragments[side][side];
      const R first = from_lane(real_part(diagonal.at[0]), 9 * owner),
              second = from_lane(real_part(diagonal.at[1]), 9 * owner + 4);
      const T below = from_lane(diagonal.at[0], 9 * owner + 4);
      T* const my_rows = multipliers + Layout::pair_offset(pair) + 2 * fragment_row();
#pragma unroll
      for (int h = side; h < kSides; ++h) {
        if (quad_lane == owner) store_pack(my_rows + 2 * kFragmentEdge * h, a_.fragments[h][side]);
      }
      __syncwarp();
      Fragment<T> eliminated[kSides];
      Pack<T, 4> columns[kSides];
#pragma unroll
      for (int h = side; h < kSides; ++h) {
        eliminated[h] = load_pack<2>(my_rows + 2 * kFragmentEdge * h);
        columns[h] = load_pack<4>(mine + Layout::pair_offset(pair) + 2 * kFragmentEdge * h);
      }
      if (pair > 0) store_multipliers(pair - 1);
      const PairPivots pivot = pair_pivots(first, below, second);
      if (pair == kEarlyPairs<T>) early_done();
#pragma unroll
      for (int h = side; h < kSides; ++h) {
        eliminated[h].at[1] = plus_product(eliminated[h].at[1], -eliminated[h].at[0], pivot.between);
#pragma unroll
        for (int i = 0; i < 4; i += 2) {
          m[h].at[i] = conjugate(columns[h].at[i]) * pivot.reciprocals[0];
          m[h].at[i + 1] = conjugate(plus_product(columns[h].at[i + 1], -columns[h].at[i], pivot.between)) *
                           pivot.reciprocals[1];
        }
      }
#pragma unroll
      for (int j = (pair + 1) / 4; j < kSides; ++j) {
#pragma unroll
        for (int i = 4 * j; i < 4 * kSides; ++i) {
          subtract_if(j > side || quad_lane > owner, a_.fragments[i / 4][j].at[i % 2],
                      eliminated[i / 4].at[i / 2 % 2], m[j].at[i % 2 * 2 + i / 2 % 2]);
        }
      }
      if (owner == 0 || quad_lane == owner) pivots_[side] = pivot.values, between_[side] = pivot.between;
    }
#pragma unroll
    for (int i = 0; i < 2 * kSides; ++i) reciprocals_.at[i] = inverse_root(pivots_[i / 2].at[i % 2]);
    __syncwarp();
    store_multipliers(Layout::kPairs - 1);
    if (fragment_row() == 0)
      store_pack(reinterpret_cast<R*>(multipliers + Layout::kReciprocals) + 2 * kSides * quad_lane,
                 reciprocals_);
  }

  /// The factor. What is above its diagonal is unspecified.
  [[nodiscard]] __device__ __forceinline__ Square<T> factor() const {
    Square<T> l{};
#pragma unroll
    for (int j = 0; j < kSides; ++j) {
#pragma unroll
      for (int h = j; h < kSides; ++h)
        l.fragments[h][j] = scaled_columns(a_.fragments[h][j], between_[j], reciprocals_.at + 2 * j);
    }
#pragma unroll
    for (int i = 0; i < 2 * kSides; ++i) {
      if (fragment_row() == fragment_column() + i % 2)
        l.fragments[i / 2][i / 2].at[i % 2] = square_root(pivots_[i / 2].at[i % 2]);
    }
    return l;
  }

  /// The first column whose pivot is not positive and finite, or INT_MAX.
  [[nodiscard]] __device__ __forceinline__ int first_failure() const {
    int first = INT_MAX;
#pragma unroll
    for (int i = 2 * kSides - 1; i >= 0; --i) {
      if (!(reciprocals_.at[i] * pivots_[i / 2].at[i % 2] > 0))
        first = i / 2 * kFragmentEdge + fragment_column() + i % 2;
    }
    return __reduce_min_sync(kAllLanes, first);
  }

 private:
  struct PairPivots {
    Fragment<R> values;
    R reciprocals[2];
    T between;
  };

  /// Of the 2 x 2 matrix on the diagonal. Going by its determinant lets both reciprocals start at once.
  static __device__ __forceinline__ PairPivots pair_pivots(R first, T below, R second) {
    const R determinant = rounded_determinant(first, second, below), inverse = rough_reciprocal(first);
    return {{{first, determinant * inverse}},
            {inverse, first * rough_reciprocal(determinant)},
            conjugate(below) * inverse};
  }

  Square<T> a_;
  Fragment<R> pivots_[kSides]{};  ///< These three belong to the lane's own columns.
  T between_[kSides]{};
  Pack<R, 2 * kSides> reciprocals_;
};

}  // namespace bd::cuda
