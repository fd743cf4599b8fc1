// The first groups of a thread's local triangle, which lie in its registers.
//
// The team holds both an entry on the local diagonal and its mirror image, so such an entry is used only
// once. Each operation is compiled for a number of local columns, which is how the work shrinks with the
// matrix.
#pragma once

#include "eigen/sytrd/buffers.cuh"

namespace bd::cuda {

template <class T, int kGroups>
class RegisterTriangle {
 public:
  static constexpr int kOrder = kQuad * kGroups;

  /// Calls `visit(entry, i, j)` for the local rows and columns i <= j.
  template <class Visit>
  __device__ __forceinline__ void for_each(Visit visit) {
#pragma unroll
    for (int j = 0; j < kOrder; ++j) {
#pragma unroll
      for (int i = 0; i <= j; ++i) visit(columns_[j][i], i, j);
    }
  }

  template <int kColumns, class Shared>
  __device__ __forceinline__ void update(const Shared& shared, const ThreadCoord& coord) {
    constexpr int kLive = ceil_div(kColumns, kQuad);
    Pending<T> rows[kLive];
#pragma unroll
    for (int g = 0; g < kLive; ++g) {
      rows[g] = Pending<T>(shared, g, Shared::kRows, coord.row);
      const Pending<T> columns(shared, g, Shared::kColumns, coord.column);
#pragma unroll
      for (int j = kQuad * g; j < kQuad * (g + 1) && j < kColumns; ++j) {
#pragma unroll
        for (int i = 0; i <= j; ++i) {
          columns_[j][i] = rows[i / kQuad].applied(columns_[j][i], i % kQuad, columns.u.at[j % kQuad],
                                                   columns.w.at[j % kQuad]);
        }
      }
    }
  }

  /// Leaves the warp's parts of S x, and returns the thread's share of x' S x.
  template <int kColumns, class Shared>
  __device__ __forceinline__ Real<T> multiply(const Shared& shared, const ThreadCoord& coord) const {
    constexpr int kLive = ceil_div(kColumns, kQuad);
    Quad<T> x_rows[kLive], y_rows[kLive] = {}, y_columns[kLive] = {};
    Real<T> xy = 0;
#pragma unroll
    for (int g = 0; g < kLive; ++g) x_rows[g] = shared.x(g, Shared::kRows, coord.row).load();
#pragma unroll
    for (int g = kLive - 1; g >= 0; --g) {
      const Quad<T> x_columns = shared.x(g, Shared::kColumns, coord.column).load();
#pragma unroll
      for (int j = kQuad * g; j < kQuad * (g + 1) && j < kColumns; ++j) {
        const T x = x_columns.at[j % kQuad];
        T above{};
#pragma unroll
        for (int i = 0; i < j; ++i) {
          above = plus_product(above, conjugate(columns_[j][i]), x_rows[i / kQuad].at[i % kQuad]);
          y_rows[i / kQuad].at[i % kQuad] = plus_product(y_rows[i / kQuad].at[i % kQuad], columns_[j][i], x);
        }
        const T y = plus_product(above, conjugate(columns_[j][j]), x_rows[g].at[j % kQuad]);
        y_columns[g].at[j % kQuad] = y;
        xy += real_part(conjugate(x) * (above + y));
      }
      y_rows[g].at[0] = fold<ThreadCoord::kColumnBit0, ThreadCoord::kColumnBit1>(y_rows[g]);
      y_columns[g].at[0] = fold<ThreadCoord::kRowBit0, ThreadCoord::kRowBit1>(y_columns[g]);
    }
    // The stores come last, since the compiler cannot move a load ahead of them.
#pragma unroll
    for (int g = kLive - 1; g >= 0; --g) {
      shared.row_part(g) = y_rows[g].at[0];
      shared.column_part(g) = y_columns[g].at[0];
    }
    return xy;
  }

  /// Copies a local column to shared memory. It goes entry by entry, since wide stores would tie the entries
  /// to registers whose banks conflict in the products.
  template <int kColumn, class Shared>
  __device__ __forceinline__ void export_column(const Shared& shared, const ThreadCoord& coord) const {
#pragma unroll
    for (int i = 0; i <= kColumn; ++i) {
      auto* const parts =
          reinterpret_cast<volatile Real<T>*>(&shared.head_column(i / kQuad, coord.row).entry(i % kQuad));
      parts[0] = real_part(columns_[kColumn][i]);
      if constexpr (kIsComplex<T>) parts[1] = imaginary_part(columns_[kColumn][i]);
    }
  }

 private:
  T columns_[kOrder][kOrder];
};

}  // namespace bd::cuda
