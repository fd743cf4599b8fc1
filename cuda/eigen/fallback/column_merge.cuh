// Divide and conquer on a tridiagonal matrix of order <= 64 in shared memory, a thread per eigenpair.
//
// Blocks of 2, 4, 8, ... indices merge, all those of a level at once. Thread j keeps eigenvalue j in a
// register and is the only one to write column j of the square. Every thread of the block must come here with
// the same n, since block barriers part the phases: keys, poles, roots, couplings, products.
#pragma once

#include "device/warp.cuh"
#include "eigen/fallback/column_layout.hpp"
#include "eigen/fallback/jacobi.hpp"

namespace bd::cuda::fallback {

/// How many of `keys` come before key `mine`, equal keys in order of index.
template <class T>
BD_HOST_DEVICE int rank_among(const T* keys, int count, int mine) {
  const T key = keys[mine];
  int rank = 0;
  BD_UNROLL_BY(4)
  for (int i = 0; i < count; ++i) rank += (keys[i] < key) | ((keys[i] == key) & (i < mine));
  return rank;
}

/// The root between `own` and `next`, or above `own` if `next` is null.
template <class T>
BD_HOST_DEVICE Root<T> secular_root(const Pole<T>* poles, int count, const Pole<T>& own, const Pole<T>* next,
                                    T total_weight) {
  RootSearch<T> search(own, next != nullptr ? *next : own, next == nullptr, total_weight);
  for (; !search.found(); next = nullptr) {
    const T inverse = rough_reciprocal(search.root().offset);
    Moments<T> moments;
    BD_UNROLL_BY(4)
    for (int i = 0; i < count; ++i) moments.add(poles[i], search.root(), inverse);
    if (next != nullptr) search.choose_pole(*next, moments);
    search.advance(moments);
  }
  return search.root();
}

template <class T>
BD_HOST_DEVICE T exact_coupling(const Spacing<T>* spacings, int count, const Spacing<T>& own,
                                const Spacing<T>& lowest) {
  T product = 1;
  BD_UNROLL_BY(4)
  for (int i = 0; i < count; ++i) product = with_loewner_factor(product, spacings[i], own);
  return coupling_from(product, own, lowest);
}

template <class T, int kMaxOrder>
class ColumnMerger {
 public:
  __device__ ColumnMerger(T* shared, const ColumnLayout<T>& layout, int n, int j)
      : square_(shared),
        off_diagonal_(shared + layout.off_diagonal),
        keys_(shared + layout.keys),
        order_(reinterpret_cast<int*>(shared + layout.order)),
        poles_(reinterpret_cast<Pole<T>*>(shared + layout.poles)),
        spacings_(reinterpret_cast<Spacing<T>*>(shared + layout.spacings)),
        pitch_(layout.pitch),
        n_(n),
        j_(j) {}

  /// Takes entries (j, j) and (j, j + 1) of the scaled matrix and returns eigenvalue j, in no order. Its
  /// vector is column j of the square, unless none is wanted. The square must be free on entry.
  __device__ T solve(T diagonal, T off_diagonal, bool vectors) {
    T value = solve_pairs(diagonal, j_ + 1 < n_ ? off_diagonal : T{0}) * kSecularScale<T>;
#pragma unroll 1
    for (int half = 2; half < n_; half *= 2) value = merge(value, half, vectors || 2 * half < n_);
    return value * (1 / kSecularScale<T>);
  }

 private:
  __device__ T* column(int j) const { return square_ + j * pitch_; }

  /// Tears the matrix into blocks of two, and diagonalises those.
  __device__ T solve_pairs(T diagonal, T off_diagonal) {
    off_diagonal_[j_] = off_diagonal;
    __syncthreads();
    const bool second = j_ % 2 != 0;
    if (j_ > 0) diagonal -= std::abs(second ? off_diagonal : off_diagonal_[j_ - 1]);
    keys_[j_] = diagonal;
    for (int i = 0; i < n_; i += kQuad) store_pack<kQuad>(column(j_) + i, {});
    __syncthreads();
    const int first = j_ & ~1;
    const Rotation<T> rotation(keys_[first], keys_[min(first + 1, n_ - 1)], off_diagonal_[first]);
    // Row j of the rotation is its column j with the sine negated.
    T own = 1, other = 0;
    rotation.apply(own, other);
    column(j_)[j_] = own;
    column(j_)[j_ ^ 1] = second ? other : -other;
    __syncthreads();
    return second ? diagonal + rotation.shift() : diagonal - rotation.shift();
  }

