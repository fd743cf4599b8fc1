// The single-precision tile product on Hopper's FP16 tensor cores. See tile.cuh for what a product offers.
//
// Operands must be scaled below 2^15. Each is split as hi + lo in FP16, and lo hi + hi lo + hi hi is formed,
// small terms first. The tensor cores truncate their sums, so every 64 terms these move to the tile by
// ordinary rounded additions; that makes the product as accurate as FP32. With kOnePass only hi is kept.
//
// A packed tile is made of slabs of 128 rows by 64 columns, already in the swizzled order that wgmma reads:
// hi, lo, hi, lo, or with kOnePass hi, hi. A step takes two slabs of each operand, by one bulk copy each.
// Thread 0 keeps a ring of three steps filled. A stage's `full` barrier counts its bytes, and its `empty`
// barrier the warps that are done with it; both go through one phase per step, across calls.
#pragma once

#include "device/hopper.cuh"
#include "gemm/tile.cuh"

namespace bd::cuda {

template <bool kOnePassProducts>
class SplitHalfProduct {
  static constexpr int kSlabColumns = 64;
  static constexpr int kRowBytes = 2 * kSlabColumns;
  static constexpr int kSlabBytes = kTileEdge * kRowBytes;
  static constexpr int kStepBytes = 2 * kSlabBytes;
  static constexpr int kStages = 3;

 public:
  using Element = float;
  static constexpr bool kCompiled = BD_HOPPER_CODE;
  static constexpr bool kOnePass = kOnePassProducts;
  static constexpr int kOperandBytes = (kOnePass ? 1 : 2) * kStepBytes;
  static constexpr int kStageBytes = kStages * 2 * kStepBytes;
  static constexpr int kSharedBytes = kStageBytes + 2 * kStages * sizeof(PhaseBarrier);

  /// `shared` is aligned to 1024 bytes.
  __device__ explicit SplitHalfProduct(char* shared) : shared_(shared) {
    if (threadIdx.x < kStages) {
      full(threadIdx.x).init(1);
      empty(threadIdx.x).init(kTileWarps);
    }
  }

  /// The sum may take a slab's columns in any order, so each thread packs those that it holds side by side.
  static __device__ __forceinline__ void pack_quarter(const Quarter<float>& blocks, int quarter, char* to) {
    const int piece = (quarter % 2 * 4 + lane_index() % 4) ^ fragment_row();
#pragma unroll
    for (int h = 0; h < 2; ++h) {
      Pack<uint32_t, 4> hi, lo;
#pragma unroll
      for (int i = 0; i < 4; ++i) split_into_halves(blocks[h][i].at, hi.at[i], lo.at[i]);
      char* const place = to + quarter / 2 * (kOperandBytes / 2) + tile_row(h) * kRowBytes + 16 * piece;
      store_pack(reinterpret_cast<uint32_t*>(place), hi);
      if (!kOnePass) store_pack(reinterpret_cast<uint32_t*>(place + kSlabBytes), lo);
    }
  }

  static __device__ __forceinline__ void pack(const Tile<float>& tile, char* to) {
    pack_quarters<SplitHalfProduct>(tile, to);
  }

  __device__ __forceinline__ void subtract(Tile<float>& tile, const char* a, const char* b, int count) {
    const int steps = count * (kOperandBytes / kStepBytes);
    const auto fetch = [&](int s) {
      const unsigned step = step_ + s;
      full(step).arrive_expecting(2 * kStepBytes);
      copy_bulk(stage(step), a + int64_t{s} * kStepBytes, kStepBytes, full(step));
      copy_bulk(stage(step) + kStepBytes, b + int64_t{s} * kStepBytes, kStepBytes, full(step));
    };
    if (threadIdx.x == 0) {
      fence_async_proxy();
      for (int s = 0; s < min(steps, kStages); ++s) fetch(s);
    }
    __syncwarp();
    const int my_rows = warp_index() / 4 * (kSlabBytes / 2);
    float sums[64] = {};
#pragma unroll 1
    for (int s = 0; s < steps; ++s) {
      const unsigned step = step_ + s;
      full(step).wait(step / kStages);
      start_step(sums, swizzled_operand(stage(step) + my_rows), swizzled_operand(stage(step) + kStepBytes));
      if (threadIdx.x == 0 && s > 0 && s + kStages - 1 < steps) {
        empty(step - 1).wait((step - 1) / kStages);
        fetch(s + kStages - 1);
      }
      __syncwarp();
      wgmma_wait(sums);
      if (lane_index() == 0) empty(step).arrive();
#pragma unroll
      for (int i = 0; i < 64; ++i) tile.blocks[i / 2 % 2][i / 4].at[i % 2] -= sums[i];
    }
    step_ = (step_ + steps) % (2 * kStages);
  }

 private:
  static __device__ __forceinline__ void start_step(float (&sums)[64], uint64_t a, uint64_t b) {
    constexpr int kSecond = kSlabBytes / 16;
    const auto multiply_slabs = [&](uint64_t left, uint64_t right, bool first) {
#pragma unroll
      for (int k = 0; k < kRowBytes / 16; k += 2) wgmma_half(sums, left + k, right + k, !first || k > 0);
    };
    wgmma_begin();
    if constexpr (kOnePass) {
      multiply_slabs(a + kSecond, b + kSecond, true);
    } else {
      multiply_slabs(a + kSecond, b, true);
      multiply_slabs(a, b + kSecond, false);
    }
    multiply_slabs(a, b, false);
    wgmma_commit();
  }

  __device__ char* stage(unsigned step) const { return shared_ + step % kStages * (2 * kStepBytes); }
  __device__ PhaseBarrier* barriers() const { return reinterpret_cast<PhaseBarrier*>(shared_ + kStageBytes); }
  __device__ PhaseBarrier& full(unsigned step) const { return barriers()[step % kStages]; }
  __device__ PhaseBarrier& empty(unsigned step) const { return barriers()[kStages + step % kStages]; }

  char* shared_;
  unsigned step_ = 0;
};

}  // namespace bd::cuda
