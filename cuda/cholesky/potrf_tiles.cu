// Cholesky of any order: persistent blocks of eight warps work through the 128 x 128 tiles, left-looking.
//
// A task keeps its tile in registers. It subtracts the products of the tiles to its left as those appear,
// then factors the tile in shared memory (on the diagonal) or solves it against the diagonal tile (below it).
// It publishes a packed copy by raising its tile row's progress counter, and only then writes the caller's
// matrix, which no other task reads. Tasks come from a ticket, in the order of tile_schedule.hpp. A failed
// matrix goes on with NaN, so every counter is raised and nothing waits for ever.
//
// Shared memory holds the product's stages, which the diagonal tile reuses between barriers, then a mailbox
// by which thread 0 tells the block what it has read from the ticket or the counters.
#include <algorithm>

#include "cholesky/kernels.hpp"
#include "cholesky/row_scale.hpp"
#include "cholesky/shared_factor.cuh"
#include "cholesky/tile_io.cuh"
#include "cholesky/tile_solve.cuh"
#include "device/flags.cuh"
#include "gemm/fragment_product.cuh"
#include "gemm/split_half_product.cuh"

namespace bd::cuda {
namespace {

template <class T>
struct TileJob {
  Batch<T> a;
  int n;
  bool upper;
  int* info;
  Skip skip;
  TileWorkspace workspace;

  __device__ LowerView<T> matrix(int m) const { return {a[m], a.ld, upper}; }
  __device__ int* progress(int m) const { return workspace.progress + int64_t{m} * workspace.tiles; }
  __device__ Real<T>* scales(int m) const {
    return static_cast<Real<T>*>(workspace.scales) + int64_t{m} * workspace.tiles * kTileEdge;
  }
  __device__ T* diagonal(int m, int tile) const {
    return static_cast<T*>(workspace.panels) +
           (int64_t{m} * (workspace.tiles - 1) + tile) * kDiagonalElements;
  }
  template <class Product>
  __device__ char* operand(int m, int row, int column) const {
    const int64_t index = int64_t{m} * triangular(workspace.tiles - 1) + triangular(row - 1) + column;
    return static_cast<char*>(workspace.operands) + index * Product::kOperandBytes;
  }
};

/// A block per tile row: finds the scales and clears the counters.
template <class T>
__global__ void __launch_bounds__(kTileEdge) prepare_tiles_kernel(TileJob<T> job) {
  const int m = blockIdx.x / job.workspace.tiles, tile = blockIdx.x % job.workspace.tiles;
  const int row = tile * kTileEdge + threadIdx.x;
  if (row == 0 && m == 0) *job.workspace.ticket = 0;
  if (job.skip(m)) return;
  job.scales(m)[row] = row < job.n ? row_scale(real_part(*job.matrix(m).at(row, row))) : 1;
  if (threadIdx.x == 0) job.progress(m)[tile] = 0;
  if (row == 0) job.info[m] = 0;
}

struct Mailbox {
  TileTask task;
  int ready;
};

template <class Product>
class TileWorker {
  using T = typename Product::Element;
  static constexpr int kDiagonalBytes = kDiagonalElements * sizeof(T);
  static_assert(kDiagonalBytes <= Product::kStageBytes);

 public:
  __device__ TileWorker(const TileJob<T>& job, char* shared)
      : job_(job),
        product_(shared),
        diagonal_(reinterpret_cast<T*>(shared)),
        mailbox_(*reinterpret_cast<Mailbox*>(shared + Product::kSharedBytes)) {}

  __device__ __forceinline__ void run(TileSchedule schedule) {
    int ticket = threadIdx.x == 0 ? atomicAdd(job_.workspace.ticket, 1) : 0;
    while (true) {
      if (threadIdx.x == 0) {
        TileTask next = schedule.task(ticket);
        while (next.matrix >= 0 && job_.skip(next.matrix))
          next = schedule.task(atomicAdd(job_.workspace.ticket, 1));
        mailbox_.task = next;
      }
      __syncthreads();
      const TileTask task = mailbox_.task;
      if (task.matrix < 0) return;
      const TileWindow<T> window(job_.matrix(task.matrix), job_.n, task, job_.scales(task.matrix));
      Tile<T> tile;
      window.load(tile);
      for (int done = 0; done < task.column;) {
        const int ready = min(task.column, wait_beyond(done, task, task.row));
        product_.subtract(tile, operand(task, task.row, done), operand(task, task.column, done),
                          ready - done);
        done = ready;
      }
      task.row == task.column ? factor(tile, task) : solve(tile, task);
      __syncthreads();
      if (threadIdx.x == 0) {
        publish(job_.progress(task.matrix) + task.row, task.column + 1);
        ticket = atomicAdd(job_.workspace.ticket, 1);
      }
      window.store(tile);
    }
  }

 private:
  __device__ char* operand(const TileTask& task, int row, int column) const {
    return job_.template operand<Product>(task.matrix, row, column);
  }

