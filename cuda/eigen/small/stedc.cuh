// Divide and conquer on one tridiagonal matrix in shared memory. Thread j and its copies own eigenpair j.
//
// The leaves are 4 x 4 and go to Jacobi's iteration. The tree over them is balanced, and all merges of a
// level run at once. A level takes six steps with a block barrier after each of the first five: deflate, sort
// the poles, find the roots, find the couplings, multiply, and write the new columns of Z.
// numerics/secular.hpp has the arithmetic.
#pragma once

#include "eigen/small/matrix_threads.cuh"
#include "numerics/jacobi.hpp"

namespace bd::cuda::small {

template <class Shape>
class ColumnStedc {
  using R = Real<typename Shape::T>;
  using Vectors = MergeVectors<R, Shape::kMaxOrder>;
  static constexpr int kCopies = Shape::kCopies;

 public:
  __device__ __forceinline__ explicit ColumnStedc(const MatrixThreads<Shape>& threads)
      : threads_(threads), keys_(threads.vectors().values), merge_(threads.vectors().merge), j_(threads.j) {}

  /// Returns eigenvalue j, in no order, except that it belongs to the component of index j and the padding
  /// keeps its place. Its vector is column j of Z, if `vectors`. Z must be zero on entry.
  __device__ __forceinline__ R solve(bool vectors) {
    const int quads = threads_.layout.order / kQuad;
    if (j_ < quads && threads_.copy == 0) solve_leaf(kQuad * j_);
    __syncthreads();
    R value = keys_[j_] * kSecularScale<R>;
    // At each depth, merge k starts at quad k quads / 2^depth, rounded down.
    const int levels = 32 - __clz(quads - 1);
    const int leaf = small_quotient(((j_ / kQuad + 1) << levels) - 1, quads);
#pragma unroll 1
    for (int depth = levels - 1; depth >= 0; --depth) {
      const int halves = (leaf >> (levels - depth)) * 2 * quads;
      const auto edge = [&](int k) { return kQuad * ((halves + k * quads) >> (depth + 1)); };
      __syncwarp();
      const int half_quads = ((quads - 1) >> (depth + 1)) + 1;
      value = merge(value, {edge(0), edge(1), edge(2)}, vectors || depth > 0, half_quads);
    }
    return value * (1 / kSecularScale<R>);
  }

  /// How many keys from `first` to `end` come before this thread's, equal keys in order of index. For a key
  /// of plus infinity it leaves out the quads before its own.
  __device__ __forceinline__ int rank_in(int first, int end, R key) const {
    // A key just above this one turns "less" into "at most", for the quads before this thread's own.
    using Bits = typename Format<R>::Bits;
    const R above = bit_cast<R>(bit_cast<Bits>(key + R{0}) + (key < 0 ? ~Bits{0} : Bits{1}));
    const int own_quad = j_ & -kQuad;
    float rank = 0;  // Counted in floating point, which takes fewer instructions.
#pragma unroll 1
    for (int k = first + kQuad * threads_.copy; k < end; k += kQuad * kCopies) {
      const Pack<R, kQuad> keys = load_pack<kQuad>(keys_ + k);
      const R limit = k < own_quad ? above : key;
#pragma unroll
      for (int i = 0; i < kQuad; ++i) rank += keys.at[i] < limit ? 1.0F : 0.0F;
    }
    rank = threads_.sum_over_copies(rank);
    const Pack<R, kQuad> keys = load_pack<kQuad>(keys_ + own_quad);
#pragma unroll
    for (int i = 0; i < kQuad - 1; ++i) rank += keys.at[i] == key && i < j_ % kQuad ? 1.0F : 0.0F;
    return static_cast<int>(rank);
  }

 private:
  struct Span {
    int first, middle, end;
  };

