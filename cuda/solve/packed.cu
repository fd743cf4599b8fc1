// Large solves and products on Hopper, from packed operands (k_tile.cuh).
//
// Persistent blocks take 128 x 128 tiles of `out` (jobs.hpp) from a ticket, in the order of tile_order.hpp.
// Eight consumer warps hold a strip of the tile each. The first warp of a third warpgroup, the producer,
// fills the pipeline and runs ahead into the next tile. A stage holds a k-tile of `right` and then one of
// `left`.
//
// A solve's last k-tiles are L's diagonal. With those come the right-hand sides in place of `left`, which two
// more warps copy entry by entry and count on a barrier of their own, `landed`. Each consumer solves its
// strip and packs the solution for the chain's later tiles. The last warp, the announcer, then raises the
// chain's counter of k-tiles, which spares the consumers the wait for their stores.
//
// The producer leaves each tile in `tiles` before it fills the tile's first stage, so the others may read it
// once that stage is full. With mixed sizes it leaves the job of the tile's matrix too. An empty stage
// announces the end.
#include <algorithm>

#include "mainloop/sm90_pipeline.cuh"
#include "ptx/named_barrier.cuh"

#include "ptx/registers.cuh"
#include "runtime/each_type.hpp"
#include "solve/kernels.hpp"
#include "solve/pack.cuh"
#include "solve/strip_steps.cuh"
#include "solve/tile_order.hpp"

namespace bd::cuda {
namespace {

constexpr int kStages = 3;
constexpr int kCopyWarps = 2;
constexpr int kAnnouncer = kTileStrips + 1 + kCopyWarps;
constexpr int kThreads = (kAnnouncer + 1) * kWarpSize;

// Named barriers. The last two have one for each stage, since a warp may be some stages ahead of another.
[[maybe_unused]] constexpr int kStageIsFree = 1, kHalfDone = 2, kSolutionPacked = kHalfDone + kStages;
constexpr int kSlotBytes = kStripsBytes + 1024;

using Pipeline = Sm90Pipeline<kStages, 2 * kSlotBytes>;

/// Follows the pipeline in shared memory.
struct Control {
  Mbarrier landed[kStages];
  OutputTile tiles[kStages + 1];  ///< Used in turn. A tile takes a stage at least, which bounds the lead.
  void* origins[kStages + 1];     ///< Of their views of `out`, whose pointers would come late from L2.
  /// For the stores of a product. A solve of mixed sizes keeps its tiles' jobs here.
  alignas(16) double staging[kTileStrips][kSquareElements];
};

static_assert(Pipeline::kSharedBytes % alignof(Control) == 0);

/// What both roles work out about a tile.
template <class Job>
struct TileSteps {
  using T = typename Job::Element;
  using R = Real<T>;

  int strips, squares;       ///< Its height and its width; no squares if there is nothing to do.
  int first, diagonal, end;  ///< The k-tiles, of which those from `diagonal` on are solved.

  __device__ __forceinline__ TileSteps(const Job& job, const OutputTile& tile) {
    const Overlap<T> overlap(job, tile.row * kTileEdge, kTileEdge, tile.column * kTileEdge, kTileEdge);
    strips = min(kTileStrips, ceil_div(job.out.rows - tile.row * kTileEdge, kSquareEdge));
    squares = overlap.squares;
    first = overlap.first_term / kKTileTerms<R>;
    end = ceil_div(overlap.end_term, kKTileTerms<R>);
    diagonal = Job::kSolves ? tile.column * (kTileEdge / kKTileTerms<R>) : end;
  }
};

/// The state that each warp keeps, whatever its role.
template <class Job, class Sizes>
struct Worker {
  using T = typename Job::Element;
  using R = Real<T>;

  const Job& all;
  const Sizes& sizes;
  const PackedLayout& layout;
  Pipeline pipeline;
  Control& control;
  bool eager;
  unsigned step = 0, solved_steps = 0;
  const Job* job = &all;  ///< Of the current tile.

