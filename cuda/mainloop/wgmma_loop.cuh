// A product's loop on Hopper's warpgroup instructions, in single precision. A step is one k-tile.
//
// mma/split_k_tile.cuh has the packed form and the arithmetic, and product.cuh the interface. With a packed
// left operand the caller scales its entries to below 2^15. Otherwise they must be below 8, and are lifted to
// the top of FP16's range here.
//
// When the left operand is made in registers, the two warpgroups take turns to start their products, by named
// barriers 1 and 2, so that one prepares its operand while the other multiplies. With 64 rows or fewer the
// first works alone, and the block need not have a second.
#pragma once

#include "mainloop/streams.hpp"
#include "mma/packed_operand.hpp"
#include "mma/split_k_tile.cuh"
#include "ptx/named_barrier.cuh"
#include "warp/uniform.cuh"

namespace bd::cuda {

template <Left kLeft, bool kHighOnly, class Feed>
class WgmmaLoop {
  using KTileHalves = RegisterHalves<kKTileFragments>;
  static constexpr int kKTileTerms = kKTileFragments * kFragmentEdge;
  static constexpr int kWarpgroupRows = kWarpgroupWarps * kSquareEdge;
  using Shared = SharedHalves<kLeft == Left::packed ? HalfLayout::swizzled : HalfLayout::fragments>;
  static_assert(2 * kHalfPartBytes == PackedOperand<float>::kStepElements * sizeof(float));

 public:
  using Element = float;
  using Wide = WgmmaLoop;
  static constexpr bool kCompiled = Feed::kCompiled;
  static constexpr int kWarps = kTileWarps;
  static constexpr int kFewestWarps = kWarpgroupWarps;
  static constexpr int kSharedBytes = Feed::kSharedBytes;
  static constexpr bool kLendsStages = false;
  static constexpr int kReusableBytes = Feed::kRingBytes;
  static constexpr int kHeldBytes = 0;
  static constexpr int kRoomForTiles = 2;
  static constexpr int kOperandBytes = kKTilesPerTile * Feed::kStepBytes;

  struct Held {
    KTileHalves k_tiles[kKTilesPerTile];
  };

  __device__ explicit WgmmaLoop(char* shared) : feed_(shared, kTileWarps) {}

  __device__ WgmmaLoop(char* shared, const float* stream, int64_t elements, int rows)
      : takes_turns_(rows > kWarpgroupRows), feed_(shared, takes_turns_ ? kTileWarps : kWarpgroupWarps) {
    open(stream, elements);
    __syncthreads();
  }

  __device__ __forceinline__ void restart(const float* stream, int64_t elements) {
    feed_.close();
    open(stream, elements);
  }

  [[nodiscard]] __device__ bool needed() const { return takes_turns_ || warpgroup_ == 0; }
  static __device__ __forceinline__ void finish_packing() { Feed::finish_packing(); }

  /// Both operands are packed in this way, and a sum may take its terms in any order. So the eight that a
  /// thread holds of a row become one piece of it, which is a single store.
  static __device__ __forceinline__ void pack_quarter(const Quarter<float>& fragments, int quarter,
                                                      char* to) {
    to += quarter / 2 * Feed::kStepBytes +
          ((quarter % 2 * 4 + lane_index() % 4) ^ fragment_row()) * kHalfRowBytes;
#pragma unroll
    for (int h = 0; h < 2; ++h) {
      Pack<uint32_t, 4> hi, lo;
#pragma unroll
      for (int i = 0; i < 4; ++i) split_into_halves(fragments[h][i].at, hi.at[i], lo.at[i]);
      char* const place = to + tile_row(h) * kSwizzledRowBytes;
      store_pack(reinterpret_cast<uint32_t*>(place), hi);
      if (!kHighOnly) store_pack(reinterpret_cast<uint32_t*>(place + kHalfPartBytes), lo);
    }
  }

  static __device__ __forceinline__ void pack(float* to, const PackedOperand<float>& /*operand*/, int row,
                                              int column, const Fragment<float>& fragment) {
    char* const k_tile = reinterpret_cast<char*>(to) + column / kKTileFragments * Feed::kStepBytes;
    pack_lifted(k_tile + column % kKTileFragments * kHalfColumnBytes, row, kHalfPartBytes, fragment);
  }

  template <class Published, class Load>
  __device__ __forceinline__ void subtract(Tile<float>& tile, const char* a, const char* b, int k_tiles,
                                           int /*rows*/, Published published, Load load) {
    feed_.open({a, b, k_tiles}, published);
    load();
    if (k_tiles == 0) return;
    warpgroup_ = warp_index() / kWarpgroupWarps;  // Afresh, so that it holds no register between calls.
    const bool half_the_columns = uniform(a == b) && warpgroup_ == 0;
    half_the_columns ? multiply_packed<32>(tile, k_tiles, published)
                     : multiply_packed<64>(tile, k_tiles, published);
    feed_.close();
  }

