// The threads that solve one matrix in the columns kernel, and the part of the matrix that each holds.
//
// A matrix has kCopies threads, its *copies*, for each column. Four neighbouring lanes stand for a *quad* of
// four columns, and their copies follow. Then comes the same quad of the block's next matrix, so that whole
// warps fall idle as the matrices shrink, and warps are full at any order.
#pragma once

#include "eigen/small/layout.hpp"
#include "warp/unroll.cuh"
#include "warp/warp.cuh"

namespace bd::cuda::small {

/// `dividend / divisor` for numbers below 2^12, without the long integer division.
__device__ __forceinline__ int small_quotient(int dividend, int divisor) {
  return static_cast<int>((static_cast<float>(dividend) + 0.5F) *
                          rough_reciprocal(static_cast<float>(divisor)));
}

template <class T>
__device__ __forceinline__ T from_lane_xor(T value, int mask) {
  auto reals = bit_cast<Pack<Real<T>, kParts<T>>>(value);
#pragma unroll
  for (Real<T>& real : reals.at) real = __shfl_xor_sync(kAllLanes, real, mask);
  return bit_cast<T>(reals);
}

template <class Shape>
struct MatrixThreads {
  using T = typename Shape::T;
  using R = Real<T>;
  using Layout = ColumnLayout<Shape>;
  static constexpr int kCopies = Shape::kCopies;

  const Layout& layout;
  int n;
  int slot;  ///< Which of the block's matrices.
  int j;     ///< This thread's column.
  int copy;
  char* shared;

  __device__ __forceinline__ MatrixThreads(const Layout& layout, int n, int matrices) : layout(layout), n(n) {
    const int unit = threadIdx.x / (kQuad * kCopies), quad = small_quotient(unit, matrices);
    slot = unit - quad * matrices;
    j = kQuad * quad + threadIdx.x % kQuad;
    copy = threadIdx.x / kQuad % kCopies;
    shared = dynamic_shared<char>() + slot * layout.bytes;
  }

  [[nodiscard]] __device__ __forceinline__ int part() const { return 2 * copy + j % 2; }
  [[nodiscard]] __device__ __forceinline__ int rank() const { return kCopies * j + copy; }
  [[nodiscard]] __device__ __forceinline__ int size() const { return kCopies * layout.order; }

  __device__ __forceinline__ auto& vectors() const {
    return *reinterpret_cast<ColumnVectors<T, Shape::kMaxOrder>*>(shared);
  }
  __device__ __forceinline__ R* z_column(int column) const {
    return reinterpret_cast<R*>(shared + Layout::kZ) + column * layout.pitch;
  }
  __device__ __forceinline__ T* staging_column(int column) const {
    return reinterpret_cast<T*>(shared + Layout::kZ) + column * layout.staging_pitch;
  }
  __device__ __forceinline__ T* reflector(int head) const {
    return reinterpret_cast<T*>(shared + layout.reflectors) + Layout::reflector_start(head);
  }

  /// Zeroes the bytes from `first` to `end` of the matrix's shared memory.
  __device__ __forceinline__ void clear(int first, int end) const {
#pragma unroll 1
    for (int offset = first + 16 * rank(); offset < end; offset += 16 * size()) {
      store_pack<4>(reinterpret_cast<int*>(shared + offset), {});
    }
  }

  /// The whole warp calls these three, which give every copy the same bits.
  template <class Value>
  __device__ __forceinline__ static Value sum_over_copies(Value value) {
#pragma unroll
    for (int mask = kQuad; mask < kQuad * kCopies; mask *= 2) value = value + from_lane_xor(value, mask);
    return value;
  }

  template <class Value>
  __device__ __forceinline__ static Value sum_over_parts(Value value) {
    return sum_for_column(value, value);
  }

  /// From each part's sums for its thread's own column and for the other of the pair, the own column's.
  template <class Value>
  __device__ __forceinline__ static Value sum_for_column(Value own, Value other) {
    return sum_over_copies(own + from_lane_xor(other, 1));
  }
};

/// A thread's rows of two columns, in registers: its own column j, and j ^ 1. The parts take 16 bytes of rows
/// in turn. Each entry of a vector that is read from shared memory thus serves two columns; with one, the
/// reads would take longer than the arithmetic.
template <class Shape>
struct ColumnPair {
  using T = typename Shape::T;
  static constexpr int kWidth = 16 / sizeof(T);
  static constexpr int kRows = kQuad * Shape::kBands;
  using Chunk = Pack<T, kWidth>;

  T own[kRows], other[kRows];

  /// Visits the chunks in the first kUsed registers, with the index of each one's first register and its
  /// first row, less kWidth times the part.
  template <int kUsed = kRows, class Visit>
  __device__ __forceinline__ static void for_each_chunk(Visit visit) {
#pragma unroll
    for (int i = 0; i < kUsed; i += kWidth) visit(i, i * Shape::kParts);
  }

  /// Takes the pair from columns of `order` rows, whose elements may be real; further rows are zero.
  template <class Element>
  __device__ __forceinline__ void load(const Element* own_column, const Element* other_column, int part,
                                       int order) {
    const int first = kWidth * part;
    for_each_chunk([&](int i, int row) {
      Pack<Element, kWidth> own_rows{}, other_rows{};
      if (row < order - first) {
        own_rows = load_pack<kWidth>(own_column + first + row);
        other_rows = load_pack<kWidth>(other_column + first + row);
      }
#pragma unroll
      for (int r = 0; r < kWidth; ++r) own[i + r] = T{own_rows.at[r]}, other[i + r] = T{other_rows.at[r]};
    });
  }

  __device__ __forceinline__ void store(T* own_column, T* other_column, int part, int order) const {
    const int first = kWidth * part;
    for_each_chunk([&](int i, int row) {
      Chunk own_rows, other_rows;
#pragma unroll
      for (int r = 0; r < kWidth; ++r) own_rows.at[r] = own[i + r], other_rows.at[r] = other[i + r];
      if (row < order - first) {
        store_pack(own_column + first + row, own_rows);
        store_pack(other_column + first + row, other_rows);
      }
    });
  }
};

}  // namespace bd::cuda::small