  /// Waits until tile rows `row` and `task.column` both have more than `done` tiles, and returns how many.
  __device__ __forceinline__ int wait_beyond(int done, const TileTask& task, int row) {
    __syncthreads();
    if (threadIdx.x < 2) {
      const int* const counter = job_.progress(task.matrix) + (threadIdx.x == 0 ? row : task.column);
      int ready = 0;
      while (ready <= done) ready = __reduce_min_sync(0x3, read_published(counter));
      if (threadIdx.x == 0) mailbox_.ready = ready;
    }
    __syncthreads();
    return mailbox_.ready;
  }

  template <class Move>
  __device__ __forceinline__ void for_each_lower_block(Tile<T>& tile, Move move) const {
#pragma unroll
    for (int h = 0; h < 2; ++h) {
      T* const row = diagonal_ + block_offset(tile_block_row(h), 0);
#pragma unroll
      for (int j = 0; j < kTileBlocks; ++j)
        move(tile.blocks[h][j], row + j * kBlockElements, j <= tile_block_row(h));
    }
  }

  __device__ __forceinline__ void factor(Tile<T>& tile, const TileTask& task) {
    const int first = task.row * kTileEdge;
    __syncthreads();
    for_each_lower_block(tile, [](Block<T>& held, T* block, bool inside) {
      if (inside) store_block(block, held);
    });
    __syncthreads();
    const int info =
        SharedFactor<T, kTileWarps>(diagonal_, min(kTileEdge, job_.n - first), diagonal_ + kDiagonalInverses)
            .run();
    // A matrix's diagonal tiles finish in order, so the first failure is the one that stays.
    if (threadIdx.x == 0 && info != 0) atomicCAS(job_.info + task.matrix, 0, first + info);
    if (task.row + 1 < job_.workspace.tiles) {
      constexpr int kWidth = 16 / sizeof(T);
      T* const published = job_.diagonal(task.matrix, task.row);
#pragma unroll
      for (int round = 0; round < kDiagonalElements; round += kWidth * kTileThreads) {
        const int i = round + kWidth * threadIdx.x;
        if (i < kDiagonalElements) store_pack(published + i, load_pack<kWidth>(diagonal_ + i));
      }
    }
    for_each_lower_block(
        tile, [](Block<T>& held, T* block, bool inside) { held = inside ? load_block(block) : Block<T>{}; });
  }

  __device__ __forceinline__ void solve(Tile<T>& tile, const TileTask& task) {
    wait_beyond(task.column, task, task.column);
    copy_by_block<kDiagonalBytes, kTileThreads>(diagonal_, job_.diagonal(task.matrix, task.column));
    wait_copies();
    __syncthreads();
    if (task.row * kTileEdge + 2 * kBlockEdge * warp_index() < job_.n)
      solve_tile<Product::kOnePass>(tile, diagonal_);
    Product::pack(tile, operand(task, task.row, task.column));
  }

  const TileJob<T>& job_;
  Product product_;
  T* diagonal_;
  Mailbox& mailbox_;
};

template <class Product>
__global__ void __launch_bounds__(kTileThreads, 1)
    potrf_tiles_kernel(const __grid_constant__ TileJob<typename Product::Element> job,
                       TileSchedule schedule) {
  if constexpr (Product::kCompiled)
    TileWorker<Product>(job, held_in_register(dynamic_shared<char>())).run(schedule);
}

template <class Product>
void launch_tiles(const PotrfProblem& problem, int panel_tiles, const Queue& queue) {
  using T = typename Product::Element;
  Arena arena(queue.workspace);
  const TileWorkspace workspace = lay_out_tiles(arena, problem);
  for (int64_t first = 0; first < problem.batch; first += workspace.chunk) {
    const int count = static_cast<int>(std::min<int64_t>(workspace.chunk, problem.batch - first));
    const TileJob<T> job{problem.a.as<T>().from(first), problem.n, problem.upper(), problem.info + first,
                         problem.skip.from(first),      workspace};
    const TileSchedule schedule(workspace.tiles, count, panel_tiles);
    const unsigned blocks = std::min(schedule.task_count(), queue.device.multiprocessors);
    launch(prepare_tiles_kernel<T>, {unsigned(count * workspace.tiles), kTileEdge}, queue.stream, job);
    launch(potrf_tiles_kernel<Product>, {blocks, kTileThreads, Product::kSharedBytes + sizeof(Mailbox)},
           queue.stream, job, schedule);
  }
}

}  // namespace

void potrf_tiles(const PotrfProblem& problem, int panel_tiles, const Queue& queue) {
  if (problem.type == Scalar::real32 && queue.device.hopper) {
    return queue.fast_math ? launch_tiles<SplitHalfProduct<true>>(problem, panel_tiles, queue)
                           : launch_tiles<SplitHalfProduct<false>>(problem, panel_tiles, queue);
  }
  with_scalar(problem.type,
              [&](auto zero) { launch_tiles<FragmentProduct<decltype(zero)>>(problem, panel_tiles, queue); });
}

}  // namespace bd::cuda
