// The product of a warp's strip with one packed rhombus (back_layout.hpp) in shared memory.
//
// A *piece* is 32 entries of each of a strip's eigenvectors, and a rhombus changes two neighbouring pieces.
// Between rhombi they stay in registers, as the product's `Held`. The whole block calls
//   apply(packed, carry, held, result, meanwhile)
// which takes the earlier piece from `carry` and the later one from `held`, and leaves them the other way
// round. The later one is also the `result`. It calls `meanwhile` when the warp has the most time to spare.
#pragma once

#include <cfloat>

#include "eigen/sb2st/back_layout.hpp"
#include "eigen/strips.cuh"
#include "ptx/narrow_wgmma.cuh"
#include "ptx/prefetch.cuh"

namespace bd::cuda {

constexpr int kPieceFragments = kBandwidth / kFragmentEdge;

template <class T>
struct Piece {
  using R = Real<T>;
  static constexpr int kStacks = kParts<T> * kPieceFragments;

  Stack<R> at[kPieceFragments][kParts<T>];

  static __device__ __forceinline__ Piece load(const Strip<R>& strip, int index) {
    const OwnStacks<R> stacks = stacks_of(strip, index);
    Piece piece;
#pragma unroll
    for (int k = 0; k < kStacks; ++k) piece.at[k / kParts<T>][k % kParts<T>] = stacks[k];
    return piece;
  }

  /// Starts moving a whole piece into L2, if the strip has it.
  static __device__ __forceinline__ void prefetch(const Strip<R>& strip, int index) {
    constexpr int kElements = kStacks * kStackElements;
    if (lane_index() == 0 && index >= 0 && strip.columns > 0)
      cuda::prefetch(strip.stacks + index * kElements, kElements);
  }

  __device__ __forceinline__ void store(const Strip<R>& strip, int index) const {
    const OwnStacks<R> stacks = stacks_of(strip, index);
#pragma unroll
    for (int k = 0; k < kStacks; ++k) stacks.set(k, at[k / kParts<T>][k % kParts<T>]);
  }

  /// From complex numbers to planes, or back.
  [[nodiscard]] __device__ __forceinline__ Piece regrouped() const {
    Piece piece = *this;
    if constexpr (kIsComplex<T>) {
#pragma unroll
      for (int k = 0; k < 2 * kPieceFragments; ++k) {
        const Stack<R>(&pair)[2] = at[k / 2];
        piece.at[k / 2][k % 2] = {{{pair[0].top.at[k % 2], pair[1].top.at[k % 2]}},
                                  {{pair[0].bottom.at[k % 2], pair[1].bottom.at[k % 2]}}};
      }
    }
    return piece;
  }

 private:
  /// Pieces before the first are zero.
  static __device__ __forceinline__ OwnStacks<R> stacks_of(const Strip<R>& strip, int index) {
    return {strip.stacks + max(index, 0) * kStacks * kStackElements,
            index < 0 ? 0 : strip.columns - index * kStacks};
  }
};

/// Single precision, as in mma/split_k_tile.cuh: lo hi + hi lo + hi hi in FP16, the small terms first.
///
/// The tensor cores round towards zero, which shortens a vector by about eps for every rhombus that it meets.
/// A rhombus is orthogonal, so each vector's two pieces are scaled back to the length that they had before.
template <class T, bool kWgmma>
struct ExplicitProduct {
  using Scalar = T;
  using Form = ExplicitRhombus;
  static constexpr bool kCompiled = !kWgmma || BD_HOPPER_CODE;
  static constexpr bool kBulkCopies = kWgmma;
  static constexpr bool kPassesToken = kWgmma;
  static constexpr int kWarps = kWgmma && !kIsComplex<T> ? 12 : 8;
  static constexpr int kStages = kIsComplex<T> ? (kWgmma ? 6 : 3) : (kWgmma ? 8 : 6);
  static constexpr bool kLoadsAhead = !kIsComplex<T>;

  struct Held {
    /// Left operands, times kLift: for each plane, the high and the low halves of two squares.
    uint32_t at[kParts<T>][2][2][4];
    float squares;  ///< As from squares_of, at the scale of the sums.
  };

  static __device__ __forceinline__ Held hold(const Piece<T>& piece) {
    const Piece<T> planes = piece.regrouped();
    return split(scaled(planes, Form::kLift, Form::kLift), kLiftOfSums * kLiftOfSums * squares_of(planes));
  }

