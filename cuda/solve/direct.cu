// Solves and products on the tensor cores of every GPU, straight from the caller's matrices.
//
// A block takes one tile of `out` (jobs.hpp) at a time: a strip of 16 rows for each warp, kSquares squares
// wide. A step of the pipeline brings 16 terms: the tile's squares of `right`, which all warps share, and
// each warp's own square of `left`. Those lie behind the ring, so that a block of few warps takes little
// memory. The pipeline's barrier is the only one.
//
// In a solve the tile is a segment of relay.cuh. Its last steps bring L's diagonal and the right-hand sides
// themselves, and there each warp substitutes. It reads only the solutions of its own right-hand sides, so
// each warp has its own counter.
#include <algorithm>

#include "mainloop/sm80_pipeline.cuh"
#include "runtime/each_type.hpp"
#include "solve/kernels.hpp"
#include "solve/own_sizes.hpp"
#include "solve/relay.cuh"
#include "solve/strip_steps.cuh"

namespace bd::cuda {
namespace {

/// Narrow tiles serve many small matrices, where more blocks on a multiprocessor hide more than a third
/// stage.
constexpr int stages_for(int squares) { return squares < kTileStrips ? 2 : 3; }
template <int kSquares>
constexpr int kStagesFor = stages_for(kSquares);

constexpr int kMostWarps = 8;

/// How the rows of `left` are dealt to blocks.
struct BlockShape {
  int groups, warps;

  /// Each group of rows will get `blocks` blocks.
  BlockShape(int rows, int64_t blocks, const DeviceFacts& device) {
    constexpr int kOnePerScheduler = 4;
    const int strips = ceil_div(rows, kSquareEdge);
    const bool scarce =
        blocks < device.multiprocessors && blocks * ceil_div(strips, kMostWarps) < device.multiprocessors;
    groups = ceil_div(strips, scarce ? kOnePerScheduler : kMostWarps);
    // When blocks are scarce, a warp with no rows is still worth having for its share of the copies.
    warps = scarce ? kOnePerScheduler : ceil_div(strips, groups);
  }

