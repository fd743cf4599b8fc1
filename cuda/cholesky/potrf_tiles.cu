// Cholesky of any order: persistent blocks of eight warps work through the 128 x 128 tiles, left-looking.
//
// A *task* keeps one tile in registers, a strip per warp. It subtracts the products of the tiles to its left
// as those appear. Then it factors the tile, if that is on the diagonal, or else solves it with the diagonal
// tile's panels as those appear (panel_feed.cuh). It *publishes* a solved tile by writing a packed copy and
// raising its tile row's progress counter; no task reads another's part of the caller's matrix. Blocks draw
// tickets from a counter, and each ticket names a job in the list of tile_list.cu. A failed matrix goes on
// with NaN, so everything is published and nothing waits for ever.
//
// Shared memory holds the product's stages, the panels (in the stages, if the product lends those), and
// the TileControl. One mbarrier separates tasks: it counts all threads, and the copy of the next job.
#include <algorithm>

#include "cholesky/panel_feed.cuh"
#include "cholesky/strip_factor.cuh"
#include "cholesky/tile_chunks.hpp"
#include "mainloop/packed_loop.cuh"
#include "mainloop/product.cuh"
#include "runtime/each_type.hpp"

namespace bd::cuda {
namespace {

// Drawing a ticket and publishing both stall a warp, so neither is left to warp 0, which feeds the product.
constexpr int kTicketWarp = 1;
constexpr int kPublisher = 2 * kWarpSize;

/// A barrier beside those of StripFactor. Only warp 0 waits at it, which has no panel left to fetch by then.
constexpr int kHalfSolved = 4;

/// A pointer that was read from shared memory would otherwise get slower, generic accesses.
template <class T, class Void>
__device__ __forceinline__ T* in_global(Void* pointer) {
  __builtin_assume(__isGlobal(pointer));
  return static_cast<T*>(pointer);
}

struct TileControl {
  TileJob jobs[2];  ///< The current one and the next, in turn.
  Mbarrier landed[kTileStrips];
  Mbarrier task_done;
};

template <class T, class Product>
class TileWorker {
  using R = Real<T>;
  using Kind = TileJob::Kind;
  using Strip = Square<R>[kTileStrips];
  static constexpr int kPanelBytes = kTilePanelElements * sizeof(R);
  static constexpr bool kPanelsApart = !Product::kLendsStages;
  static constexpr int kControlOffset = Product::kSharedBytes + (kPanelsApart ? kPanelBytes : 0);
  static_assert(kPanelBytes <= Product::kReusableBytes && kControlOffset % alignof(TileControl) == 0);

 public:
  static constexpr int kSharedBytes = kControlOffset + sizeof(TileControl);

  __device__ TileWorker(const TaskList& list, char* shared)
      : list_(list),
        product_(shared),
        control_(*reinterpret_cast<TileControl*>(shared + kControlOffset)),
        feed_(reinterpret_cast<R*>(shared + (kPanelsApart ? Product::kSharedBytes : 0)), control_.landed) {
    if (threadIdx.x == 0) control_.task_done.init(kTileThreads + kWarpSize);
    __syncthreads();
  }

  __device__ __forceinline__ void run() {
    wait_for_previous_kernel();
    fetch_job(draw_ticket());
    int* solved_row = nullptr;
    int solved_k_tiles = 0;
    while (true) {
      control_.task_done.arrive();
      control_.task_done.wait(turn_);
      if (threadIdx.x == kPublisher && solved_row != nullptr) store_release(solved_row, solved_k_tiles);
      const TileJob& job = control_.jobs[turn_];
      turn_ ^= 1;
      const auto kind = static_cast<Kind>(from_lane(static_cast<int>(job.kind), 0));
      if (kind == Kind::stop) return;
      kind == Kind::skip ? fetch_job(draw_ticket()) : work(job, kind == Kind::factor);
      solved_row = job.kind == Kind::solve ? job.row_progress : nullptr;
      solved_k_tiles = (job.column + 1) * kKTilesPerTile;
    }
  }

 private:
  /// These two are called shortly before a task ends, so that the next job is there in time but is not kept
  /// from another block for long.
  [[nodiscard]] __device__ __forceinline__ int draw_ticket() const {
    return threadIdx.x == kTicketWarp * kWarpSize ? atomic_increment(list_.ticket) : 0;
  }

