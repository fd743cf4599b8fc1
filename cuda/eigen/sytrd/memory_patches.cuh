// The later groups of a thread's local triangle, in patches of shared memory and then of global memory.
//
// Patches are numbered column after column, so the reduction is done first with those in global memory. Only
// its own thread ever touches an entry. A patch on the diagonal is held in full, so it adds to the sums by
// columns but not to those by rows.
#pragma once

#include "eigen/sytrd/buffers.cuh"

namespace bd::cuda {

template <class T, int kFirstGroup>
class MemoryPatches {
  /// A thread's share of a patch: a quad in each of four rows, which are the patch's columns.
  using Share = QuadPlace<T, kPhaseThreads>;
  static constexpr int kPatchPieces = kPieces<T> * kPatchQuads;
  /// Of a patch. The widest scalars leave no registers for the vectors of all four.
  static constexpr int kRowsAtOnce = sizeof(T) == 16 ? kQuad / 2 : kQuad;

 public:
  __device__ MemoryPatches(Quad<T>* shared, Quad<T>* global, const PhaseLayout& layout)
      : shared_(shared), global_(global), layout_(layout) {}

  /// Sets each entry to `read(i, j)`, for its local row and column.
  template <class Read>
  __device__ __forceinline__ void fill(Read read) const {
    for_each_patch(layout_.groups, [&](const Share& share, int top, int left) {
      Quad<T> quads[kQuad];
#pragma unroll
      for (int e = 0; e < kQuad * kQuad; ++e) {
        quads[e / kQuad].at[e % kQuad] = read(kQuad * top + e % kQuad, kQuad * left + e / kQuad);
      }
#pragma unroll
      for (int j = 0; j < kQuad; ++j) share.below(j).store(quads[j]);
    });
  }

  /// Calls `write(entry, i, j)` with each entry brought up to date.
  template <class Shared, class Write>
  __device__ __forceinline__ void drain(const Shared& shared, const ThreadCoord& coord, int groups,
                                        Write write) const {
    for_each_patch(groups, [&](const Share& share, int top, int left) {
      const Pending<T> rows(shared, top, Shared::kRows, coord.row);
      const Pending<T> columns(shared, left, Shared::kColumns, coord.column);
#pragma unroll
      for (int j = 0; j < kQuad; ++j) {
        const Quad<T> quad = share.below(j).load();
#pragma unroll
        for (int i = 0; i < kQuad; ++i) {
          write(rows.applied(quad.at[i], i, columns.u.at[j], columns.w.at[j]), kQuad * top + i,
                kQuad * left + j);
        }
      }
    });
  }

  template <class Shared>
  __device__ __forceinline__ void export_column(const Shared& shared, const ThreadCoord& coord,
                                                const Head& head) const {
#pragma unroll 2
    for (int top = 0; top <= head.group(); ++top) {
      shared.head_column(top, coord.row).store(share_of(top, head.group()).below(head.entry()).load());
    }
  }

  /// In one sweep, adds to the registers' parts of S x and applies the update. Returns the share of x' S x.
  template <class Shared>
  __device__ __forceinline__ Real<T> multiply_and_update(const Shared& shared, const ThreadCoord& coord,
                                                         const Head& head) const {
    Real<T> xy = 0;
#pragma unroll 1
    for (int g = kFirstGroup; g <= head.group(); ++g) shared.row_part(g) = T{};
    // Every other step goes backwards, and so starts with the part of global memory that is still in L2.
    const bool backwards = layout_.global_quads > 0 && head.index % 2 != 0;
#pragma unroll 1
    for (int g = kFirstGroup; g <= head.group(); ++g) {
      const int left = backwards ? kFirstGroup + head.group() - g : g;
      const bool half = head.local < kQuad * left + kQuad / 2;
      xy += half ? multiply_and_update_column<kQuad / 2>(shared, coord, left)
                 : multiply_and_update_column<kQuad>(shared, coord, left);
    }
    return xy;
  }

