// The single-precision row product on Hopper's FP16 tensor cores. See row_product.cuh for what it offers.
//
// Entries must be below 8 in magnitude. Each is moved to the top of FP16's range and split as hi + lo, and
// every 64 terms the sums of lo hi + hi lo + hi hi move to the tile by ordinary rounded additions.
//
// A step takes 64 columns of the stream, the blocks of hi and then those of lo, by one bulk copy into a ring.
// A stage's barrier counts its bytes, and its counter the warps that are done with it; the last of those
// refills it. The warpgroups take turns to start their products, so one prepares its operand while the other
// multiplies.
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
  static constexpr int kStages = 3;

  /// A warp's rows of one step's left operand.
  struct Halves {
    uint32_t hi[kStepColumns / 2][4], lo[kStepColumns / 2][4];
  };

 public:
  using Element = float;
  static constexpr bool kCompiled = BD_HOPPER_CODE;
  static constexpr int kReusableBytes = kStages * kStepBytes;
  static constexpr int kSharedBytes = kReusableBytes + 128;
  static constexpr int kRoomForTiles = 2;

  struct Held {
    Halves steps[kTileBlocks / kStepColumns];
  };

  __device__ HalfRowProduct(char* shared, const float* stream, int tiles)
      : shared_(shared),
        stream_(reinterpret_cast<const char*>(stream)),
        steps_(tiles * (kTileBlocks / kStepColumns)),
        group_(warp_index() / 4) {
    if (threadIdx.x == 0) {
      for (int s = 0; s < kStages; ++s) {
        full(s).init(1);
        done(s) = 0;
      }
      asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
      for (int s = 0; s < min(steps_, kStages); ++s) fetch(s);
    }
    __syncthreads();
    if (group_ == 1) pass_turn();
  }

  static __device__ __forceinline__ void pack(float* tile, int row, int column, const Block<float>& block) {
    char* const step = reinterpret_cast<char*>(tile) + column / kStepColumns * kStepBytes;
    uint32_t* const hi = reinterpret_cast<uint32_t*>(step + column % kStepColumns * kColumnBytes) +
                         row * kWarpSize + lane_index();
    split(block, hi[0], hi[kPartBytes / sizeof(uint32_t)]);
  }

  static __device__ __forceinline__ void finish_packing() { fence_async_proxy(); }

  template <class Left>
  __device__ __forceinline__ void add(Tile<float>& tile, const Extent& extent, Left left) {
    const int count = extent.tiles();
    Stack<float> ahead[kStepColumns];
    const auto prepare = [&](int first) {
#pragma unroll
      for (int k = 0; k < kStepColumns; ++k) ahead[k] = left(first + k);
    };
    prepare(0);
#pragma unroll 1
    for (int next = kStepColumns; next <= count * kTileBlocks; next += kStepColumns) {
      float sums[64];
      const Halves halves = split(ahead);
      if (next < count * kTileBlocks) prepare(next);
      start_step(sums, halves);
      finish_step(sums, tile);
    }
  }

  static __device__ __forceinline__ Held hold(const Tile<float>& tile, float* /*spare*/) {
    Held held;
#pragma unroll
    for (int s = 0; s < kTileBlocks / kStepColumns; ++s) {
      Stack<float> stacks[kStepColumns];
#pragma unroll
      for (int k = 0; k < kStepColumns; ++k) stacks[k] = stack_of(tile, s * kStepColumns + k);
      held.steps[s] = split(stacks);
    }
    return held;
  }

  __device__ __forceinline__ void add(Tile<float>& tile, const Extent& /*extent*/, const Held& held) {
#pragma unroll
    for (const Halves& halves : held.steps) {
      float sums[64];
      start_step(sums, halves);
      finish_step(sums, tile);
    }
  }

 private:
  static __device__ __forceinline__ void split(const Block<float>& block, uint32_t& hi, uint32_t& lo) {
    const float first = block.at[0] * kLift, second = block.at[1] * kLift;
    const uint32_t halves = to_halves(first, second);
    const float2 rounded = from_halves(halves);
    hi = halves;
    lo = to_halves(first - rounded.x, second - rounded.y);
  }

  static __device__ __forceinline__ Halves split(const Stack<float> (&stacks)[kStepColumns]) {
    Halves halves;
#pragma unroll
    for (int k = 0; k < kStepColumns; ++k) {
      split(stacks[k].top, halves.hi[k / 2][k % 2 * 2], halves.lo[k / 2][k % 2 * 2]);
      split(stacks[k].bottom, halves.hi[k / 2][k % 2 * 2 + 1], halves.lo[k / 2][k % 2 * 2 + 1]);
    }
    return halves;
  }

  __device__ __forceinline__ void start_step(float (&sums)[64], const Halves& left) const {
    const uint64_t right = blocked_operand(stage(step_), kColumnBytes);
    const auto multiply = [&](const auto& a, uint64_t b, bool first) {
#pragma unroll
      for (int k = 0; k < kStepColumns / 2; ++k)
        wgmma_half(sums, a[k], b + k * (2 * kColumnBytes / 16), !first || k > 0);
    };
    full(step_).wait(step_ / kStages);
    await_turn();
    wgmma_begin();
    multiply(left.lo, right, true);
    multiply(left.hi, right + kPartBytes / 16, false);
    multiply(left.hi, right, false);
    wgmma_commit();
    if (step_ + group_ < steps_) pass_turn();
  }

  __device__ __forceinline__ void finish_step(float (&sums)[64], Tile<float>& tile) {
    wgmma_wait(sums);
    if (lane_index() == 0 && step_ + kStages < steps_ &&
        atomicAdd(&done(step_), 1) % kTileWarps == kTileWarps - 1) {
      fetch(step_ + kStages);
    }
    __syncwarp();
#pragma unroll
    for (int i = 0; i < 64; ++i) tile.blocks[i / 2 % 2][i / 4].at[i % 2] += sums[i] * (1 / (kLift * kLift));
    ++step_;
  }

  __device__ __forceinline__ void await_turn() const { meet(1 + group_, kTileWarps); }
  __device__ __forceinline__ void pass_turn() const { pass(2 - group_, kTileWarps); }

  __device__ __forceinline__ void fetch(int step) const {
    full(step).arrive_expecting(kStepBytes);
    copy_bulk(stage(step), stream_ + int64_t{step} * kStepBytes, kStepBytes, full(step));
  }

  __device__ char* stage(unsigned step) const { return shared_ + step % kStages * kStepBytes; }
  __device__ PhaseBarrier& full(unsigned step) const {
    return reinterpret_cast<PhaseBarrier*>(shared_ + kReusableBytes)[step % kStages];
  }
  __device__ unsigned& done(unsigned step) const {
    return reinterpret_cast<unsigned*>(&full(0) + kStages)[step % kStages];
  }

  char* shared_;
  const char* stream_;
  int steps_, group_, step_ = 0;
};

}  // namespace bd::cuda
