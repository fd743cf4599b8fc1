// The ways to subtract a product of packed tiles from a HeldTile, each with its own packed form.
//
// Terms are summed from zero in short runs (runs.cuh). An *update* offers
//   pack_quarter(fragments, to)                        which writes a Quarter as kQuarterBytes, and
//   subtract<kBytes>(held, a, b, columns, meanwhile)   held -= A B' over so many bytes of each, in the
//                                                      tile's first `columns`. It calls meanwhile() early on.
// `columns` must be the same for kRowsTogether rows. Single precision needs entries below 2^15.
#pragma once

#include "mma/held_tile.cuh"
#include "mma/runs.cuh"
#include "mma/split_k_tile.cuh"
#include "ptx/ldmatrix.cuh"
#include "ptx/narrow_wgmma.cuh"

namespace bd::cuda {

/// Double precision, as row-major fragments, fragment column after fragment column.
template <class T>
struct DoubleUpdate {
  using Held = HeldTile<T>;
  static constexpr int kColumnElements = Held::kSums * kFragmentElements;
  static constexpr int kQuarterBytes = 4 * kColumnElements * sizeof(double);
  static constexpr int kRowsTogether = kSquareOrder<T>;

  static __device__ __forceinline__ void pack_quarter(const Quarter<T>& fragments, char* to) {
    double* const mine = reinterpret_cast<double*>(to) + own_rows();
#pragma unroll
    for (int i = 0; i < 4 * Held::kPackedRows; ++i) {
      store_fragment(mine + i % 4 * kColumnElements + i / 4 * kFragmentElements,
                     Held::terms(fragments, i / 4, i % 4));
    }
  }

  template <int kBytes, class Meanwhile>
  static __device__ __forceinline__ void subtract(Held& held, const char* a, const char* b, int columns,
                                                  Meanwhile meanwhile) {
    constexpr int kRunBytes = kBytes < kQuarterBytes ? kBytes : kQuarterBytes;
    meanwhile();
#pragma unroll 1
    for (int at = 0; at < kBytes; at += kRunBytes) {
      subtract_run<4 * kRunBytes / kQuarterBytes>(held, reinterpret_cast<const double*>(a + at) + own_rows(),
                                                  reinterpret_cast<const double*>(b + at), columns);
    }
  }

 private:
  static __device__ __forceinline__ int own_rows() {
    return threadIdx.x / kWarpSize * Held::kPackedRows * kFragmentElements;
  }

  template <int kRun>
  static __device__ __forceinline__ void subtract_run(Held& held, const double* left, const double* right,
                                                      int columns) {
    constexpr int kUnit = kIsComplex<T> ? 4 : 2;  // Sums between two looks at `columns`.
    MmaOperand<double> top[kRun], bottom[kRun];
#pragma unroll
    for (int k = 0; k < kRun; ++k, left += kColumnElements) {
      top[k] = MmaOperand<double>(load_left_fragment(left));
      if constexpr (kIsComplex<T>) {
        bottom[k] = MmaOperand<double>(times_minus_i(load_left_fragment(left)));
      } else {
        bottom[k] = MmaOperand<double>(load_left_fragment(left + kFragmentElements));
      }
    }
#pragma unroll
    for (int j = 0; j < Held::kSums; ++j) {
      if (j > 0 && j % kUnit == 0 && j * kFragmentEdge >= columns) break;
      Stack<double> sums{};
#pragma unroll
      for (int k = 0; k < kRun; ++k) {
        multiply_add(sums.top, sums.bottom, top[k], bottom[k],
                     MmaOperand<double>(load_fragment(right + k * kColumnElements + j * kFragmentElements)));
      }
      held.subtract(j, sums);
    }
  }
};

/// Single precision, as FP16 halves. A quarter has its rows in HalfLayout::swizzled, each with its high
/// halves and then its low ones. A sum may take its terms in any order, so a lane's eight in a row make one
/// piece.
template <class T>
struct HalvesPacking {
  using Held = HeldTile<T>;
  static constexpr int kQuarterBytes = kTileOrder<T> * kSwizzledRowBytes;
  static constexpr int kHi = 0, kLo = 4;  ///< Their first pieces of 16 bytes in a row.