  template <class Meanwhile>
  static __device__ __forceinline__ void apply(const char* packed, Held& carry, Held& held, Piece<T>& result,
                                               Meanwhile meanwhile) {
    Sums sums[kParts<T>];
    if constexpr (kWgmma) {
      start_products(packed, carry, held, sums);
    } else {
      multiply(packed, carry, held, sums);
    }
    meanwhile();
    if constexpr (kWgmma) {
#pragma unroll
      for (Sums& plane : sums) wgmma_wait(plane);
    }
    const Piece<T> earlier = piece_of(sums, 0), later = piece_of(sums, 1);
    const float first = squares_of(earlier), second = squares_of(later);
    const float before = carry.squares + held.squares, after = first + second;
    const float growth = (before - after) * rough_reciprocal(before + after + FLT_MIN);
    const float own = std::fma(growth, 1 / Form::kLift, 1 / Form::kLift),
                other = __shfl_xor_sync(kAllLanes, own, 1);
    const float top = is_odd() ? other : own, bottom = is_odd() ? own : other,
                square_growth = growth * (2 + growth);
    held = split(scaled(earlier, top, bottom), std::fma(first, square_growth, first));
    carry = split(scaled(later, top, bottom), std::fma(second, square_growth, second));
    result = scaled(later, top / Form::kLift, bottom / Form::kLift).regrouped();
  }

 private:
  using Sums = float[2 * kPieceFragments * 4];
  static constexpr float kLiftOfSums = Form::kLift * Form::kLift;

  static __device__ __forceinline__ bool is_odd() { return threadIdx.x % 2 != 0; }

  /// The sum over an even lane's top row, and over an odd lane's bottom row.
  static __device__ __forceinline__ float squares_of(const Piece<T>& piece) {
    float top = 0, bottom = 0;
#pragma unroll
    for (int i = 0; i < 2 * Piece<T>::kStacks; ++i) {
      const Stack<float>& stack = piece.at[i / 2 / kParts<T>][i / 2 % kParts<T>];
      top += squared_modulus(stack.top.at[i % 2]);
      bottom += squared_modulus(stack.bottom.at[i % 2]);
    }
    const float half = (is_odd() ? bottom : top) + __shfl_xor_sync(kAllLanes, is_odd() ? top : bottom, 1);
    return half + __shfl_xor_sync(kAllLanes, half, 2);
  }

  static __device__ __forceinline__ Piece<T> scaled(Piece<T> piece, float top, float bottom) {
#pragma unroll
    for (int i = 0; i < 2 * Piece<T>::kStacks; ++i) {
      Stack<float>& stack = piece.at[i / 2 / kParts<T>][i / 2 % kParts<T>];
      stack.top.at[i % 2] *= top;
      stack.bottom.at[i % 2] *= bottom;
    }
    return piece;
  }

  /// One of the products of sixteen terms that make up a rhombus's. They are numbered in the order of their
  /// use.
  struct Part {
    static constexpr int kSquares = kRhombusRows / kSquareEdge, kCount = 3 * kSquares * kParts<T> * kParts<T>;

    int to, square, from, halves;

    __device__ explicit Part(int i)
        : to(i % kParts<T>),
          square(i / kParts<T> % kSquares),
          from(i / kParts<T> / kSquares % kParts<T>),
          halves(i / (kCount / 3)) {}

    [[nodiscard]] __device__ bool accumulates() const { return square + from + halves > 0; }
    [[nodiscard]] __device__ bool is_negated() const { return from > to; }

    [[nodiscard]] __device__ const auto& left(const Held& carry, const Held& held) const {
      return (square < 2 ? carry : held).at[from][halves == 0][square % 2];
    }

    /// Its first byte in the packed rhombus.
    [[nodiscard]] __device__ int right() const {
      return (2 * (from ^ to) + (halves == 1)) * Form::kHalvesBytes + square * 2 * Form::kColumnBytes;
    }
  };

  static __device__ __forceinline__ void start_products(const char* packed, const Held& carry,
                                                        const Held& held, Sums (&sums)[kParts<T>]) {
    const uint64_t first = fragment_descriptor(packed, Form::kColumnBytes);
    wgmma_fence();
#pragma unroll
    for (int i = 0; i < Part::kCount; ++i) {
      const Part part(i);
      const uint64_t right = first + part.right() / 16;
      part.is_negated() ? narrow_wgmma<-1>(sums[part.to], part.left(carry, held), right, part.accumulates())
                        : narrow_wgmma<1>(sums[part.to], part.left(carry, held), right, part.accumulates());
    }
    wgmma_commit();
  }

