// The tasks of the tile kernel, as one block does them.
//
// A *task* keeps one tile in registers, a strip per warp. It subtracts the products of the tiles to its left
// as those appear. Then it factors the tile, if that is on the diagonal, or else solves it with the diagonal
// tile's panels as those appear (panel_feed.cuh). It *publishes* a solved tile by writing a packed copy and
// raising its tile row's progress counter; no task reads another's part of the caller's matrix. A failed
// matrix goes on with NaN, so everything is published and nothing waits for ever.
//
// Shared memory holds the product's stages, the panels (in the stages, if the product lends those), and
// the Control.
#pragma once

#include "cholesky/panel_feed.cuh"
#include "cholesky/strip_factor.cuh"
#include "cholesky/strip_solve.cuh"
#include "cholesky/tile_tickets.cuh"
#include "warp/uniform.cuh"
#include "warp/unroll.cuh"

namespace bd::cuda {

/// Up to kBlocks share a multiprocessor.
template <class T, class Product, int kBlocks>
class TileTasks {
  using R = Real<T>;
  using Strip = Square<T>[kTileStrips];
  /// Looking ahead measured faster only where one block has a multiprocessor, and a tile is soon done.
  using Tickets = TileTickets<std::is_same_v<T, float> && kBlocks == 1>;
  /// Two blocks of real tiles have no registers to keep what is solved, nor to loop over the k-tiles.
  static constexpr bool kMayStoreLate = kBlocks == 1 || kIsComplex<T>;
  static constexpr int kSolvesUnrolled = kMayStoreLate ? 1 : kKTilesPerTile;

  struct Control {
    typename Tickets::Shared tickets;
    Mbarrier landed[kTileStrips];
  };

  static constexpr int kPanelBytes = kTilePanelElements<T> * sizeof(T);
  static constexpr bool kPanelsApart = !Product::kLendsStages;
  static constexpr int kControlOffset = Product::kSharedBytes + (kPanelsApart ? kPanelBytes : 0);
  static_assert(kPanelBytes <= Product::kReusableBytes && kControlOffset % alignof(Control) == 0);

  static constexpr int kKTileBytes = Product::kOperandBytes / kKTilesPerTile;
  /// Publishing stalls a warp. This one neither feeds the product nor draws tickets.
  static constexpr int kPublisher = 2 * kWarpSize;
  /// A barrier beside those of StripFactor. Only the publisher's warp waits at it.
  static constexpr int kHalfSolved = 4;

 public:
  static constexpr int kSharedBytes = kControlOffset + sizeof(Control);

  __device__ TileTasks(const TaskList& list, char* shared)
      : product_(shared),
        tickets_(list, control(shared).tickets),
        feed_(reinterpret_cast<T*>(shared + (kPanelsApart ? Product::kSharedBytes : 0)),
              control(shared).landed) {
    __syncthreads();
  }

  __device__ __forceinline__ void run() {
    wait_for_previous_kernel();
    tickets_.fetch(tickets_.draw());
    // Unless it is stored late, a tile is published behind the barrier that ends its task.
    int* solved_row = nullptr;
    int solved_k_tiles = 0;
    while (true) {
      const TileJob& job = tickets_.next();
      if (threadIdx.x == kPublisher && solved_row != nullptr) store_release(solved_row, solved_k_tiles);
      const TaskKind kind = uniform(job.place.kind);
      if (kind == TaskKind::stop) return;
      if (kind != TaskKind::skip) work(job, kind == TaskKind::factor);
      if (kind != TaskKind::solve) tickets_.fetch(tickets_.draw());
      solved_row =
          job.place.kind == TaskKind::solve && !(kMayStoreLate && job.eager) ? job.row_progress : nullptr;
      solved_k_tiles = (job.column + 1) * kKTilesPerTile;
    }
  }

 private:
  static __device__ Control& control(char* shared) {
    return *reinterpret_cast<Control*>(shared + kControlOffset);
  }

  static __device__ __forceinline__ PublishedPanels<T> panels_of(const TileJob& job) {
    return {in_global<T>(job.panels), job.flags, uniform(job.place.strips)};
  }

  static __device__ __forceinline__ void publish(const TileJob& job, int k_tiles) {
    if (threadIdx.x == kPublisher) store_release(job.row_progress, job.column * kKTilesPerTile + k_tiles);
  }

  template <class Move>
  static __device__ __forceinline__ void for_each_fragment(Tile<T>& tile, Strip& strip, Move move) {
    constexpr int kSides = kSquareFragments<T>;
#pragma unroll
    for (int i = 0; i < kSides * kSides * kTileStrips; ++i) {
      const int h = i % kSides, j = i / kSides;
      move(tile.fragments[h][j], strip[j / kSides].fragments[h][j % kSides]);
    }
  }

  static __device__ __forceinline__ void copy(Strip& strip, Tile<T>& tile) {
    for_each_fragment(tile, strip, [](Fragment<T>& to, Fragment<T>& from) { to = from; });
  }

  static __device__ __forceinline__ void copy(Tile<T>& tile, Strip& strip) {
    for_each_fragment(tile, strip, [](Fragment<T>& from, Fragment<T>& to) { to = from; });
  }

  __device__ __forceinline__ void work(const TileJob& job, bool diagonal) {
    const TilePlace& place = job.place;
    StripWindow<T> window(in_global<T>(place.matrix), place.ld, place.upper, place.end_row,
                          place.first_row + warp_index() * kSquareOrder<T>, place.first_column);
    Strip strip;
    load_and_update(strip, window, job, diagonal);
    tickets_.template prefetch_ahead<T>();
    diagonal ? factor(strip, window, job) : solve(strip, window, job);
  }

