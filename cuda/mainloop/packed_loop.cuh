// A product's loop with both operands packed, for any update (mma/tile_update.cuh) and any feed
// (streams.hpp). product.cuh has the interface.
#pragma once

#include "mainloop/streams.hpp"
#include "mma/tile_update.cuh"
#include "warp/uniform.cuh"

namespace bd::cuda {

template <class Update, class Feed>
class PackedLoop {
  using Held = typename Update::Held;
  using T = typename Held::Element;

 public:
  static constexpr bool kCompiled = Feed::kCompiled;
  static constexpr int kSharedBytes = Feed::kSharedBytes;
  static constexpr bool kLendsStages = true;
  static constexpr int kReusableBytes = Feed::kRingBytes;
  static constexpr int kOperandBytes = 4 * Update::kQuarterBytes;

  __device__ explicit PackedLoop(char* shared) : feed_(shared, kTileWarps) {}

  static __device__ __forceinline__ void pack_quarter(const Quarter<T>& fragments, int quarter, char* to) {
    Update::pack_quarter(fragments, to + quarter * Update::kQuarterBytes);
  }

  template <class Published, class Load>
  __device__ __forceinline__ void subtract(Tile<T>& tile, const char* a, const char* b, int k_tiles, int rows,
                                           Published published, Load load) {
    constexpr int kStepsPerKTile = kOperandBytes / kKTilesPerTile / Feed::kStepBytes;
    constexpr int kFewSteps = 8;  // So many roundings of the diagonal do no harm.
    const auto published_steps = [&] { return published() * kStepsPerKTile; };
    const auto refill = [&] {
      feed_.refill(published_steps);
    };  // Only warp 0 has anything to do, and it has rows.
    load();
    if (k_tiles == 0) return;
    const int steps = k_tiles * kStepsPerKTile, top = warp_index() * kSquareOrder<T> & -Update::kRowsTogether;
    const bool diagonal_tile = uniform(a == b);
    const int columns = top >= rows ? 0 : diagonal_tile ? top + Update::kRowsTogether : kTileOrder<T>;
    feed_.reclaim();  // After the loads, since its fence waits for this warp's earlier stores.
    feed_.open({a, b, steps}, published_steps);
    Held held(tile);
    const bool compensated = diagonal_tile && steps > kFewSteps;
    DiagonalSums<Held> diagonal;
#pragma unroll 1
    for (int left = steps; left > 0;) {
      if (compensated) diagonal.take_from(held);
#pragma unroll 1
      do {
        const Stage stage = feed_.next(published_steps);
        if (columns > 0) Update::template subtract<Feed::kStepBytes>(held, stage.a, stage.b, columns, refill);
        feed_.release();
      } while (--left % kFewSteps != 0);
    }
    feed_.close();
    if (compensated) diagonal.return_to(held);
  }

 private:
  Feed feed_;
};

}  // namespace bd::cuda