 private:
  /// The same for the first kColumns local columns of the patches in group `left`.
  template <int kColumns, class Shared>
  __device__ __forceinline__ Real<T> multiply_and_update_column(const Shared& shared,
                                                                const ThreadCoord& coord, int left) const {
    const auto x_columns = entries_of(shared.x(left, Shared::kColumns, coord.column));
    const auto u_columns = entries_of(shared.u(left, Shared::kColumns, coord.column));
    const auto w_columns = entries_of(shared.w(left, Shared::kColumns, coord.column));
    Quad<T> y_columns{}, y_rows;
    Share share = share_of(0, left);
    const int first_global = layout_.shared_patches - number_of(0, left);
#pragma unroll 1
    for (int top = 0;; ++top) {
      const T earlier = shared.row_part(top);
      y_rows = {};
#pragma unroll
      for (int start = 0; start < kQuad; start += kRowsAtOnce) {
        const Pending<T, kRowsAtOnce> rows(shared, top, Shared::kRows, coord.row, start);
        const auto x_rows = shared.x(top, Shared::kRows, coord.row).template load<kRowsAtOnce>(start);
#pragma unroll
        for (int j = 0; j < kColumns; ++j) {
          auto entries = share.below(j).template load<kRowsAtOnce>(start);
          const T x = x_columns(j), u = u_columns(j), w = w_columns(j);
#pragma unroll
          for (int i = 0; i < kRowsAtOnce; ++i) {
            y_rows.at[start + i] = plus_product(y_rows.at[start + i], entries.at[i], x);
            y_columns.at[j] = plus_product(y_columns.at[j], conjugate(entries.at[i]), x_rows.at[i]);
            entries.at[i] = rows.applied(entries.at[i], i, u, w);
          }
          share.below(j).store(entries, start);
        }
      }
      if (top == left) break;
      shared.row_part(top) = earlier + fold<ThreadCoord::kColumnBit0, ThreadCoord::kColumnBit1>(y_rows);
      share.first = top + 1 == first_global ? first_global_share().first : share.first + kPatchPieces;
    }
    shared.column_part(left) = fold<ThreadCoord::kRowBit0, ThreadCoord::kRowBit1>(y_columns);
    return 2 * dot({{x_columns(0), x_columns(1), x_columns(2), x_columns(3)}}, y_columns) -
           dot(shared.x(left, Shared::kRows, coord.row).load(), y_rows);
  }

  /// A function that gives the quad's entries. Wide scalars leave no registers to keep them in.
  static __device__ __forceinline__ auto entries_of(const QuadPlace<T>& place) {
    if constexpr (sizeof(T) == 4) {
      return [quad = place.load()](int e) { return quad.at[e]; };
    } else {
      return [place](int e) { return load_pack<1>(&place.entry(e)).at[0]; };
    }
  }

  static __device__ __forceinline__ Real<T> dot(const Quad<T>& a, const Quad<T>& b) {
    Real<T> sum = 0;
#pragma unroll
    for (int i = 0; i < kQuad; ++i) sum += real_part(conjugate(a.at[i]) * b.at[i]);
    return sum;
  }

  static __device__ int number_of(int top, int left) {
    return triangle_count(left) - triangle_count(kFirstGroup) + top;
  }

  [[nodiscard]] __device__ __forceinline__ Share first_global_share() const {
    return {reinterpret_cast<Piece<T>*>(global_) + threadIdx.x};
  }

  [[nodiscard]] __device__ __forceinline__ Share share_of(int top, int left) const {
    const int patch = number_of(top, left), overflow = patch - layout_.shared_patches;
    if (overflow >= 0) return {first_global_share().first + overflow * kPatchPieces};
    return {reinterpret_cast<Piece<T>*>(shared_ + layout_.patches + patch * kPatchQuads) + threadIdx.x};
  }

  template <class Visit>
  __device__ __forceinline__ void for_each_patch(int groups, Visit visit) const {
#pragma unroll 1
    for (int left = kFirstGroup; left < groups; ++left) {
#pragma unroll 1
      for (int top = 0; top <= left; ++top) visit(share_of(top, left), top, left);
    }
  }

  Quad<T>* shared_;
  Quad<T>* global_;
  const PhaseLayout& layout_;
};

}  // namespace bd::cuda
