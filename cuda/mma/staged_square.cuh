// A 16 x 16 square in shared memory, and in a warp's registers.
//
// In shared memory it is row-major. The 16-byte pieces of each row are permuted, so that neither the loads
// nor the copies of square_window.cuh meet in a bank.
//
// In registers, lane l holds columns 4 (l % 4) to 4 (l % 4) + 3 of the two rows square_row(0) and
// square_row(1). A product of two such squares comes out of the tensor cores in the same layout.
//
// Rows and columns count real numbers. A row of complex numbers has twice the columns. The right operand of a
// product is seen in its real form, which has twice the rows too, with [x, -y; y, x] in place of x + i y.
#pragma once

#include <cstring>

#include "mma/square.cuh"

namespace bd::cuda {

enum class Side { left, right };

/// The real rows that stand for one row of an operand.
template <class T, Side kSide>
constexpr int kRowParts = kSide == Side::right ? kParts<T> : 1;

__device__ __forceinline__ int square_row(int half) {
  return fragment_row() / 2 * 4 + 2 * half + fragment_row() % 2;
}

__device__ __forceinline__ int square_column() { return 4 * (lane_index() % 4); }

/// The place of an entry in shared memory, in bytes. Each bit of the row and the column flips a fixed set of
/// its bits.
template <class R>
__device__ __forceinline__ constexpr int staged_offset(int row, int column) {
  const int flips = sizeof(R) == 4 ? (row & 2) | (row >> 2 & 1) : (row & 7) ^ (row & 1) << 2;
  return (row * kSquareEdge + column) * int{sizeof(R)} ^ flips * 16;
}

template <class R>
__device__ __forceinline__ R* staged_at(R* square, int offset) {
  return reinterpret_cast<R*>(const_cast<char*>(reinterpret_cast<const char*>(square)) + offset);
}

/// Four entries of a row, from a column that four divides.
template <class R>
__device__ __forceinline__ Pack<R, 4> load_four(const R* square, int row, int column) {
  const int offset = staged_offset<R>(row, column);
  if constexpr (sizeof(R) == 4) {
    return load_pack<4>(staged_at(square, offset));
  } else {
    const Pack<R, 2> low = load_pack<2>(staged_at(square, offset)),
                     high = load_pack<2>(staged_at(square, offset ^ 16));
    return {{low.at[0], low.at[1], high.at[0], high.at[1]}};
  }
}

template <class R>
__device__ __forceinline__ void store_four(R* square, int row, int column, const Pack<R, 4>& four) {
  const int offset = staged_offset<R>(row, column);
  if constexpr (sizeof(R) == 4) {
    store_pack(staged_at(square, offset), four);
  } else {
    store_pack<2>(staged_at(square, offset), {{four.at[0], four.at[1]}});
    store_pack<2>(staged_at(square, offset ^ 16), {{four.at[2], four.at[3]}});
  }
}

template <class R>
__device__ __forceinline__ Square<R> load_square(const R* staged) {
  Square<R> square;
#pragma unroll
  for (int h = 0; h < 2; ++h) {
    const Pack<R, 4> four = load_four(staged, square_row(h), square_column());
    square.fragments[h][0] = {{four.at[0], four.at[1]}};
    square.fragments[h][1] = {{four.at[2], four.at[3]}};
  }
  return square;
}

template <class R>
__device__ __forceinline__ void store_square(R* staged, const Square<R>& square) {
#pragma unroll
  for (int h = 0; h < 2; ++h) {
    const Fragment<R>&low = square.fragments[h][0], &high = square.fragments[h][1];
    store_four(staged, square_row(h), square_column(), {{low.at[0], low.at[1], high.at[0], high.at[1]}});
  }
}

/// By its sign bit, which leaves the floating-point pipe to the products.
template <class R>
__device__ __forceinline__ R negated_if(bool wanted, R x) {
  std::conditional_t<sizeof(R) == 4, uint32_t, uint64_t> bits;
  memcpy(&bits, &x, sizeof(R));
  bits ^= decltype(bits){wanted} << (8 * sizeof(R) - 1);
  memcpy(&x, &bits, sizeof(R));
  return x;
}

/// A square of a right operand, or of its conjugate. A copy cannot negate, so the real form gets its signs
/// here.
template <class T>
__device__ __forceinline__ Square<Real<T>> load_right_square(const Real<T>* staged, bool conjugated) {
  Square<Real<T>> square = load_square(staged);
  if constexpr (kIsComplex<T>) {
    const bool odd_row = fragment_row() % 2 != 0;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      Fragment<Real<T>>& pair = square.fragments[i / 2][i % 2];
      pair = {
          {negated_if(conjugated && odd_row, pair.at[0]), negated_if(!conjugated && !odd_row, pair.at[1])}};
    }
  }
  return square;
}

}  // namespace bd::cuda