  __device__ __forceinline__ Job* own_job(unsigned round) const {
    static_assert(sizeof(Job) * (kStages + 1) <= sizeof(Control::staging));
    return reinterpret_cast<Job*>(control.staging) + round % (kStages + 1);
  }

  /// Makes the tile of a round the current one.
  __device__ __forceinline__ OutputTile begin(unsigned round) {
    if constexpr (kMixed<Sizes>) job = own_job(round);
    return control.tiles[round % (kStages + 1)];
  }

  __device__ __forceinline__ void next_step() { step = step + 1 == Pipeline::kPeriod ? 0 : step + 1; }

  __device__ __forceinline__ T* origin(unsigned round) const {
    return static_cast<T*>(control.origins[round % (kStages + 1)]);
  }

  __device__ __forceinline__ int* counters(const OutputTile& tile) const {
    return layout.counters +
           (1 + tile.matrix * ceil_div(all.out.rows, kTileEdge) + tile.row) * PackedLayout::kLine;
  }

  __device__ __forceinline__ void produce(const TileOrder& order, int warp) {
    for (unsigned round = 0;; ++round) {
      if (warp == 0) {
        if (lane_index() == 0) draw_tile(order, round);
        __syncwarp();
      }
      if (Job::kSolves) bar_sync(kStageIsFree, 1 + kCopyWarps);
      const OutputTile tile = begin(round);
      if (tile.matrix < 0) break;
      const TileSteps<Job> steps(*job, tile);

      int known = Job::kSolves ? 0 : INT_MAX;
#pragma unroll 1
      for (int k = steps.first; k < steps.diagonal; ++k, next_step()) {
        if (warp == 0) fetch_product(tile, steps, k, known);
      }
      if constexpr (Job::kSolves) {
        const SquareWindow<T, Side::left> sides(job->left, origin(round), tile.row * kTileEdge);
#pragma unroll 1
        for (int k = steps.diagonal; k < steps.end; ++k, next_step())
          fetch_diagonal(tile, steps, k, warp, sides);
      }
    }
    if (warp == 0) pipeline.acquire(step, 0);
  }

  /// Leaves in `control` the next tile that has any work.
  __device__ __forceinline__ void draw_tile(const TileOrder& order, unsigned round) const {
    OutputTile tile;
    while ((tile = order.at(atomic_increment(layout.counters))).matrix >= 0) {
      const Job& own = job_for(all, sizes, tile.matrix);
      if (TileSteps<Job>(own, tile).squares == 0 || all.skip(tile.matrix)) continue;
      if constexpr (kMixed<Sizes>) *own_job(round) = own;
      if (Job::kSolves) control.origins[round % (kStages + 1)] = own.out[tile.matrix].origin;
      break;
    }
    control.tiles[round % (kStages + 1)] = tile;
  }

  /// `known` is how many k-tiles of `left` have been seen to be there.
  __device__ __forceinline__ void fetch_product(const OutputTile& tile, const TileSteps<Job>& steps, int k,
                                                int& known) const {
    constexpr int kRowBytes = (kStripsBytes + kScaleBytes<R>) / kTileStrips;
    const auto copy = [&](int slot, const char* k_tile, int strips) {
      if (!elect_one()) return;
      pipeline.copy(step, slot, k_tile, strips * kStripBytes);
      if (kScaleBytes < R >> 0)
        pipeline.copy(step, slot + kStripsBytes, k_tile + kStripsBytes,
                      strips * (kScaleBytes<R> / kTileStrips));
    };
    pipeline.acquire(step, (steps.squares + steps.strips) * kRowBytes);
    copy(0, layout.right.k_tile(tile.matrix, tile.column, k), steps.squares);
    if (Job::kSolves) fence_async_proxy_shared();  // The consumers may have solved in this place.
    if (known <= k) {
      const int* const counter = counters(tile);
      do known = __reduce_min_sync(kAllLanes, load_acquire(counter));
      while (known <= k);

      fence_async_proxy_global();
    }
    copy(kSlotBytes, layout.left.k_tile(tile.matrix, tile.row, k), steps.strips);
  }