  __device__ __forceinline__ void fetch_job(int ticket) const {
    if (warp_index() != kTicketWarp) return;
    const TileJob* const job = list_.jobs + min(from_lane(ticket, 0), list_.count);
    const unsigned offset = 16 * lane_index();
    if (offset < sizeof(TileJob))
      cp_async_16(reinterpret_cast<char*>(control_.jobs + turn_) + offset,
                  reinterpret_cast<const char*>(job) + offset);
    control_.task_done.arrive_after_copies();
  }

  static __device__ __forceinline__ PublishedPanels<R> panels_of(const TileJob& job) {
    return {in_global<R>(job.panels), job.flags, job.strips};
  }

  template <class Move>
  static __device__ __forceinline__ void for_each_fragment(Tile<R>& tile, Strip& strip, Move move) {
#pragma unroll
    for (int i = 0; i < 2 * kTileFragments; ++i)
      move(tile.fragments[i % 2][i / 2], strip[i / 4].fragments[i % 2][i / 2 % 2]);
  }

  __device__ __forceinline__ void work(const TileJob& job, bool diagonal) {
    const int warp = warp_index(), top = warp * kSquareEdge;
    StripWindow<T> window(in_global<T>(job.matrix), job.ld, job.upper, job.end_row, job.first_row + top,
                          job.first_column);
    Tile<R> tile;
    Strip strip;
    const auto published = [&] {
      const int* const counter = lane_index() % 2 == 0 ? job.row_progress : job.column_progress;
      const int least = __reduce_min_sync(kAllLanes, load_acquire(counter));
      __syncwarp();  // A lane has acquired one counter. Only this barrier orders it after the other.
      return least - job.empty_k_tiles;
    };
    const auto load = [&] {
      Square<R> corner{};
      if (diagonal) corner = window.load_corner(warp);
      window.load(strip, diagonal ? warp : job.strips);
      window.take_row_scales(in_global<const R>(job.row_scales) + top);
#pragma unroll
      for (int s = 0; s < kTileStrips; ++s) {
        if (diagonal && s == warp) strip[s] = corner;
        window.scale(strip[s], in_global<const R>(job.column_scales) + s * kSquareEdge);
      }
      if (kPanelsApart && !diagonal) feed_.try_fetch(panels_of(job));
      for_each_fragment(tile, strip, [](Fragment<R>& to, Fragment<R>& from) { to = from; });
    };
    const int empty_bytes = job.empty_k_tiles * (Product::kOperandBytes / kKTilesPerTile);
    const int k_tiles = from_lane(max(0, job.column * kKTilesPerTile - job.empty_k_tiles), 0);
    product_.subtract(tile, job.row_operands + empty_bytes, job.column_operands + empty_bytes, k_tiles,
                      job.end_row - job.first_row, published, load);
    for_each_fragment(tile, strip, [](Fragment<R>& from, Fragment<R>& to) { to = from; });
    if (!kPanelsApart && k_tiles > 0) __syncthreads();
    const bool has_rows = job.first_row + top < job.end_row;
    if (!diagonal) return solve(strip, window, job, has_rows);
    if (has_rows) factor(strip, window, job);
    fetch_job(draw_ticket());
  }

  __device__ __forceinline__ void factor(Strip& strip, const StripWindow<T>& window, const TileJob& job) {
    Square<R> corner = strip[0], squares[kTileStrips - 1];
#pragma unroll
    for (int s = 1; s < kTileStrips; ++s) {
      squares[s - 1] = strip[s - 1];
      if (threadIdx.x / kWarpSize == s) corner = strip[s];
    }
    StripFactor<T, kTileStrips, true>{feed_.shared(), in_global<int>(job.info), job.first_row, job.end_row}
        .run(squares, corner, window, [&] {
          if (job.panels != nullptr) feed_.send(panels_of(job));
        });
  }

  /// For a task of the last tile row, which is about to overwrite operands that the earlier tile columns read
  /// (tile_layout.hpp). All tasks of those columns have earlier tickets, so this cannot deadlock.
  static __device__ __forceinline__ void wait_for_columns_before(const TileJob& job) {
    for (int row = lane_index(); row < job.row_progress - job.column_progress; row += kWarpSize) {
      while (load_acquire(job.column_progress + row) < job.column * kKTilesPerTile) {
      }
    }
    __syncwarp();
  }

