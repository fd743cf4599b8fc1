// Quads, the sums over them, and the place of a thread in its block.
#pragma once

#include "eigen/sytrd/phase.hpp"
#include "warp/warp.cuh"

namespace bd::cuda {

template <class T>
using Quad = Pack<T, kQuad>;

/// The 16 bytes of a quad that one load or store moves.
template <class T>
constexpr int kPieceLength = 16 / sizeof(T);
template <class T>
constexpr int kPieces = kQuad / kPieceLength<T>;
template <class T>
using Piece = Pack<T, kPieceLength<T>>;

template <class T, int N>
__device__ __forceinline__ Piece<T> piece_of(const Pack<T, N>& entries, int p) {
  Piece<T> piece;
#pragma unroll
  for (int i = 0; i < kPieceLength<T>; ++i) piece.at[i] = entries.at[p * kPieceLength<T> + i];
  return piece;
}

/// Where a quad lies in a row of kPitch. The row has the first pieces of all its quads, then the second ones,
/// and so on, so that the lanes' pieces are in different banks.
template <class T, int kPitch = kThreadSide>
struct QuadPlace {
  Piece<T>* first;

  [[nodiscard]] __device__ __forceinline__ Piece<T>& piece(int p) const { return first[p * kPitch]; }
  [[nodiscard]] __device__ __forceinline__ T& entry(unsigned e) const {
    return piece(e / kPieceLength<T>).at[e % kPieceLength<T>];
  }

  /// The same quad, so many rows on.
  [[nodiscard]] __device__ __forceinline__ QuadPlace below(int rows) const {
    return {first + rows * kPieces<T> * kPitch};
  }

  /// The quad, or N of its entries from `start` on, which are whole pieces.
  template <int N = kQuad>
  [[nodiscard]] __device__ __forceinline__ Pack<T, N> load(int start = 0) const {
    Pack<T, N> entries;
#pragma unroll
    for (int p = 0; p < N / kPieceLength<T>; ++p) {
      const Piece<T> loaded = piece(start / kPieceLength<T> + p);
#pragma unroll
      for (int i = 0; i < kPieceLength<T>; ++i) entries.at[p * kPieceLength<T> + i] = loaded.at[i];
    }
    return entries;
  }

  template <int N = kQuad>
  __device__ __forceinline__ void store(const Pack<T, N>& entries, int start = 0) const {
#pragma unroll
    for (int p = 0; p < N / kPieceLength<T>; ++p) piece(start / kPieceLength<T> + p) = piece_of(entries, p);
  }
};

/// Keeps a value in a register, where the compiler would compute it again in every step. Whole warps call it.
__device__ __forceinline__ uint32_t pinned(uint32_t value) { return opaque(static_cast<int>(value)); }

/// A warp holds eight rows and four columns of its block. The lanes' bits go to rows and columns in turn,
/// since a 16-byte load from shared memory takes half the time if lanes one or two apart read the same.
struct ThreadCoord {
  static constexpr int kRowBit0 = 1, kColumnBit0 = 2, kRowBit1 = 4, kColumnBit1 = 8;

  int row, column;

  __device__ ThreadCoord() {
    const int t = threadIdx.x;
    row = opaque((t & 1) | (t >> 1 & 2) | (t >> 2 & 12));
    column = opaque((t >> 1 & 1) | (t >> 2 & 2) | (t >> 4 & 12));
  }
};

template <class T>
__device__ __forceinline__ T from_lane_xor(T value, int mask) {
  return __shfl_xor_sync(kAllLanes, value, mask);
}

template <class R>
__device__ __forceinline__ Complex<R> from_lane_xor(Complex<R> value, int mask) {
  return {from_lane_xor(value.re, mask), from_lane_xor(value.im, mask)};
}

template <class T, int N>
__device__ __forceinline__ Pack<T, N> operator+(Pack<T, N> a, const Pack<T, N>& b) {
#pragma unroll
  for (int i = 0; i < N; ++i) a.at[i] = a.at[i] + b.at[i];
  return a;
}

/// Sums the quads of the four lanes that differ in two bits. A lane gets the entry that its bits spell.
template <int kBit0, int kBit1, class T>
__device__ __forceinline__ T fold(const Quad<T>& quad) {
  const auto halve = [](T low, T high, int bit) {
    const bool set = (threadIdx.x & bit) != 0;
    return (set ? high : low) + from_lane_xor(set ? low : high, bit);
  };
  return halve(halve(quad.at[0], quad.at[2], kBit1), halve(quad.at[1], quad.at[3], kBit1), kBit0);
}

/// Sums quads, or pieces of quads.
template <int kCount, class Packed>
__device__ __forceinline__ Packed sum_packs(const Packed* first, int stride) {
  if constexpr (kCount == 1) {
    const Packed pack = *first;
    return pack;
  } else {
    return sum_packs<kCount / 2>(first, stride) +
           sum_packs<kCount - kCount / 2>(first + kCount / 2 * stride, stride);
  }
}

/// The lane's share of `count` packs that `lanes` lanes divide among them, at most four each.
template <class Packed>
__device__ __forceinline__ Packed sum_share(const Packed* first, int stride, int count, int lane, int lanes) {
  Packed terms[4] = {};
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    if (lane + i * lanes < count) terms[i] = first[(lane + i * lanes) * stride];
  }
  return (terms[0] + terms[1]) + (terms[2] + terms[3]);
}

template <class T, int N>
__device__ __forceinline__ void add_lane_xor(Pack<T, N>& pack, int mask) {
#pragma unroll
  for (T& sum : pack.at) sum += from_lane_xor(sum, mask);
}

}  // namespace bd::cuda