  /// Tears the quad from its neighbours and diagonalises it.
  __device__ __forceinline__ void solve_leaf(int first) {
    const R* const off_diagonal = threads_.vectors().off_diagonal;
    TinySymmetric<R, kQuad> leaf;
    Pack<R, kQuad> columns[kQuad] = {};
#pragma unroll
    for (int i = 0; i < kQuad; ++i) {
      leaf(i, i) = keys_[first + i];
      if (i > 0) leaf(i - 1, i) = off_diagonal[first + i - 1];
      columns[i].at[i] = 1;
    }
    if (first > 0) leaf(0, 0) -= std::abs(off_diagonal[first - 1]);
    leaf(kQuad - 1, kQuad - 1) -= std::abs(off_diagonal[first + kQuad - 1]);
    const bool converged = leaf.diagonalise(R{1}, [&](int p, int q, const Rotation<R>& rotation) {
#pragma unroll
      for (int row = 0; row < kQuad; ++row) rotation.apply(columns[p].at[row], columns[q].at[row]);
    });
    if (!converged) threads_.vectors().failed = 1;
#pragma unroll
    for (int i = 0; i < kQuad; ++i) {
      keys_[first + i] = leaf(i, i);
      store_pack(threads_.z_column(first + i) + first, columns[i]);
    }
  }

  /// Visits this copy's share of a merge's indices.
  template <class Visit>
  __device__ __forceinline__ void for_each_pole(const Span& span, Visit visit) const {
    // A quad of poles in double precision covers all banks, so the second copy swaps neighbours.
    const int swap = kCopies > 1 && sizeof(R) == 8 ? threads_.copy : 0;
#pragma unroll 1
    for (int k = span.first + kQuad * threads_.copy; k < span.end; k += kQuad * kCopies) {
#pragma unroll
      for (int i = 0; i < kQuad; ++i) visit(i % 2 == 0 ? k + swap + i : k - swap + i);
    }
  }

  /// No half of a merge has more than `half_quads` quads.
  __device__ __forceinline__ R merge(R value, const Span& span, bool vectors, int half_quads) {
    const bool merges = span.first < span.middle && span.middle < span.end;
    const R beta = merges ? threads_.vectors().off_diagonal[span.middle - 1] * kSecularScale<R> : R{0};
    R edge = merges ? threads_.z_column(j_)[j_ < span.middle ? span.middle - 1 : span.middle] : R{0};
    if (j_ >= span.middle && beta < 0) edge = -edge;
    const bool coupled = is_coupled(value, beta, edge, kSecularScale<R>);
    const bool writes = threads_.copy == 0;
    const R key = coupled ? value : kParked<R>;
    if (writes) keys_[j_] = key, merge_.order[j_] = -1;
    __syncthreads();

    const int rank = rank_in(span.first, span.end, key);
    const Pole<R> own{key, R(rank), coupled ? std::abs(beta) * edge * edge : R{0}, 0};
    if (writes) merge_.poles[j_] = own;
    if (writes && coupled) merge_.order[span.first + rank] = static_cast<typename Vectors::Index>(j_);
    __syncthreads();

    const int next = coupled && span.first + rank + 1 < span.end ? merge_.order[span.first + rank + 1] : -1;
    const Pole<R> next_pole = merge_.poles[max(next, 0)];
    const Root<R> root = find_root(span, own, next_pole, next < 0, 2 * std::abs(beta), coupled);
    if (coupled) value = root.eigenvalue();
    if (!vectors) return value;
    if (writes && coupled) {
      record_spacing(root, own, next >= 0 ? merge_.poles + next : nullptr, merge_.spacings[j_],
                     merge_.spacings + next);
    }
    if (writes && !coupled) merge_.spacings[j_] = {key, 0, 0, 0};
    __syncthreads();

    const Spacing<R> spacing = merge_.spacings[j_];
    R product = 1;
    for_each_pole(span, [&](int k) { product = with_loewner_factor(product, merge_.spacings[k], spacing); });
#pragma unroll
    for (int mask = kQuad; mask < kQuad * kCopies; mask *= 2) product *= from_lane_xor(product, mask);
    if (writes && coupled) {
      const R size = coupling_from(product, spacing, merge_.spacings[merge_.order[span.first]]);
      merge_.poles[j_].coupling = std::copysign(size, edge);
    }
    __syncthreads();

    for_each_constant<1, Shape::kBands>([&](auto quads) {
      constexpr int kQuads = decltype(quads)::value;
      if ((half_quads + kCopies - 1) / kCopies == kQuads) combine<kQuads>(span, root, coupled);
    });
    return value;
  }

