// A 16 x 16 square in a warp's registers, and products of such squares at the scalar's full accuracy.
//
// A square is four fragments, or one of complex numbers. Single precision splits it into FP16 halves, which
// needs entries below 2^15 and takes a quarter of the instructions of the TF32 split when operands are stored
// ready made.
#pragma once

#include "mma/fragment.cuh"
#include "ptx/halves.cuh"

namespace bd::cuda {

template <class T>
struct Square {
  Fragment<T> fragments[kSquareFragments<T>][kSquareFragments<T>];
};

/// A square made ready to be multiplied. In memory it takes the room of its elements, as whole 16-byte
/// accesses.
template <class T>
struct SquareOperand;

template <>
struct SquareOperand<float> {
  Pack<uint32_t, 4> rows[2];  ///< Per fragment row: hi of both fragments, then lo of both.

  SquareOperand() = default;
  __device__ __forceinline__ explicit SquareOperand(const Square<float>& x) {
#pragma unroll
    for (int i = 0; i < 4; ++i)
      split_into_halves(x.fragments[i / 2][i % 2].at, rows[i / 2].at[i % 2], rows[i / 2].at[2 + i % 2]);
  }

  __device__ __forceinline__ explicit SquareOperand(const float* stored) {
#pragma unroll
    for (int h = 0; h < 2; ++h)
      rows[h] = load_pack<4>(reinterpret_cast<const uint32_t*>(stored) + 4 * (h * kWarpSize + lane_index()));
  }

  __device__ __forceinline__ void store(float* to) const {
#pragma unroll
    for (int h = 0; h < 2; ++h)
      store_pack(reinterpret_cast<uint32_t*>(to) + 4 * (h * kWarpSize + lane_index()), rows[h]);
  }
};

template <>
struct SquareOperand<double> {
  Square<double> x;

  SquareOperand() = default;
  __device__ __forceinline__ explicit SquareOperand(const Square<double>& square) : x(square) {}

  __device__ __forceinline__ explicit SquareOperand(const double* stored) {
#pragma unroll
    for (int i = 0; i < 4; ++i) x.fragments[i / 2][i % 2] = load_fragment(stored + i * kFragmentElements);
  }

  __device__ __forceinline__ void store(double* to) const {
#pragma unroll
    for (int i = 0; i < 4; ++i) store_fragment(to + i * kFragmentElements, x.fragments[i / 2][i % 2]);
  }
};

/// The tensor cores take a complex number as two terms. (x, y) against (u, v) gives the real part of
/// (x + i y)(u - i v), and (y, -x) gives the imaginary part. So a left operand has the numbers in its upper
/// rows and their products with -i in the lower, and each part is formed once.
template <class R>
__device__ __forceinline__ Fragment<R> times_minus_i(const Fragment<R>& number) {
  return {{number.at[1], -number.at[0]}};
}

/// The same for a pair of FP16 halves.
__device__ __forceinline__ uint32_t times_minus_i(uint32_t number) {
  return (number >> 16 | number << 16) ^ 0x80000000U;
}

template <class R>
__device__ __forceinline__ Fragment<R> as_terms(Complex<R> number) {
  return {{number.re, number.im}};
}

template <>
struct SquareOperand<Complex<float>> {
  Pack<uint32_t, 4> row;  ///< hi of both numbers, then lo of both.

  __device__ __forceinline__ explicit SquareOperand(const Square<Complex<float>>& x) {
#pragma unroll
    for (int k = 0; k < 2; ++k)
      split_into_halves(as_terms(x.fragments[0][0].at[k]).at, row.at[k], row.at[2 + k]);
  }

  __device__ __forceinline__ explicit SquareOperand(const Complex<float>* stored)
      : row(load_pack<4>(reinterpret_cast<const uint32_t*>(stored) + 4 * lane_index())) {}

  __device__ __forceinline__ void store(Complex<float>* to) const {
    store_pack(reinterpret_cast<uint32_t*>(to) + 4 * lane_index(), row);
  }
};

template <>
struct SquareOperand<Complex<double>> {
  Fragment<double> numbers[2];