  __device__ __forceinline__ void fetch_diagonal(const OutputTile& tile, const TileSteps<Job>& steps, int k,
                                                 int warp, const SquareWindow<T, Side::left>& sides) {
    constexpr int kSquares = kKTileSquares<R>;
    const int done = (k - steps.diagonal) * kSquares, bytes = (steps.squares - done) * kStripBytes;
    if (warp == 0) {
      constexpr int kStripScales = kScaleBytes<R> / kTileStrips,
                    kLowerScales = kStripsBytes + kBlockSquares<R> * kStripScales;
      const int scales = max(steps.squares - done - kBlockSquares<R>, 0) * kStripScales;
      const char* const k_tile = layout.right.k_tile(tile.matrix, tile.column, k);
      pipeline.acquire(step, bytes + scales);
      if (elect_one()) {
        pipeline.copy(step, done * kStripBytes, k_tile + done * kStripBytes, bytes);
        if (scales > 0) pipeline.copy(step, kLowerScales, k_tile + kLowerScales, scales);
      }
    }
    bar_sync(kStageIsFree, 1 + kCopyWarps);
    if (warp == 0) return;
    if (!job->identity) {
      R* const staged = reinterpret_cast<R*>(pipeline.stage(step) + kSlotBytes);
#pragma unroll 1
      for (int strip = warp - 1; strip < steps.strips; strip += kCopyWarps)
        sides.template fetch<kSquares>(staged + strip * kSquares * kSquareElements, strip, k * kSquares);
    }
    control.landed[solved_steps++ % kStages].arrive_after_copies();
  }

  __device__ __forceinline__ void consume(int strip) {
    for (unsigned round = 0;; ++round) {
      pipeline.wait(step);
      const OutputTile tile = begin(round);
      if (tile.matrix < 0) return;
      const TileSteps<Job> steps(*job, tile);
      Square<R> sums[kTileStrips] = {};
      typename SetAside<R, kTileStrips>::Memory memory;
      SetAside<R, kTileStrips> aside(memory);
#pragma unroll 1
      for (int k = steps.first; k < steps.diagonal; ++k, next_step()) {
        aside.template before_step<kKTileTerms<R>>(sums, k - steps.first);
        const char* const stage = pipeline.wait(step);
        KTile<R>::multiply(sums, strip, {stage + kSlotBytes, steps.strips}, {stage, steps.squares},
                           kHalfDone + step % kStages);
        pipeline.release(step);
      }
      aside.add_to(sums);
      if constexpr (Job::kSolves) {
        const SquareWindow<T, Side::left> out(job->out, origin(round),
                                              tile.row * kTileEdge + strip * kSquareEdge);
#pragma unroll 1
        for (int k = steps.diagonal; k < steps.end; ++k, next_step()) solve(sums, tile, steps, k, strip, out);
      } else {
        const int row = tile.row * kTileEdge + strip * kSquareEdge, column = tile.column * kTileEdge;
        store_strip(sums, *job, tile.matrix, row, tile.column * kTileStrips,
                    reinterpret_cast<R*>(control.staging[strip]),
                    Overlap<T>(*job, row, kSquareEdge, column, kTileEdge).squares);
      }
    }
  }