  __device__ __forceinline__ Moments<R> moments_at(const Span& span, const Root<R>& root) const {
    const R inverse = rough_reciprocal(root.offset);
    Moments<R> sums;
    for_each_pole(span, [&](int k) { sums.add(merge_.poles[k], root, inverse); });
    return {threads_.sum_over_copies(sums.first), threads_.sum_over_copies(sums.second),
            threads_.sum_over_copies(sums.third)};
  }

  /// The whole warp steps together, since copies share their sums.
  __device__ __forceinline__ Root<R> find_root(const Span& span, const Pole<R>& own, const Pole<R>& next,
                                               bool is_last, R total_weight, bool coupled) const {
    RootSearch<R> search(own, next, is_last, total_weight, coupled);
    if (!__any_sync(kAllLanes, coupled)) return search.root();
    Moments<R> moments = moments_at(span, search.root());
    if (!is_last) search.choose_pole(next, moments);
    while (true) {
      search.advance(moments);
      if (!__any_sync(kAllLanes, !search.found())) return search.root();
      moments = moments_at(span, search.root());
    }
  }

  /// Replaces the merge's coupled columns by the combinations of them that belong to their roots. The threads
  /// of a pair of columns take a half of the merge each, and its copies kQuads quads of that half's rows.
  template <int kQuads>
  __device__ __forceinline__ void combine(const Span& span, const Root<R>& own_root, bool own_coupled) {
    const Root<R> other_root{from_lane_xor(own_root.value, 1), from_lane_xor(own_root.rank, 1),
                             from_lane_xor(own_root.offset, 1)};
    const bool other_coupled = from_lane_xor(int{own_coupled}, 1) != 0;
    const int top = j_ % 2 == 0 ? span.first : span.middle, end = j_ % 2 == 0 ? span.middle : span.end;
    const int first_row = top + kQuad * threads_.copy;
    Pack<R, kQuad> own[kQuads] = {}, other[kQuads] = {};
    R own_squares = 0, other_squares = 0;
    // Where the two halves would read the same banks, the second swaps neighbouring columns.
    constexpr bool kSwapHelps = sizeof(R) == 8 || (kIsComplex<typename Shape::T> && kCopies == 1);
    const int swap = kSwapHelps && (top - span.first) * sizeof(R) % 32 == 0 ? j_ % 2 : 0;
#pragma unroll 1
    for (int k = top; k < end; k += 2) {
#pragma unroll
      for (int h = 0; h < 2; ++h) {
        const R* const column = threads_.z_column((k + h) ^ swap) + first_row;
        const Pole<R> pole = merge_.poles[(k + h) ^ swap];
        const R own_factor = vector_entry(pole, own_root), other_factor = vector_entry(pole, other_root);
        own_squares += own_factor * own_factor;
        other_squares += other_factor * other_factor;
#pragma unroll
        for (int q = 0; q < kQuads; ++q) {
          // Past the half's end this reads whatever follows, and the sums are dropped.
          const Pack<R, kQuad> rows = load_pack<kQuad>(column + q * kQuad * kCopies);
#pragma unroll
          for (int r = 0; r < kQuad; ++r) {
            own[q].at[r] += own_factor * rows.at[r];
            other[q].at[r] += other_factor * rows.at[r];
          }
        }
      }
    }
    const R own_scale = inverse_root(own_squares + from_lane_xor(other_squares, 1));
    const R other_scale = from_lane_xor(own_scale, 1);
    __syncthreads();
#pragma unroll
    for (int q = 0; q < kQuads; ++q) {
      const int row = first_row + q * kQuad * kCopies;
#pragma unroll
      for (int r = 0; r < kQuad; ++r) own[q].at[r] *= own_scale, other[q].at[r] *= other_scale;
      if (own_coupled && row < end) store_pack(threads_.z_column(j_) + row, own[q]);
      if (other_coupled && row < end) store_pack(threads_.z_column(j_ ^ 1) + row, other[q]);
    }
  }

  const MatrixThreads<Shape>& threads_;
  R* keys_;
  Vectors& merge_;
  int j_;
};

}  // namespace bd::cuda::small
