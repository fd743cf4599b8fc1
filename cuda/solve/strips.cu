// Solves of any order with a few right-hand sides, which are bound by memory: a warp per run of 32 rows, and
// a lane per row. A block's rows are one segment of relay.cuh.
//
// A warp walks along its rows, one 32 x 32 piece at a time. Each is copied to the warp's own shared memory
// as it is stored, one square ahead, so both triangles and both sweeps read whole lines. The solutions of
// earlier segments come from B. Within the segment they come from the shared memory of the warp that found
// them, each published by one barrier.
#include <algorithm>

#include "runtime/each_type.hpp"
#include "solve/kernels.hpp"
#include "solve/lane_row.cuh"
#include "solve/own_sizes.hpp"
#include "solve/relay.cuh"

namespace bd::cuda {
namespace {

constexpr int kRun = kWarpSize;
constexpr int kMaxWarps = 8;

template <class T, int kSides>
struct WarpScratch {
  StagedMatrix<T, kRun> squares[2];
  alignas(16) T known[kSides][kRun];  ///< The solution that the warp is using, and in the end its own.
};

/// One warp's part of a segment. Runs are numbered in the order of the sweep.
template <class T, int kSides>
struct RunSweep {
  using Row = LaneRow<T, kRun>;

  const VectorJob<T>& job;
  WarpScratch<T, kSides>* scratch;
  const T* a;
  T* b;
  int sides;
  int runs;
  bool backward;

  [[nodiscard]] __device__ bool transposed() const { return job.transposes(backward); }
  [[nodiscard]] __device__ T& entry(int side, int row) const {
    return b[int64_t{job.side_step} * side + int64_t{job.unknown_step} * row];
  }
  [[nodiscard]] __device__ int start(int run) const { return kRun * (backward ? runs - 1 - run : run); }

  __device__ __forceinline__ void fetch(WarpScratch<T, kSides>& own, int mine, int other) const {
    const int row = start(transposed() ? other : mine), column = start(transposed() ? mine : other);
    const Extent extent = other != mine ? Extent::all : job.upper ? Extent::upper : Extent::lower;
    if (other <= mine) {
      own.squares[other % 2].fetch(a + int64_t{job.a.ld} * column + row, job.a.ld, job.n - row,
                                   job.n - column, extent);
    }
    cp_async_commit();
  }

  __device__ __forceinline__ void load(T (&x)[kSides], int run) const {
    const int row = start(run) + lane_index();
#pragma unroll
    for (int s = 0; s < kSides; ++s) x[s] = row < job.n && s < sides ? entry(s, row) : T{};
  }

  static __device__ __forceinline__ void share(WarpScratch<T, kSides>& own, const T (&x)[kSides]) {
#pragma unroll
    for (int s = 0; s < kSides; ++s) own.known[s][lane_index()] = x[s];
  }

  /// The segment has the runs from `first` up to `end`; `before` counts those of an earlier sweep.
  __device__ __forceinline__ void solve_segment(int first, int end, int before, Progress progress) const {
    WarpScratch<T, kSides>& own = scratch[warp_index()];
    const int mine = first + warp_index() < end ? first + warp_index() : -1;
    T x[kSides];
    InversePivot<T> pivot{};
    if (mine >= 0) {
#pragma unroll 1
      for (int other = 0; other < 2; ++other) fetch(own, mine, other);
      progress.await(before);
      load(x, mine);
#pragma unroll
      for (T& side : x) side *= job.alpha;
    }
    // Each row of the triangle is in registers before the wait for the solution that it multiplies.
#pragma unroll 1
    for (int other = 0; other < first && mine >= 0; ++other) {
      const Row row = next_row(own, mine, other, pivot);
      T known[kSides];
      progress.await(before + other + 1);
      load(known, other);
      share(own, known);
      __syncwarp();
      subtract(x, row, own);
    }
#pragma unroll 1
    for (int other = first; other < end; ++other) {
      Row row{};  // Left undefined, it would hold its registers while the pivots are inverted.
      if (other <= mine) row = next_row(own, mine, other, pivot);
      if (other == mine) solve(x, row, pivot, own, mine);
      __syncthreads();
      if (other == mine) progress.announce(before + mine + 1);
      if (other < mine) subtract(x, row, scratch[other - first]);
    }
  }

  /// Takes the older of the two pieces on their way, and starts the copy of another in its place. The pivots
  /// are inverted a piece early, while the warp would only wait for the run before its own.
  __device__ __forceinline__ Row next_row(WarpScratch<T, kSides>& own, int mine, int other,
                                          InversePivot<T>& pivot) const {
    if (other == max(mine - 1, 0)) {
      cp_async_wait_all();
      __syncwarp();
      const T entry = own.squares[mine % 2].at[lane_index()][lane_index()];
      if (start(mine) + lane_index() < job.n)
        pivot = InversePivot<T>::of(entry, job.diagonal).conjugated_if(job.conjugates(backward));
    }
    cp_async_wait_group<1>();
    __syncwarp();
    const Row row(own.squares[other % 2], transposed(), job.conjugates(backward));
    __syncwarp();
    fetch(own, mine, other + 2);
    return row;
  }