  __device__ __forceinline__ void load_and_update(Strip& strip, StripWindow<T>& window, const TileJob& job,
                                                  bool diagonal) {
    const int warp = warp_index();
    Tile<T> tile;
    const auto published = [&] {
      const int* const counter = lane_index() % 2 == 0 ? job.row_progress : job.column_progress;
      const int least = __reduce_min_sync(kAllLanes, load_acquire(counter));
      __syncwarp();  // A lane has acquired one counter. Only this barrier orders it after the other.
      return uniform(least - job.empty_k_tiles);
    };
    const auto load = [&] {
      Square<T> corner{};
      if (diagonal) corner = window.load_corner(warp);
      window.load(strip, diagonal ? warp : job.place.strips);
      window.take_row_scales(in_global<const R>(job.row_scales) + warp * kSquareOrder<T>);
#pragma unroll
      for (int s = 0; s < kTileStrips; ++s) {
        // A test for equality would become an index, and move the strip to local memory.
        if (diagonal && s >= warp) strip[s] = corner;
        window.scale(strip[s], in_global<const R>(job.column_scales) + s * kSquareOrder<T>);
      }
      if (kPanelsApart && !diagonal) feed_.try_fetch(panels_of(job));
      copy(strip, tile);
    };
    const int empty_bytes = job.empty_k_tiles * kKTileBytes;
    const int k_tiles = uniform(max(0, job.column * kKTilesPerTile - job.empty_k_tiles));
    product_.subtract(tile, job.row_operands + empty_bytes, job.column_operands + empty_bytes, k_tiles,
                      uniform(job.place.end_row - job.place.first_row), published, load);
    copy(tile, strip);
    if (!kPanelsApart && k_tiles > 0) __syncthreads();
  }

  __device__ __forceinline__ void factor(Strip& strip, const StripWindow<T>& window, const TileJob& job) {
    const int first_row = uniform(job.place.first_row), end_row = uniform(job.place.end_row);
    if (first_row + warp_index() * kSquareOrder<T> >= end_row) return;
    Square<T> corner = strip[0], squares[kTileStrips - 1];
#pragma unroll
    for (int s = 1; s < kTileStrips; ++s) {
      squares[s - 1] = strip[s - 1];
      if (threadIdx.x / kWarpSize >= s) corner = strip[s];
    }
    StripFactor<T, kTileStrips, true>{feed_.shared(), in_global<int>(job.info), first_row, end_row}.run(
        squares, corner, window, [&] {
          if (uniform(job.panels != nullptr)) feed_.send(panels_of(job));
        });
  }

  /// Rows are independent, so the warps share only the panels. What lies outside a narrow tile is published
  /// as zeros.
  ///
  /// A multiprocessor writes 32 bytes a cycle at best, which takes a third of a solve's time. So where
  /// kMayStoreLate, an eager tile is stored in the caller's matrix only after it has been published.
  __device__ __forceinline__ void solve(Strip& strip, const StripWindow<T>& window, const TileJob& job) {
    feed_.try_fetch(panels_of(job));
    const bool narrow = uniform(job.column == 0 && job.empty_k_tiles != 0), eager = uniform(job.eager);
    const int count = uniform(job.place.strips), last = narrow ? 0 : kKTileSteps;
    char* const packed = in_global<char>(job.row_operands) + int64_t{job.column} * Product::kOperandBytes +
                         (narrow ? kKTileBytes : 0);
    const bool stores_late = kMayStoreLate && eager;
    StripSolve<T> solver(strip, feed_.shared(), count);
#pragma unroll kSolvesUnrolled
    for (int first = 0; first < kTileStrips; first += kKTileSteps) {
      const auto solved = [&](auto square) {
        constexpr int kSquare = decltype(square)::value;
        if constexpr (kSquare % 2 == 1) {
          Product::pack_quarter(solver.template quarter<kSquare / 2>().fragments, kSquare / 2,
                                packed + first / kKTileSteps * kKTileBytes);
        }
        if (!stores_late && first + kSquare < count) window.store(strip[kSquare], first + kSquare);
      };
      const int ticket = first == last ? tickets_.draw() : 0;
      for_each_constant<0, kKTileSteps - 1>([&](auto step) {
        constexpr int kStep = decltype(step)::value;
        if (kStep == 2 && first == last) tickets_.fetch(ticket);
        feed_.wait_for(first + kStep, panels_of(job));
        solver.template step<kStep>(first, solved);
      });
      solved(std::integral_constant<int, kKTileSteps - 1>{});
      if (first == last) break;
      if (eager) {
        warp_index() * kWarpSize == kPublisher ? bar_sync(kHalfSolved, kTileWarps)
                                               : bar_arrive(kHalfSolved, kTileWarps);
        publish(job, 1);
        __syncwarp();  // Or the compiler would take the warp to have parted (uniform.cuh).
      }
      solver.swap_k_tiles();
    }
    feed_.end_tile(last + kKTileSteps);
    if (!stores_late) return;
    __syncthreads();
    publish(job, kKTilesPerTile);
    __syncthreads();  // Or else the counter would wait behind the stores.
#pragma unroll 1
    for (int first = last; first >= 0; first -= kKTileSteps) {
#pragma unroll
      for (int s = 0; s < kKTileSteps; ++s) {
        if (first + s < count) window.store(strip[s], first + s);
      }
      solver.swap_k_tiles();
    }
  }

  Product product_;
  Tickets tickets_;
  PanelFeed<T> feed_;
};

}  // namespace bd::cuda