  static __device__ __forceinline__ void pack_quarter(const Quarter<T>& fragments, char* to) {
#pragma unroll
    for (int row = 0; row < Held::kPackedRows; ++row) {
      Pack<uint32_t, 4> hi, lo;
#pragma unroll
      for (int k = 0; k < 4; ++k) split_into_halves(Held::terms(fragments, row, k).at, hi.at[k], lo.at[k]);
      const auto place = [&](int first) {
        return reinterpret_cast<uint32_t*>(to + own_rows() +
                                           offset_of(row, fragment_row(), first + lane_index() % 4));
      };
      store_pack(place(kHi), hi);
      store_pack(place(kLo), lo);
    }
  }

 protected:
  /// Of a piece, in a row of a fragment row.
  static __device__ __forceinline__ int offset_of(int fragments, int row, int piece) {
    return (fragments * kFragmentEdge + row) * kSwizzledRowBytes + (piece ^ row) * kHalfRowBytes;
  }

  static __device__ __forceinline__ int own_rows() {
    return threadIdx.x / kWarpSize * kSquareOrder<T> * kSwizzledRowBytes;
  }

  /// The warp's left operand for two pieces. It is loaded in the order of the product's registers, or else
  /// the compiler would move it there for each product.
  static __device__ __forceinline__ void load_left(uint32_t (&left)[4], const char* quarter, int first) {
    const int lower = kIsComplex<T> ? 0 : lane_index() / 8 % 2;
    ldmatrix(left, quarter + own_rows() + offset_of(lower, lane_index() % 8, first + lane_index() / 16));
    if constexpr (kIsComplex<T>) left[1] = times_minus_i(left[1]), left[3] = times_minus_i(left[3]);
  }
};

/// On the FP16 instructions of single warps.
template <class T>
struct HalvesUpdate : HalvesPacking<T> {
  using Base = HalvesPacking<T>;
  using Held = HeldTile<T>;
  static constexpr int kRowsTogether = kSquareOrder<T>;

  template <int kBytes, class Meanwhile>
  static __device__ __forceinline__ void subtract(Held& held, const char* a, const char* b, int columns,
                                                  Meanwhile meanwhile) {
    meanwhile();
#pragma unroll 1
    for (int at = 0; at < kBytes; at += Base::kQuarterBytes) subtract_run(held, a + at, b + at, columns);
  }

 private:
  static __device__ __forceinline__ void subtract_run(Held& held, const char* a, const char* b, int columns) {
    constexpr int kHigh = 0, kLow = 1;
    uint32_t left[2][2][4];
#pragma unroll
    for (int i = 0; i < 4; ++i) Base::load_left(left[i / 2][i % 2], a, 2 * i);
#pragma unroll
    for (int j = 0; j < Held::kSums; ++j) {
      if (2 * j == Held::kSums && columns <= kTileOrder<T> / 2) break;
      uint32_t right[2][4];
#pragma unroll
      for (int i = 0; i < 2; ++i)
        ldmatrix(right[i], b + Base::offset_of(j, lane_index() % 8, i * Base::kLo + lane_index() / 8));
      float sums[4] = {};
      const auto multiply = [&](int of_left, int of_right) {
#pragma unroll
        for (int k = 0; k < 2; ++k)
          mma_f16(sums, left[of_left][k], {right[of_right][2 * k], right[of_right][2 * k + 1]});
      };
      multiply(kLow, kHigh);
      multiply(kHigh, kLow);
      multiply(kHigh, kHigh);
      held.subtract(j, {{{sums[0], sums[1]}}, {{sums[2], sums[3]}}});
    }
  }
};

/// On Hopper's warpgroup instructions, 64 sums wide so as to take few registers.
template <class T>
struct WarpgroupUpdate : HalvesPacking<T> {
  using Base = HalvesPacking<T>;
  using Held = HeldTile<T>;
  using Base::kHi;
  using Base::kLo;
  using Base::kQuarterBytes;
  static constexpr int kRowsTogether = kWarpgroupWarps * kSquareOrder<T>;