  __device__ __forceinline__ void solve(Square<R> (&sums)[kTileStrips], const OutputTile& tile,
                                        const TileSteps<Job>& steps, int k, int strip,
                                        const SquareWindow<T, Side::left>& out) {
    constexpr int kSquares = kKTileSquares<R>;
    char* const stage = pipeline.wait(step);
    control.landed[solved_steps % kStages].wait(solved_steps / kStages);
    ++solved_steps;
    const int done = (k - steps.diagonal) * kSquares;
    const bool has_lower_block = kBlockSquares<R> < kTileStrips && done + kBlockSquares<R> < steps.squares;
    const auto announce = [&] {
      if (is_announced(tile, steps, k)) bar_arrive(kSolutionPacked + step % kStages, kTileStrips + 1);
    };
    R* const own = reinterpret_cast<R*>(stage + kSlotBytes + strip * kStripBytes);
    typename KTile<R>::Strip packed{};
    if (strip < steps.strips) {
      substitute(sums, tile.row * kTileEdge + strip * kSquareEdge, k * kSquares, own,
                 reinterpret_cast<const R*>(stage + done * kStripBytes),
                 min(kBlockSquares<R>, steps.squares - done));
      if (!is_last(tile) || has_lower_block) {
        Square<R> solution[kSquares];
#pragma unroll
        for (int s = 0; s < kSquares; ++s) solution[s] = load_square(own + s * kSquareElements);
        packed = typename KTile<R>::Strip(solution);
      }
      if (!is_last(tile)) packed.store(layout.left.k_tile(tile.matrix, tile.row, k), strip);
      announce();
      out.template write<kSquares, true>(own, 0, k * kSquares);
    } else {
      announce();
    }
    if constexpr (kBlockSquares<R> < kTileStrips) {
      if (has_lower_block && strip - strip % KTile<R>::kGroupStrips < steps.strips) {
        // The sums that are left move to the front.
        Square<R> lower[kSquares];
#pragma unroll
        for (int q = 0; q < kSquares; ++q) lower[q] = sums[kSquares + q];
        KTile<R>::multiply_lower(lower, packed, own, {stage, steps.squares});
#pragma unroll
        for (int q = 0; q < kSquares; ++q) sums[q] = lower[q];
      }
    }
    pipeline.release(step);
  }

  /// Solves for a k-tile of the strip at `row`, whose first square is the `first` of its rows. The diagonal
  /// block has `order` squares left, from `corner` on.
  __device__ __forceinline__ void substitute(Square<R> (&sums)[kTileStrips], int row, int first, R* own,
                                             const R* corner, int order) const {
    constexpr int kPitch = kStripBytes / sizeof(R);
    Square<R> front[kBlockSquares<R>];
#pragma unroll
    for (int q = 0; q < kBlockSquares<R>; ++q) front[q] = sums[q];
#pragma unroll 1
    for (int s = 0; s < min(kKTileSquares<R>, order);
         ++s, own += kSquareElements, corner += kPitch + kSquareElements) {
      if ((first + s) * kSquareEdge < job->out.first_column(row) * kParts<T>) {
        store_square(own, Square<R>{});
      } else {
        solve_square(front, *job, row, first + s, own, corner, kPitch, order - s - 1);
      }
    }
#pragma unroll
    for (int q = 0; q < kBlockSquares<R>; ++q) sums[q] = front[q];
    __syncwarp();
  }

  __device__ __forceinline__ void announce() {
    for (unsigned round = 0;; ++round) {
      pipeline.wait(step);
      const OutputTile tile = begin(round);
      if (tile.matrix < 0) return;
      const TileSteps<Job> steps(*job, tile);
#pragma unroll 1
      for (int k = steps.first; k < steps.end; ++k, next_step()) {
        pipeline.wait(step);
        const bool announced = k >= steps.diagonal && is_announced(tile, steps, k);
        if (announced) bar_sync(kSolutionPacked + step % kStages, kTileStrips + 1);
        pipeline.release(step);
        if (announced && lane_index() == 0) store_release(counters(tile), k + 1);
        __syncwarp();
      }
    }
  }

  __device__ __forceinline__ bool is_last(const OutputTile& tile) const {
    return (tile.column + 1) * kTileEdge >= job->out.columns * kParts<T>;
  }