  __device__ T merge(T value, int half, bool vectors) {
    const int first = j_ & -(2 * half), middle = first + half, count = min(2 * half, n_ - first);
    const T beta = middle < n_ ? off_diagonal_[middle - 1] * kSecularScale<T> : T{0};
    T edge = column(j_)[j_ < middle ? min(middle, n_) - 1 : middle];
    if (j_ >= middle && beta < 0) edge = -edge;
    const bool coupled = is_coupled(value, beta, edge, kSecularScale<T>);
    const T key = coupled ? value : kParked<T>;
    keys_[j_] = key;
    order_[j_] = -1;
    __syncthreads();

    const int rank = rank_among(keys_ + first, count, j_ - first);
    const Pole<T> own{key, T(rank), coupled ? std::abs(beta) * edge * edge : T{0}, 0};
    poles_[j_] = own;
    if (coupled) order_[first + rank] = j_;
    __syncthreads();

    Root<T> root{};
    if (coupled) {
      const int next = rank + 1 < count ? order_[first + rank + 1] : -1;
      const Pole<T>* const next_pole = next >= 0 ? poles_ + next : nullptr;
      root = secular_root(poles_ + first, count, own, next_pole, 2 * std::abs(beta));
      record_spacing(root, own, next_pole, spacings_[j_], spacings_ + next);
      value = root.eigenvalue();
    } else {
      spacings_[j_] = {key, 0, 0, 0};
    }
    __syncthreads();
    if (!vectors) return value;

    if (coupled) {
      const T size = exact_coupling(spacings_ + first, count, spacings_[j_], spacings_[order_[first]]);
      poles_[j_].coupling = std::copysign(size, edge);
    }
    __syncthreads();
    combine_columns<2>(half, first, coupled, root);
    return value;
  }

  /// Replaces column j by the combination of its block's columns that belongs to `root`.
  template <int kHalf>
  __device__ void combine_columns(int half, int first, bool coupled, const Root<T>& root) {
    if constexpr (2 * kHalf < kMaxOrder) {
      if (half > kHalf) return combine_columns<2 * kHalf>(half, first, coupled, root);
    }
    constexpr int kWidth = kHalf < kQuad ? kHalf : kQuad;
    T sums[2][kHalf] = {};
    T squares = 0;
#pragma unroll
    for (int side = 0; side < 2; ++side) {
      const int top = first + side * kHalf, end = coupled ? min(top + kHalf, n_) : top;
#pragma unroll 2
      for (int k = top; k < end; ++k) {
        const T factor = vector_entry(poles_[k], root);
        squares += factor * factor;
#pragma unroll
        for (int i = 0; i < kHalf; i += kWidth) {
          const Pack<T, kWidth> rows = load_pack<kWidth>(column(k) + top + i);
#pragma unroll
          for (int r = 0; r < kWidth; ++r) sums[side][i + r] += factor * rows.at[r];
        }
      }
    }
    __syncthreads();
    const T scale = inverse_root(squares);
#pragma unroll
    for (int i = 0; i < 2 * kHalf; i += kWidth) {
      Pack<T, kWidth> rows;
#pragma unroll
      for (int r = 0; r < kWidth; ++r) rows.at[r] = scale * sums[i / kHalf][i % kHalf + r];
      if (coupled && first + i < n_) store_pack(column(j_) + first + i, rows);
    }
  }

  T* square_;
  T* off_diagonal_;
  T* keys_;
  int* order_;  ///< Per block, the coupled poles in ascending order, then -1.
  Pole<T>* poles_;
  Spacing<T>* spacings_;
  int pitch_, n_, j_;
};

}  // namespace bd::cuda::fallback
