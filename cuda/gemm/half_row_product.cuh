// The single-precision row product on Hopper's FP16 tensor cores. See row_product.cuh for what it offers.
//
// Entries must be below 8 in magnitude. Each is moved to the top of FP16's range and split as hi + lo, and
// every 64 terms the sums of lo hi + hi lo + hi hi move to the tile by ordinary rounded additions.
//
// A step takes 64 columns of the stream, the blocks of hi and then those of lo, by one bulk copy into a ring.
// A stage's `full` barrier counts its bytes, and its `empty` barrier the warps that are done with it. Thread
// 0 refills a stage two steps after its use, so the two warpgroups may drift a step apart, and one prepares
// its operand while the other multiplies.
#pragma once

#include "device/wgmma_registers.cuh"
#include "gemm/row_product.cuh"

namespace bd::cuda {

class HalfRowProduct {
  static constexpr float kLift = 4096;
  static constexpr int kStepColumns = 8;
  static constexpr int kColumnBytes = kTileBlocks * kBlockElements * 2;
  static constexpr int kPartBytes = kStepColumns * kColumnBytes;
  static constexpr int kStepBytes = 2 * kPartBytes;
  static constexpr int kStages = 4;
  static constexpr int kLag = 2;

 public:
  using Element = float;
  static constexpr bool kCompiled = BD_HOPPER_CODE;
  static constexpr int kReusableBytes = kStages * kStepBytes;
  static constexpr int kSharedBytes = kReusableBytes + 128;
  static constexpr bool kLeavesRoomForTile = true;

  __device__ HalfRowProduct(char* shared, const float* stream, int tiles)
      : shared_(shared),
        stream_(reinterpret_cast<const char*>(stream)),
        steps_(tiles * (kTileBlocks / kStepColumns)) {
    if (threadIdx.x == 0) {
      for (int s = 0; s < kStages; ++s) {
        full(s).init(1);
        empty(s).init(kTileWarps);
      }
      fence_async_proxy();
      for (int s = 0; s < min(steps_, kStages); ++s) fetch(s);
    }
    __syncthreads();
  }

  static __device__ __forceinline__ void pack(float* tile, int row, int column, const Block<float>& block) {
    char* const step = reinterpret_cast<char*>(tile) + column / kStepColumns * kStepBytes;
    uint32_t* const hi = reinterpret_cast<uint32_t*>(step + column % kStepColumns * kColumnBytes) +
                         row * kWarpSize + lane_index();
    split(block, hi[0], hi[kPartBytes / sizeof(uint32_t)]);
  }

  static __device__ __forceinline__ void finish_packing() { fence_async_proxy(); }

  template <class Left>
  __device__ __forceinline__ void add(Tile<float>& tile, int count, Left left) {
    Stack<float> ahead[kStepColumns];
    const auto prepare = [&](int first) {
#pragma unroll
      for (int k = 0; k < kStepColumns; ++k) ahead[k] = left(first + k);
    };
    prepare(0);
#pragma unroll 1
    for (int next = kStepColumns; next <= count * kTileBlocks; next += kStepColumns, ++step_) {
      uint32_t hi[kStepColumns / 2][4], lo[kStepColumns / 2][4];
#pragma unroll
      for (int k = 0; k < kStepColumns; ++k) {
        split(ahead[k].top, hi[k / 2][k % 2 * 2], lo[k / 2][k % 2 * 2]);
        split(ahead[k].bottom, hi[k / 2][k % 2 * 2 + 1], lo[k / 2][k % 2 * 2 + 1]);
      }
      float sums[64];
      start_step(sums, hi, lo);
      if (next < count * kTileBlocks) prepare(next);
      refill();
      wgmma_wait(sums);
      if (lane_index() == 0) empty(step_).arrive();
#pragma unroll
      for (int i = 0; i < 64; ++i) tile.blocks[i / 2 % 2][i / 4].at[i % 2] += sums[i] * (1 / (kLift * kLift));
    }
  }

 private:
  using Halves = uint32_t[kStepColumns / 2][4];

  static __device__ __forceinline__ void split(const Block<float>& block, uint32_t& hi, uint32_t& lo) {
    const float first = block.at[0] * kLift, second = block.at[1] * kLift;
    const uint32_t halves = to_halves(first, second);
    const float2 rounded = from_halves(halves);
    hi = halves;
    lo = to_halves(first - rounded.x, second - rounded.y);
  }

  __device__ __forceinline__ void start_step(float (&sums)[64], const Halves& hi, const Halves& lo) const {
    const uint64_t right = blocked_operand(stage(step_), kColumnBytes);
    const auto multiply = [&](const Halves& a, uint64_t b, bool first) {
#pragma unroll
      for (int k = 0; k < kStepColumns / 2; ++k)
        wgmma_half(sums, a[k], b + k * (2 * kColumnBytes / 16), !first || k > 0);
    };
    full(step_).wait(step_ / kStages);
    wgmma_begin();
    multiply(lo, right, true);
    multiply(hi, right + kPartBytes / 16, false);
    multiply(hi, right, false);
    wgmma_commit();
  }

  __device__ __forceinline__ void fetch(int step) const {
    full(step).arrive_expecting(kStepBytes);
    copy_bulk(stage(step), stream_ + int64_t{step} * kStepBytes, kStepBytes, full(step));
  }

  __device__ __forceinline__ void refill() const {
    const int used = step_ - kLag;
    if (threadIdx.x == 0 && used >= 0 && used + kStages < steps_) {
      empty(used).wait(used / kStages);
      fetch(used + kStages);
    }
    __syncwarp();
  }

  __device__ char* stage(unsigned step) const { return shared_ + step % kStages * kStepBytes; }
  __device__ PhaseBarrier& full(unsigned step) const {
    return reinterpret_cast<PhaseBarrier*>(shared_ + kReusableBytes)[step % kStages];
  }
  __device__ PhaseBarrier& empty(unsigned step) const { return (&full(step))[kStages]; }

  char* shared_;
  const char* stream_;
  int steps_, step_ = 0;
};

template <class Product>
struct ProductTag {
  using Type = Product;
};

/// Calls `body` with the tag of the best row product for T.
template <class T, class Body>
void with_row_product(bool hopper, Body body) {
  if constexpr (sizeof(T) == sizeof(float)) {
    if (hopper) return body(ProductTag<HalfRowProduct>{});
  }
  body(ProductTag<FragmentRowProduct<T>>{});
}

}  // namespace bd::cuda