  template <Sums, class Fetch, class Make>
  __device__ __forceinline__ void add(Tile<float>& tile, const PackedOperand<float>& operand, Fetch fetch,
                                      Make make) {
    const int columns = operand.depth() / kFragmentEdge;
    Stack<float> ahead[kKTileFragments];
    const auto prepare = [&](int first) {
#pragma unroll
      for (int k = 0; k < kKTileFragments; ++k) ahead[k] = make(fetch(first + k), first + k);
    };
    prepare(0);
#pragma unroll 1
    for (int next = kKTileFragments; next <= columns; next += kKTileFragments) {
      const KTileHalves halves = KTileHalves::of([&](int k) { return ahead[k]; });
      if (next < columns) prepare(next);
      multiply(tile, halves);
    }
  }

  static __device__ __forceinline__ Held hold(const Tile<float>& tile) {
    return {{KTileHalves::of([&](int k) { return stack_of(tile, k); }),
             KTileHalves::of([&](int k) { return stack_of(tile, kKTileFragments + k); })}};
  }

  __device__ __forceinline__ void add(Tile<float>& tile, const PackedOperand<float>& operand,
                                      const Held& held) {
    multiply(tile, held.k_tiles[0]);
    if (operand.terms > kKTileTerms) multiply(tile, held.k_tiles[1]);
  }

  __device__ __forceinline__ void add_square(Tile<float>& tile, const PackedOperand<float>& operand) {
    multiply_packed<64>(tile, ceil_div(operand.terms, kKTileTerms), Complete{});
  }

 private:
  __device__ __forceinline__ void open(const float* stream, uint64_t elements) {
    const char* const bytes = reinterpret_cast<const char*>(stream);
    feed_.open({bytes, bytes, static_cast<int>(elements / PackedOperand<float>::kStepElements)}, Complete{});
    if (takes_turns_ && warpgroup_ == 1 && elements > 0) yield_turn();
  }

  /// One step, with the left operand in registers.
  __device__ __forceinline__ void multiply(Tile<float>& tile, const KTileHalves& left) {
    float sums[64];
    start_step(sums, left, feed_.next(Complete{}), false);
    feed_.refill(Complete{});
    finish_step(tile, sums);
  }

  /// Steps with the left operand in shared memory, for the tile's first 2 kSums columns. High halves alone
  /// gain nothing from short sums, so their steps overlap.
  template <int kSums, class Published>
  __device__ __forceinline__ void multiply_packed(Tile<float>& tile, int steps, Published published) {
    float sums[kSums] = {};
#pragma unroll 1
    for (int step = 0; step < steps; ++step) {
      const Stage stage = feed_.next(published);
      start_step(sums, Shared(stage.a, warpgroup_ * kWarpgroupRows), stage, kHighOnly && step > 0);
      if constexpr (kHighOnly) {
        wgmma_wait<1>();
        if (step > 0) feed_.release(1);
      }
      feed_.refill(published);
      if constexpr (!kHighOnly) finish_step(tile, sums);
    }
    if constexpr (kHighOnly) finish_step(tile, sums);
  }

  template <int kSums, class Halves>
  __device__ __forceinline__ void start_step(float (&sums)[kSums], const Halves& left, const Stage& stage,
                                             bool accumulate) const {
    if (takes_turns_) await_turn();
    start_k_tile<kHighOnly>(sums, left, Shared(stage.b), accumulate);
    if (takes_turns_ && feed_.remaining() >= warpgroup_) yield_turn();
  }

  template <int kSums>
  __device__ __forceinline__ void finish_step(Tile<float>& tile, float (&sums)[kSums]) const {
    constexpr float kWeight = kLeft == Left::packed ? -1 : 1 / (kLift * kLift);
    wgmma_wait(sums);
    feed_.release();
#pragma unroll
    for (int i = 0; i < kSums; ++i) tile.fragments[i / 2 % 2][i / 4].at[i % 2] += sums[i] * kWeight;
  }

  __device__ __forceinline__ void await_turn() const { bar_sync(1 + warpgroup_, kTileWarps); }
  __device__ __forceinline__ void yield_turn() const { bar_arrive(2 - warpgroup_, kTileWarps); }

  int warpgroup_ = warp_index() / kWarpgroupWarps;
  bool takes_turns_ = false;
  Feed feed_;
};

}  // namespace bd::cuda
