// How a block of the tile kernel gets its jobs: it draws a ticket from a counter, and copies the job that the
// ticket names in the list of tile_list.cu.
//
// One mbarrier separates tasks. It counts all threads, and the copy of the next job.
#pragma once

#include "cholesky/tile_layout.hpp"
#include "mma/tile.cuh"
#include "ptx/flags.cuh"
#include "ptx/mbarrier.cuh"
#include "ptx/prefetch.cuh"

namespace bd::cuda {

/// A pointer that was read from shared memory would otherwise get slower, generic accesses.
template <class T, class Void>
__device__ __forceinline__ T* in_global(Void* pointer) {
  __builtin_assume(__isGlobal(pointer));
  return static_cast<T*>(pointer);
}

/// With kLooksAhead it also learns of the task that some block will start when this one ends.
template <bool kLooksAhead>
class TileTickets {
  static constexpr int kWarp = 1;  ///< Drawing stalls a warp, and warp 0 feeds the product.

 public:
  struct Shared {
    TileJob jobs[2];  ///< The current one and the next, in turn.
    TilePlace ahead[2];
    Mbarrier task_done;
  };

  /// A barrier of the block must follow.
  __device__ TileTickets(const TaskList& list, Shared& shared) : list_(list), shared_(shared) {
    if (threadIdx.x == 0) shared.task_done.init(kTileThreads + kWarpSize);
  }

  /// These two are called shortly before a task ends, so that the next job is there in time but is not kept
  /// from another block for long.
  [[nodiscard]] __device__ __forceinline__ int draw() const {
    return threadIdx.x == kWarp * kWarpSize ? atomic_increment(list_.ticket) : 0;
  }

  __device__ __forceinline__ void fetch(int ticket) const {
    if (warp_index() != kWarp) return;
    const auto copy = [&](auto* to, int number) {
      const char* const job = reinterpret_cast<const char*>(list_.jobs + min(number, list_.count));
      const unsigned offset = 16 * lane_index();
      if (offset < sizeof(*to)) cp_async_16(reinterpret_cast<char*>(to) + offset, job + offset);
    };
    ticket = from_lane(ticket, 0);
    copy(shared_.jobs + turn_, ticket);
    if (kLooksAhead) copy(shared_.ahead + turn_, min(ticket, list_.count) + static_cast<int>(gridDim.x));
    shared_.task_done.arrive_after_copies();
  }

  /// Waits until the whole block has ended its task.
  __device__ __forceinline__ const TileJob& next() {
    shared_.task_done.arrive();
    shared_.task_done.wait(turn_);
    turn_ ^= 1;
    return shared_.jobs[turn_ ^ 1];
  }

  /// Starts moving the tile of the task ahead into L2. A block has too little L1 to keep all the loads of a
  /// tile in flight, so it would wait for memory several times.
  template <class T>
  __device__ __forceinline__ void prefetch_ahead() const {
    const TilePlace& place = shared_.ahead[turn_ ^ 1];
    if (!kLooksAhead || place.kind >= TaskKind::skip) return;
    constexpr int kLine = 128 / sizeof(T), kAlong = kTileOrder<T> / kLine, kAtOnce = kTileThreads / kAlong;
    // As the matrix is stored: `along` is contiguous.
    const int along = threadIdx.x % kAlong * kLine, across = threadIdx.x / kAlong;
    const int rows = place.end_row - place.first_row, columns = place.strips * kSquareOrder<T>;
    const bool upper = place.upper, diagonal = place.first_row == place.first_column;
    if (along >= (upper && !diagonal ? columns : rows)) return;
    const int first = diagonal && upper ? along : 0;
    const int end = upper ? rows : diagonal ? min(rows, along + kLine) : columns;
    const T* const line =
        pitched(in_global<const T>(place.matrix) + (upper ? place.first_column : place.first_row) + along,
                place.ld, (upper ? place.first_row : place.first_column) + across);
#pragma unroll
    for (int k = 0; k < kTileOrder<T>; k += kAtOnce) {
      if (across + k >= first && across + k < end) prefetch_line(pitched(line, place.ld, k));
    }
  }

 private:
  const TaskList& list_;
  Shared& shared_;
  unsigned turn_ = 0;  ///< The place of the next job, and the parity of the barrier that brings it.
};

}  // namespace bd::cuda