  /// Rows are independent, so the warps share only the panels. What lies outside a narrow tile is published
  /// as zeros.
  __device__ __forceinline__ void solve(Strip& strip, const StripWindow<T>& window, const TileJob& job,
                                        bool has_rows) {
    if (packs_real_form(kScalarOf<T>) && job.overwrites) wait_for_columns_before(job);
    const R* panel = feed_.shared();
    feed_.try_fetch(panels_of(job));
    const int first = job.column == 0 ? 2 * job.empty_k_tiles : 0, count = job.strips;
#pragma unroll 1
    for (int quarter = first; quarter < 4; ++quarter) {
      Quarter<R> solved{};
      int ticket = 0;
#pragma unroll
      for (int side = 0; side < 2; ++side) {
        const int p = 2 * (quarter - first) + side, pairs = (count - 1 - p + side) & 6;
        if (quarter == 3 && side == 0) ticket = draw_ticket();
        if (p < count) feed_.wait_for(p, panels_of(job));
        if (quarter == 3 && side == 1) fetch_job(ticket);
        if (has_rows && p < count) {
          const Square<R> x = substitute<kIsComplex<T>>(strip[0], panel, [] {});
          advance_strip(strip, pairs | (1 - side), SquareOperand<R>(x), panel + kMultiplierElements);
          window.store(x, p);
#pragma unroll
          for (int i = 0; i < 4; ++i) solved[i / 2][2 * side + i % 2] = x.fragments[i / 2][i % 2];
        }
        panel += kMultiplierElements + (kTileStrips - 1 - p) * kSquareElements;
      }
      Product::pack_quarter(solved, quarter,
                            in_global<char>(job.row_operands) + int64_t{job.column} * Product::kOperandBytes);
      if (quarter == 1 && job.eager) {
        warp_index() == 0 ? bar_sync(kHalfSolved, kTileWarps) : bar_arrive(kHalfSolved, kTileWarps);
        if (threadIdx.x == 0) store_release(job.row_progress, job.column * kKTilesPerTile + 1);
      }
    }
    feed_.end_tile(panels_of(job));
  }

  const TaskList& list_;
  Product product_;
  TileControl& control_;
  PanelFeed<R> feed_;
  unsigned turn_ = 0;  ///< The place of the next job, and the parity of the barrier that brings it.
};

template <class T, class Product, int kBlocks>
__global__ void __launch_bounds__(kTileThreads, kBlocks)
    potrf_tiles_kernel(const __grid_constant__ TaskList list) {
  if constexpr (Product::kCompiled)
    TileWorker<T, Product>(list, held_in_register(dynamic_shared<char>())).run();
}

/// kBlocks share a multiprocessor.
template <class T, class Product, int kBlocks = 1>
void launch_tiles(const TileChunk& chunk, const Queue& queue) {
  list_tile_jobs(kScalarOf<T>, chunk, Product::kOperandBytes, queue);
  Grid grid{unsigned(std::min(chunk.list.count, kBlocks * queue.device.multiprocessors)), kTileThreads,
            TileWorker<T, Product>::kSharedBytes};
  grid.overlaps = queue.device.overlaps;
  launch(potrf_tiles_kernel<T, Product, kBlocks>, grid, queue.stream, chunk.list);
}

}  // namespace

template <class T>
void potrf_tiles(const TileChunk& chunk, TileProduct product, const Queue& queue) {
  using PortableFeed = Sm80Feed<Left::packed, kTileWarps>;
  if constexpr (sizeof(Real<T>) == sizeof(double)) {
    if (!queue.device.wgmma) return launch_tiles<T, PackedLoop<DoubleUpdate<T>, PortableFeed>>(chunk, queue);
    // A third stage would leave too little L1 for the loads of a tile of doubles.
    launch_tiles<T, PackedLoop<DoubleUpdate<T>, Sm90Feed<Left::packed, 32 * 1024, 2>>>(chunk, queue);
  } else {
    if (!queue.device.wgmma) return launch_tiles<T, PackedLoop<HalvesUpdate<T>, PortableFeed>>(chunk, queue);
    if (product == TileProduct::wide) return launch_tiles<T, Sm90Product<Left::packed>>(chunk, queue);
    if (product == TileProduct::high_halves)
      return launch_tiles<T, Sm90Product<Left::packed, true>>(chunk, queue);
    launch_tiles<T, PackedLoop<WarpgroupUpdate<T>, Sm90Feed<Left::packed, 16 * 1024, 3>>, 2>(chunk, queue);
  }
}

BD_INSTANTIATE(potrf_tiles);

}  // namespace bd::cuda