  template <class R>
  [[nodiscard]] Grid grid(int64_t tasks, int squares) const {
    return {blocks_for(tasks), unsigned(warps * kWarpSize),
            sizeof(R) * kSquareElements * stages_for(squares) * (squares + warps)};
  }
};

/// The tile of rows `group` whose first real column is `top`.
template <int kSquares, class Job>
__device__ __forceinline__ void compute_tile(const Job& job, int matrix, int group, int top,
                                             Progress progress) {
  using T = typename Job::Element;
  using R = Real<T>;
  constexpr int kStages = kStagesFor<kSquares>;
  constexpr int kHeight = kSquares * kSquareEdge, kStageElements = kSquares * kSquareElements;
  const int warps = blockDim.x / kWarpSize, warp = warp_index();
  const int row = (group * warps + warp) * kSquareEdge;
  const Overlap<T> tile(job, group * warps * kSquareEdge, warps * kSquareEdge, top, kHeight);
  const Overlap<T> strip(job, row, kSquareEdge, top, kHeight);
  if (tile.squares == 0) return;
  const int first = tile.first_term / kSquareEdge, diagonal = Job::kSolves ? top / kSquareEdge : INT_MAX;
  const int own_first = strip.squares > 0 ? strip.first_term / kSquareEdge : INT_MAX;
  const int end = ceil_div(tile.end_term, kSquareEdge);

  const SquareWindow<T, Side::left> left(job.left, matrix, row);
  const SquareWindow<T, Side::right> right(job.right, matrix, top);
  R* const ring = dynamic_shared<R>();
  R* const own_ring = ring + kStages * (kStageElements + warp * kSquareElements);
  const auto own_square = [&](const R* stage) { return own_ring + unsigned(stage - ring) / kSquares; };
  const auto fill = [&](int step, char* bytes) {
    R* const stage = reinterpret_cast<R*>(bytes);
    const int k = first + step;
    // The last warps go first, since they may have nothing else to do.
#pragma unroll 1
    for (int s = max(k - diagonal, 0) + warps - 1 - warp; s < tile.squares; s += warps)
      right.fetch(stage + s * kSquareElements, s, k);
    if (k < own_first) return;
    if constexpr (Job::kSolves) {
      if (k < diagonal) progress.await(k + 1);
      if (k >= diagonal && job.identity) return;
    }
    left.fetch(own_square(stage), 0, k);
  };

  Square<R> sums[kSquares] = {};
  typename SetAside<R, kSquares>::Memory memory;
  SetAside<R, kSquares> aside(memory);
  Sm80Pipeline<kStages, kStageElements * sizeof(R)> pipeline(reinterpret_cast<char*>(ring));
  pipeline.start(end - first, fill);
#pragma unroll 1
  for (int k = first; k < end; ++k) {
    if constexpr (Job::kSolves) {
      if (k >= diagonal && warp == warps - 1) {
        // This warp fetched the square on the diagonal, and prepares it before the barrier shows it to the
        // others.
        cp_async_wait_group<kStages - 2>();
        __syncwarp();
        DiagonalSquare<T>::invert_pivots(
            ring + (k - first) % kStages * kStageElements + (k - diagonal) * kSquareElements, job.diagonal);
      }
    }
    const R* const stage = reinterpret_cast<R*>(pipeline.next(fill));
    if (k < own_first) continue;
    if (k < diagonal) {
      aside.template before_step<kSquareEdge>(sums, k - own_first);
      add_column<T, 0>(sums, load_square(own_square(stage)), stage, kSquareElements, strip.squares,
                       job.conjugated);
    } else if constexpr (Job::kSolves) {
      aside.add_to(sums);
      solve_square(sums, job, row, k, own_square(stage), stage + (k - diagonal) * kSquareElements,
                   kSquareElements, end - k - 1);
      left.write(own_square(stage), 0, k);
    }
  }
  if constexpr (Job::kSolves) {
    if (strip.squares > 0) progress.announce(end);
  } else {
    aside.add_to(sums);
    store_strip(sums, job, matrix, row, top / kSquareEdge, own_ring, strip.squares);
  }
}

/// A thread needs about 64 registers beside its sums.
template <class T, int kSquares>
constexpr int kResidentBlocks = sizeof(Real<T>) * kSquares <= 32 ? 2 : 1;

template <class T, int kSquares, class Sizes>
__global__ void __launch_bounds__(kMostWarps* kWarpSize, kResidentBlocks<T, kSquares>)
    solve_direct_kernel(const __grid_constant__ SweepJob<T> job, Relay relay,
                        const __grid_constant__ Sizes sizes) {
  if (blockIdx.x == 0 && threadIdx.x == 0 && job.info != nullptr) *job.info = 0;
  relay.for_each_segment(job.skip, [&](int matrix, int group, int segment) {
    const int row = (group * (blockDim.x / kWarpSize) + warp_index()) * kSquareEdge;
    compute_tile<kSquares>(job_for(job, sizes, matrix), matrix, group, segment * kSquares * kSquareEdge,
                           relay.progress(matrix, row, job.left.rows));
  });
}

template <class T, int kSquares>
__global__ void __launch_bounds__(kMostWarps* kWarpSize, kResidentBlocks<T, kSquares>)
    multiply_direct_kernel(const __grid_constant__ ProductJob<T> job, int groups, int tiles, int64_t tasks) {
#pragma unroll 1
  for (int64_t task = blockIdx.x; task < tasks; task += gridDim.x) {
    const int64_t rows = task / tiles;
    const int matrix = static_cast<int>(rows / groups);
    if (job.skip(matrix)) continue;
    __syncthreads();
    compute_tile<kSquares>(job, matrix, static_cast<int>(rows - int64_t{matrix} * groups),
                           static_cast<int>(task - rows * tiles) * kSquares * kSquareEdge, Progress(nullptr));
  }
}

/// Calls `body` with the squares of a tile, as a constant, and the tiles that it takes to cover `out`.
template <class T, class Body>
void with_tile_width(const ProductJob<T>& job, int width, Body body) {
  const int reals = job.right.rows * kParts<T>;
  if (std::min(width, reals) <= kTileEdge / 2)
    return body(std::integral_constant<int, kTileStrips / 2>{}, ceil_div(reals, kTileEdge / 2));
  body(std::integral_constant<int, kTileStrips>{}, ceil_div(reals, kTileEdge));
}

}  // namespace

template <class T>
void solve_direct(const SweepJob<T>& job, int width, const RelayLayout& layout, const Queue& queue,
                  const SizeClass* members) {
  with_tile_width(job, width, [&](auto squares, int tiles) {
    const BlockShape shape(job.left.rows, int64_t{job.batch} * (layout.counters != nullptr ? tiles : 1),
                           queue.device);
    const Relay relay(job.batch, shape.groups, tiles, layout, queue.stream);
    constexpr int kSquares = squares.value;
    with_sizes(members, [&](auto sizes) {
      launch(solve_direct_kernel<T, kSquares, decltype(sizes)>, shape.grid<Real<T>>(relay.tasks(), kSquares),
             queue.stream, job, relay, sizes);
    });
  });
}

template <class T>
void multiply_direct(const ProductJob<T>& job, int width, const Queue& queue) {
  with_tile_width(job, width, [&](auto squares, int tiles) {
    const BlockShape shape(job.left.rows, int64_t{job.batch} * tiles, queue.device);
    const int64_t tasks = int64_t{job.batch} * shape.groups * tiles;
    launch(multiply_direct_kernel<T, squares.value>, shape.grid<Real<T>>(tasks, squares.value), queue.stream,
           job, shape.groups, tiles, tasks);
  });
}

BD_INSTANTIATE(solve_direct);
BD_INSTANTIATE(multiply_direct);

}  // namespace bd::cuda