  __device__ __forceinline__ bool is_announced(const OutputTile& tile, const TileSteps<Job>& steps,
                                               int k) const {
    return !is_last(tile) && (eager || k + 1 == steps.end);
  }
};

/// With `eager`, the chains decide the time, so each k-tile of the solution is announced on its own.
template <class Job, class Sizes>
__global__ void __launch_bounds__(kThreads, 1)
    packed_kernel(const __grid_constant__ Job job, const __grid_constant__ PackedLayout layout,
                  TileOrder order, bool eager, const __grid_constant__ Sizes sizes) {
#if BD_HOPPER_CODE
  char* const shared = dynamic_shared<char>();
  Worker<Job, Sizes> worker{job,
                            sizes,
                            layout,
                            Pipeline(shared, kTileStrips + (Job::kSolves ? 1 : 0)),
                            *reinterpret_cast<Control*>(shared + Pipeline::kSharedBytes),
                            eager};
  if (threadIdx.x < kStages) worker.control.landed[threadIdx.x].init(kCopyWarps * kWarpSize);
  __syncthreads();
  wait_for_previous_kernel();
  // A scheduler has 504 registers a lane for two consumers and a third warp. That one must not spill: its
  // copies flush L1, so each reload would come from L2.
  constexpr int kProducerRegisters = !Job::kSolves                                          ? 40
                                     : sizeof(Real<typename Job::Element>) == sizeof(float) ? 72
                                                                                            : 56;
  const int warp = warp_index();
  if (warp >= kTileStrips) {
    lower_registers_to<kProducerRegisters>();
    if constexpr (Job::kSolves) {
      if (blockIdx.x == 0 && threadIdx.x == kThreads - 1 && job.info != nullptr) *job.info = 0;
    }
    if (Job::kSolves && warp == kAnnouncer) return worker.announce();
    if (Job::kSolves || warp == kTileStrips) worker.produce(order, warp - kTileStrips);
  } else {
    raise_registers_to<(504 - kProducerRegisters) / 2>();
    worker.consume(warp);
  }
#endif
}

/// The chains of a wave (tile_order.hpp).
template <class Job>
int wave_width(int columns, int blocks) {
  // A product's wave is about as wide as it is long. A solve's long tiles can overlap those before them, so
  // fewer chains keep the blocks busy.
  return Job::kSolves ? std::max(1, 40 * blocks / (5 + columns)) : std::max(12, blocks / columns);
}

template <class Job, class Sizes>
void run_packed(const Job& job, const PackedShape& shape, const Sizes& sizes, const Queue& queue) {
  using T = typename Job::Element;
  Arena arena(queue.workspace);
  const PackedLayout layout(arena, shape, job.batch);
  if (!Job::kSolves && !shape.twins)
    pack<Side::left>(PackJob<T>{job.left, layout.left, job.skip, false, false, {}, nullptr, 0}, job.batch,
                     SameSizes{}, queue.stream);
  Diagonal diagonal{};
  if constexpr (Job::kSolves) diagonal = job.diagonal;
  pack<Side::right>(PackJob<T>{job.right, layout.right, job.skip, job.conjugated, Job::kSolves, diagonal,
                               layout.counters, layout.counter_count},
                    job.batch, sizes, queue.stream);
  const int blocks = queue.device.multiprocessors;
  const int rows = ceil_div(job.left.rows, kTileEdge),
            columns = ceil_div(job.right.rows * kParts<T>, kTileEdge);
  const TileOrder order(job.batch, rows, columns, wave_width<Job>(columns, blocks));
  Grid grid{unsigned(std::min(order.count(), blocks)), kThreads, Pipeline::kSharedBytes + sizeof(Control)};
  grid.overlaps = true;
  launch(packed_kernel<Job, Sizes>, grid, queue.stream, job, layout, order, job.batch * rows < blocks, sizes);
}

}  // namespace

template <class T>
void solve_packed(const SweepJob<T>& job, const PackedShape& shape, const Queue& queue,
                  const SizeClass* members) {
  with_sizes(members, [&](const auto& sizes) { run_packed(job, shape, sizes, queue); });
}

template <class T>
void multiply_packed(const ProductJob<T>& job, const PackedShape& shape, const Queue& queue) {
  run_packed(job, shape, SameSizes{}, queue);
}

BD_INSTANTIATE(solve_packed);
BD_INSTANTIATE(multiply_packed);

}  // namespace bd::cuda