  static __device__ __forceinline__ void subtract(T (&x)[kSides], const Row& row,
                                                  const WarpScratch<T, kSides>& solver) {
#pragma unroll
    for (int s = 0; s < kSides; ++s) row.subtract(x[s], solver.known[s]);
  }

  __device__ __forceinline__ void solve(T (&x)[kSides], const Row& diagonal, InversePivot<T> pivot,
                                        WarpScratch<T, kSides>& own, int mine) const {
    // With a step this short, the looks at the order cost more than they save.
    diagonal.substitute(x, pivot, backward,
                        sizeof(T) == sizeof(float) && kSides == 1 ? kRun : job.n - start(mine));
    const int row = start(mine) + lane_index();
#pragma unroll
    for (int s = 0; s < kSides; ++s) {
      if (row >= job.n) x[s] = T{};
      if (row < job.n && s < sides) entry(s, row) = x[s];
    }
    share(own, x);
  }
};

/// The warps that must fit the registers of a multiprocessor: about as many as its shared memory holds. Left
/// to itself, the compiler takes twice the registers for no gain.
template <class T, int kSides>
constexpr int kResidentWarps = sizeof(T) == 4   ? (kSides == 1 ? 20 : 16)
                               : sizeof(T) == 8 ? 12
                                                : kMaxWarps;

template <class T, int kSides, class Sizes>
__global__ void __launch_bounds__(kResidentWarps<T, kSides>* kWarpSize, 1)
    solve_strips_kernel(VectorJob<T> all, Relay relay, const __grid_constant__ Sizes sizes) {
  if (blockIdx.x == 0 && threadIdx.x == 0 && all.info != nullptr) *all.info = 0;
  relay.for_each_segment(all.skip, [&](int matrix, int group, int segment) {
    const VectorJob<T>& job = job_for(all, sizes, matrix);
    const int warps = blockDim.x / kWarpSize, runs = ceil_div(job.n, kRun), segments = ceil_div(runs, warps);
    const int sweep = segment >= segments ? 1 : 0, first = (segment - sweep * segments) * warps,
              side = group * kSides;
    if (kMixed<Sizes> && (segment >= job.sweeps * segments || side >= job.nrhs)) return;
    const RunSweep<T, kSides> system{job,
                                     dynamic_shared<WarpScratch<T, kSides>>(),
                                     job.a[matrix],
                                     job.b[matrix] + int64_t{job.side_step} * side,
                                     job.nrhs - side,
                                     runs,
                                     job.backward(sweep)};
    system.solve_segment(first, min(first + warps, runs), sweep * runs,
                         relay.progress(matrix, side, all.nrhs));
  });
}

template <class T, int kSides, class Sizes>
void launch_groups(const SolveProblem& problem, const RelayLayout& layout, const Sizes& sizes,
                   const Queue& queue) {
  const bool relayed = layout.counters != nullptr;
  constexpr size_t kWarpBytes = sizeof(WarpScratch<T, kSides>);
  const VectorJob<T> job(problem);
  const int runs = ceil_div(job.n, kRun), groups = ceil_div(job.nrhs, kSides);
  // Warps idle while those before them substitute, so a block gets no more than it takes to fill the device.
  const int64_t room = (queue.device.shared_bytes_per_block - Relay::kSharedBytes) / kWarpBytes;
  const int64_t resident = std::min<int64_t>(room, kResidentWarps<T, kSides>);
  const int64_t spare = resident * queue.device.multiprocessors / (int64_t{job.batch} * groups);
  const auto most = static_cast<int>(std::min<int64_t>({kMaxWarps, room, std::max<int64_t>(spare, 1)}));
  const int segments = ceil_div(runs, relayed ? std::min<int>(kMaxWarps, room) : most);
  const unsigned warps = ceil_div(runs, segments);
  const Relay relay(job.batch, groups, job.sweeps * segments, layout, queue.stream);
  launch(solve_strips_kernel<T, kSides, Sizes>,
         {blocks_for(relay.tasks()), warps * kWarpSize, warps * kWarpBytes}, queue.stream, job, relay, sizes);
}

}  // namespace

template <class T>
void solve_strips(const SolveProblem& problem, const RelayLayout& layout, const Queue& queue,
                  const SizeClass* members) {
  // Larger groups read the triangle less often, once there are enough of them to fill the device.
  const int64_t large_groups = int64_t{problem.batch} * ceil_div(problem.nrhs, 2 * kStripSides);
  const int runs = ceil_div(problem.n, kRun);
  const int busy_warps =
      std::clamp(runs, 2, layout.counters != nullptr ? INT_MAX : kMaxWarps / 2);  // Of a group.
  if (members == nullptr && (problem.nrhs - 1) % (2 * kStripSides) >= kStripSides &&
      large_groups * busy_warps >= 16 * queue.device.multiprocessors)
    return launch_groups<T, 2 * kStripSides>(problem, layout, SameSizes{}, queue);
  with_sizes(members, [&](const auto& sizes) {
    if (problem.nrhs == 1) return launch_groups<T, 1>(problem, layout, sizes, queue);
    launch_groups<T, kStripSides>(problem, layout, sizes, queue);
  });
}

BD_INSTANTIATE(solve_strips);

}  // namespace bd::cuda