  /// A few fragments of the sums at a time, so that those of the rhombus are loaded once.
  static __device__ __forceinline__ void multiply(const char* packed, const Held& carry, const Held& held,
                                                  Sums (&sums)[kParts<T>]) {
    constexpr int kAtOnce = 4 / kParts<T>, kColumnWords = Form::kColumnBytes / sizeof(uint32_t);
#pragma unroll
    for (int first = 0; first < 2 * kPieceFragments; first += kAtOnce) {
      float c[kParts<T>][kAtOnce][4] = {};
#pragma unroll
      for (int i = 0; i < Part::kCount * kAtOnce; ++i) {
        const Part part(i / kAtOnce);
        const int k = first + i % kAtOnce;
        if (part.square == 3 && k < 2) continue;  // No entry moves by more than 31 places towards the first.
        const uint32_t* const words =
            reinterpret_cast<const uint32_t*>(packed + part.right()) + k * kWarpSize + lane_index();
        const uint32_t signs = part.is_negated() ? 0x80008000 : 0;
        mma_f16(c[part.to][i % kAtOnce], part.left(carry, held),
                {words[0] ^ signs, words[kColumnWords] ^ signs});
      }
#pragma unroll
      for (int i = 0; i < 4 * kAtOnce * kParts<T>; ++i)
        sums[i % kParts<T>][4 * first + i / kParts<T>] =
            c[i % kParts<T>][i / kParts<T> / 4][i / kParts<T> % 4];
      __syncwarp();  // Or the compiler would load the whole rhombus first.
    }
  }

  static __device__ __forceinline__ Piece<T> piece_of(const Sums (&sums)[kParts<T>], int index) {
    Piece<T> piece;
#pragma unroll
    for (int k = 0; k < Piece<T>::kStacks; ++k) {
      const float* const c = sums[k % kParts<T>] + 4 * (index * kPieceFragments + k / kParts<T>);
      piece.at[k / kParts<T>][k % kParts<T>] = {{{c[0], c[1]}}, {{c[2], c[3]}}};
    }
    return piece;
  }

  static __device__ __forceinline__ Held split(const Piece<T>& planes, float squares) {
    Held held;
    held.squares = squares;
#pragma unroll
    for (int plane = 0; plane < kParts<T>; ++plane) {
#pragma unroll
      for (int i = 0; i < 2 * kPieceFragments; ++i) {
        const Fragment<float>& x = i % 2 == 0 ? planes.at[i / 2][plane].top : planes.at[i / 2][plane].bottom;
        split_into_halves(x.at, held.at[plane][0][i / 4][i % 4], held.at[plane][1][i / 4][i % 4]);
      }
    }
    return held;
  }
};

/// Double precision: for each bundle, the strip S becomes S - (S V) Y'.
template <class T>
struct BundledProduct {
  using Scalar = T;
  using Form = BundledRhombus;
  using Held = Piece<T>;
  static constexpr bool kCompiled = true;
  static constexpr bool kBulkCopies = false;
  static constexpr bool kPassesToken = false;
  static constexpr int kWarps = 8;
  static constexpr int kStages = kIsComplex<T> ? 2 : 4;
  static constexpr bool kLoadsAhead = false;

  static __device__ __forceinline__ Held hold(const Piece<T>& piece) { return piece.regrouped(); }

  template <class Meanwhile>
  static __device__ __forceinline__ void apply(const char* packed, Held& carry, Held& held, Piece<T>& result,
                                               Meanwhile meanwhile) {
    meanwhile();
    const auto column = [&](int k) -> Planes& {
      return (k < kPieceFragments ? carry : held).at[k % kPieceFragments];
    };
    const double* right = reinterpret_cast<const double*>(packed);
#pragma unroll
    for (int bundle = 0; bundle < Form::kBundles; ++bundle) {
      Planes weights = {};
#pragma unroll
      for (int k = 0; k < Form::kFragments; ++k) add(weights, column(bundle + k), right);
#pragma unroll
      for (int k = 0; k < Form::kFragments; ++k) add(column(bundle + k), weights, right);
    }
    const Held earlier = carry;
    carry = held;
    held = earlier;
    result = carry.regrouped();
  }

 private:
  using Planes = Stack<double>[kParts<T>];

  /// Takes the next fragment of `right`.
  static __device__ __forceinline__ void add(Planes& sums, const Planes& left, const double*& right) {
#pragma unroll
    for (int plane = 0; plane < kParts<T>; ++plane, right += kFragmentElements) {
      const Fragment<double> b = load_fragment(right);
#pragma unroll
      for (int to = 0; to < kParts<T>; ++to) {
        const Stack<double>& a = left[to ^ plane];
        mma_f64(sums[to].top.at, sums[to].bottom.at, a.top.at, a.bottom.at, (plane > to ? negated(b) : b).at);
      }
    }
  }
};

}  // namespace bd::cuda