  template <int kBytes, class Meanwhile>
  static __device__ __forceinline__ void subtract(Held& held, const char* a, const char* b, int columns,
                                                  Meanwhile meanwhile) {
    if constexpr (kIsComplex<T>) {
      subtract_complex<kBytes / kQuarterBytes>(held, a, b, meanwhile);
    } else {
      static_assert(kBytes == kQuarterBytes);
      subtract_real(held, a, b, columns, meanwhile);
    }
  }

 private:
  static constexpr int kWidth = 64 / kFragmentEdge;

  static __device__ __forceinline__ void finish(Held& held, int first, float (&sums)[4 * kWidth]) {
    wgmma_wait(sums);
#pragma unroll
    for (int j = 0; j < kWidth; ++j)
      held.subtract(first + j, {{{sums[4 * j], sums[4 * j + 1]}}, {{sums[4 * j + 2], sums[4 * j + 3]}}});
  }

  template <class Meanwhile>
  static __device__ __forceinline__ void subtract_real(Held& held, const char* a, const char* b, int columns,
                                                       Meanwhile meanwhile) {
    const uint64_t left =
        swizzled_descriptor(a + warp_index() / kWarpgroupWarps * kRowsTogether * kSwizzledRowBytes);
#pragma unroll
    for (int first = 0; first < Held::kSums; first += kWidth) {
      if (first * kFragmentEdge >= columns) break;
      const uint64_t right = swizzled_descriptor(b + first * kFragmentEdge * kSwizzledRowBytes);
      float sums[4 * kWidth];
      const auto multiply = [&](int of_left, int of_right, bool accumulate) {
        wgmma_half(sums, left + of_left, right + of_right, accumulate);
        wgmma_half(sums, left + of_left + 2, right + of_right + 2, true);
      };
      wgmma_fence();
      multiply(kLo, kHi, false);
      multiply(kHi, kLo, true);
      multiply(kHi, kHi, true);
      wgmma_commit();
      if (first == 0) meanwhile();
      finish(held, first, sums);
    }
  }

  /// The left operand goes through registers, where it gets its lower rows. The small products come first, so
  /// that few sums are truncated at full size.
  template <int kQuarters, class Meanwhile>
  static __device__ __forceinline__ void subtract_complex(Held& held, const char* a, const char* b,
                                                          Meanwhile meanwhile) {
    uint32_t left[2][2 * kQuarters][4];  // [hi or lo][16 terms]
#pragma unroll
    for (int i = 0; i < 4 * kQuarters; ++i)
      Base::load_left(left[i / 2 % 2][i / 4 * 2 + i % 2], a + i / 4 * kQuarterBytes, i % 4 * 2);
    const uint64_t right = swizzled_descriptor(b);
    float sums[4 * kWidth];
    const auto multiply = [&](int of_left, int of_right, bool accumulate) {
#pragma unroll
      for (int k = 0; k < 2 * kQuarters; ++k) {
        narrow_wgmma<1>(sums, left[of_left / kLo][k],
                        right + k / 2 * (kQuarterBytes / 16) + of_right + k % 2 * 2, accumulate || k > 0);
      }
    };
    wgmma_fence();
    multiply(kLo, kHi, false);
    multiply(kHi, kLo, true);
    multiply(kHi, kHi, true);
    wgmma_commit();
    meanwhile();
    finish(held, 0, sums);
  }
};

}  // namespace bd::cuda
