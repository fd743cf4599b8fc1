// Carries a diagonal tile's panels (panels.hpp) from the block that is factoring it to the blocks that solve
// the tiles below, through global memory.
//
// In the sender and in a receiver alike, warp p moves panel p. The sender sets bit p of the tile's flags once
// that panel is in global memory. A receiver has an mbarrier for each panel, which counts its copies and goes
// through one phase for each tile, also if that is too narrow to have the panel.
#pragma once

#include "cholesky/panels.hpp"
#include "ptx/flags.cuh"
#include "ptx/mbarrier.cuh"

namespace bd::cuda {

template <class T>
struct PublishedPanels {
  T* panels;
  int* flags;
  int count;
};

template <class T>
class PanelFeed {
 public:
  /// A barrier of the block must follow.
  __device__ PanelFeed(T* shared, Mbarrier* landed) : shared_(shared), landed_(landed), warp_(warp_index()) {
    if (threadIdx.x < kTileStrips) landed[threadIdx.x].init(kWarpSize);
  }

  [[nodiscard]] __device__ T* shared() const { return shared_; }

  __device__ __forceinline__ void send(const PublishedPanels<T>& to) const {
    __syncwarp();
    for_my_panel([&](int i) { store_pack(to.panels + i, load_pack<kWidth>(shared_ + i)); });
    __syncwarp();
    if (lane_index() == 0) red_or_release(to.flags, 1 << warp_);
  }

  /// Starts the copy of this warp's panel, unless that is done already or the panel is not there yet.
  __device__ __forceinline__ bool try_fetch(const PublishedPanels<T>& from) {
    if (fetched_) return true;
    if (warp_ < from.count) {
      if (!__all_sync(kAllLanes, load_acquire(from.flags) >> warp_ & 1)) return false;
      for_my_panel([&](int i) { cp_async_16(shared_ + i, from.panels + i); });
    }
    landed_[warp_].arrive_after_copies();
    return fetched_ = true;
  }

  /// Every warp waits for every panel, in order. A warp starts to poll for its own panel one step before that
  /// is needed, so that the copy overlaps that step.
  __device__ __forceinline__ void wait_for(int panel, const PublishedPanels<T>& from) {
    if (!fetched_ && warp_ <= panel + 1) {
      while (!try_fetch(from)) {
      }
    }
    landed_[panel].wait(phase_);
  }

  /// The panels from `rest` on have not been waited for, since the tile is too narrow to have them.
  __device__ __forceinline__ void end_tile(int rest) {
#pragma unroll 1
    for (; rest < kTileStrips; ++rest) landed_[rest].wait(phase_);
    phase_ ^= 1;
    fetched_ = false;
  }

 private:
  static constexpr int kWidth = 16 / sizeof(T);

  template <class Move>
  __device__ __forceinline__ void for_my_panel(Move move) const {
    const int end = PanelLayout<T>::offset(warp_ + 1, kTileStrips);
#pragma unroll 2
    for (int i = PanelLayout<T>::offset(warp_, kTileStrips) + kWidth * lane_index(); i < end;
         i += kWidth * kWarpSize)
      move(i);
  }

  T* shared_;
  Mbarrier* landed_;
  int warp_;
  unsigned phase_ = 0;
  bool fetched_ = false;
};

}  // namespace bd::cuda