  __device__ __forceinline__ explicit SquareOperand(const Square<Complex<double>>& x)
      : numbers{as_terms(x.fragments[0][0].at[0]), as_terms(x.fragments[0][0].at[1])} {}

  __device__ __forceinline__ explicit SquareOperand(const Complex<double>* stored) {
#pragma unroll
    for (int k = 0; k < 2; ++k) numbers[k] = load_fragment(&stored->re + k * kFragmentElements);
  }

  __device__ __forceinline__ void store(Complex<double>* to) const {
#pragma unroll
    for (int k = 0; k < 2; ++k) store_fragment(&to->re + k * kFragmentElements, numbers[k]);
  }
};

/// c - a b', where b' is the conjugate transpose.
__device__ __forceinline__ Square<float> minus_product(Square<float> c, const SquareOperand<float>& a,
                                                       const SquareOperand<float>& b) {
  constexpr int kHi = 0, kLo = 2;
#pragma unroll
  for (int j = 0; j < 2; ++j) {
    float sum[4] = {};  // From zero, since the tensor cores truncate their sums.
    const auto multiply = [&](int left, int right) {
      mma_f16(sum, {a.rows[0].at[left], a.rows[1].at[left], a.rows[0].at[left + 1], a.rows[1].at[left + 1]},
              {b.rows[j].at[right], b.rows[j].at[right + 1]});
    };
    multiply(kLo, kHi);
    multiply(kHi, kLo);
    multiply(kHi, kHi);
#pragma unroll
    for (int i = 0; i < 4; ++i) c.fragments[i / 2][j].at[i % 2] -= sum[i];
  }
  return c;
}

__device__ __forceinline__ Square<double> minus_product(Square<double> c, const SquareOperand<double>& a,
                                                        const SquareOperand<double>& b) {
#pragma unroll
  for (int j = 0; j < 2; ++j) {
    Fragment<double> sums[2] = {};  // From zero, so that c is rounded once and not at every term.
#pragma unroll
    for (int k = 0; k < 2; ++k) {
      multiply_add(sums[0], sums[1], MmaOperand<double>(a.x.fragments[0][k]),
                   MmaOperand<double>(a.x.fragments[1][k]), MmaOperand<double>(b.x.fragments[j][k]));
    }
#pragma unroll
    for (int i = 0; i < 4; ++i) c.fragments[i / 2][j].at[i % 2] -= sums[i / 2].at[i % 2];
  }
  return c;
}

__device__ __forceinline__ Square<Complex<float>> minus_product(Square<Complex<float>> c,
                                                                const SquareOperand<Complex<float>>& a,
                                                                const SquareOperand<Complex<float>>& b) {
  constexpr int kHi = 0, kLo = 2;
  float sum[4] = {};
  const auto multiply = [&](int left, int right) {
    const uint32_t first = a.row.at[left], second = a.row.at[left + 1];
    mma_f16(sum, {first, times_minus_i(first), second, times_minus_i(second)},
            {b.row.at[right], b.row.at[right + 1]});
  };
  multiply(kLo, kHi);
  multiply(kHi, kLo);
  multiply(kHi, kHi);
#pragma unroll
  for (int i = 0; i < 2; ++i) c.fragments[0][0].at[i] -= {sum[i], sum[2 + i]};
  return c;
}

__device__ __forceinline__ Square<Complex<double>> minus_product(Square<Complex<double>> c,
                                                                 const SquareOperand<Complex<double>>& a,
                                                                 const SquareOperand<Complex<double>>& b) {
  Fragment<double> re{}, im{};
#pragma unroll
  for (int k = 0; k < 2; ++k) {
    multiply_add(re, im, MmaOperand<double>(a.numbers[k]), MmaOperand<double>(times_minus_i(a.numbers[k])),
                 MmaOperand<double>(b.numbers[k]));
  }
#pragma unroll
  for (int i = 0; i < 2; ++i) c.fragments[0][0].at[i] -= {re.at[i], im.at[i]};
  return c;
}

}  // namespace bd::cuda
