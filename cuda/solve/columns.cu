// Solves of order n <= 32 with several right-hand sides: a lane per right-hand side.
//
// A group of kEdge lanes takes kEdge right-hand sides of one matrix. It stages them and the triangle in its
// own shared memory, in the order of the sweep. Each lane then substitutes in its registers, while all read
// the same entries of the triangle. Groups meet only in warp barriers; one with no work runs along on zeros.
#include "ptx/cp_async.cuh"
#include "runtime/each_type.hpp"
#include "solve/inverse_pivot.hpp"
#include "solve/kernels.hpp"
#include "solve/lane_squares.cuh"
#include "solve/own_sizes.hpp"

namespace bd::cuda {
namespace {

template <class T, int kEdge>
struct Scratch {
  StagedMatrix<T, kEdge> triangle;  ///< [column][row]
  StagedMatrix<T, kEdge> sides;     ///< [right-hand side][unknown]
  T lifts[kEdge];  ///< Of the pivots. They also make the groups of a warp start in different banks.
};

/// Calls `move(shared, global, inside)` on the entries of `rows` rows from `top` on, and on the padding that
/// makes them a square. Row i goes to square.at[i], or if `transposed` across those.
template <class T, int kEdge, class Move>
__device__ __forceinline__ void for_each_entry(const MatrixView<T>& view, int top, int rows,
                                               StagedMatrix<T, kEdge>& square, bool transposed, Move move) {
  constexpr int kPitch = StagedMatrix<T, kEdge>::kPitch;
  const int lane = threadIdx.x % kEdge;
  const bool down = view.runs_down(), triangular = view.above == 0;
  // The lanes follow the contiguous direction, and the loop the other.
  const int first = triangular && !down ? lane : 0;
  const int end = down ? (lane < rows ? view.end_column(lane + 1) : 0) : (lane < view.columns ? rows : 0);
  T* const global = down ? view.at(top + lane, 0) : view.at(top, lane);
  const int step = down ? view.column_step : view.row_step, pitch = down == transposed ? kPitch : 1;
  T* const shared = square.at[0] + lane * (kPitch + 1 - pitch);
#pragma unroll
  for (int i = 0; i < kEdge; ++i) move(shared + i * pitch, pitched(global, step, i), i >= first && i < end);
}

template <class T, int kEdge>
__device__ __forceinline__ void substitute(Scratch<T, kEdge>& scratch, const SweepJob<T>& job) {
  constexpr int kWidth = StagedMatrix<T, kEdge>::kWidth;
  const int lane = threadIdx.x % kEdge, n = job.right.rows;
  // Conjugating the unknowns stands in for conjugating the triangle.
  const auto seen = [&](T x) { return job.conjugated ? conjugate(x) : x; };
  T& diagonal = scratch.triangle.at[lane][lane];
  const auto pivot = lane < n ? InversePivot<T>::of(diagonal, job.diagonal) : InversePivot<T>{};
  diagonal = pivot.inverse;
  scratch.lifts[lane] = pivot.lift;
  LaneRow<T, kEdge> x(scratch.sides, true, false);
#pragma unroll
  for (T& entry : x.at) entry = seen(job.alpha * entry);
  __syncwarp();
#pragma unroll
  for (int k = 0; k < kEdge; ++k) {
    if (k % 4 == 0 && k >= n) break;
#pragma unroll
    for (int first = k / kWidth * kWidth; first < kEdge; first += kWidth) {
      const Pack<T, kWidth> column = load_pack<kWidth>(&scratch.triangle.at[k][first]);
#pragma unroll
      for (int i = first; i < first + kWidth; ++i) {
        if (i == k)
          x.at[k] = InversePivot<T>{column.at[i - first], real_part(scratch.lifts[k])}.divide(x.at[k]);
        if (i > k) x.at[i] = plus_product(x.at[i], -column.at[i - first], x.at[k]);
      }
    }
  }
#pragma unroll
  for (int first = 0; first < kEdge; first += kWidth) {
    Pack<T, kWidth> part;
#pragma unroll
    for (int i = 0; i < kWidth; ++i) part.at[i] = seen(x.at[first + i]);
    store_pack(&scratch.sides.at[lane][first], part);
  }
}

/// A matrix has `groups` groups of lanes.
template <class T, int kEdge, class Sizes>
__global__ void __launch_bounds__(kSquareThreads)
    solve_columns_kernel(const __grid_constant__ Sweeping<T> work, unsigned groups,
                         const __grid_constant__ Sizes sizes) {
  Scratch<T, kEdge>& scratch = dynamic_shared<Scratch<T, kEdge>>()[threadIdx.x / kEdge];
  const SweepJob<T>& any = work.sweeps[0];
  if (blockIdx.x == 0 && threadIdx.x == 0 && any.info != nullptr) *any.info = 0;
  const int64_t group = group_matrix<kEdge>(), owner = groups == 1 ? group : group / groups;
  const bool live = owner < any.batch && !any.skip(owner);
  const int64_t matrix = live ? owner : 0;
  const int top = live ? static_cast<int>(group - owner * groups) * kEdge : 0;
  const int sides = live ? min(kEdge, job_for(any, sizes, matrix).left.rows - top) : 0;
  const auto fetch = [](T* shared, const T* global, bool inside) { cp_async(shared, global, inside); };
#pragma unroll 1
  for (int sweep = 0; sweep < work.count; ++sweep) {
    const SweepJob<T>& job = job_for(work.sweeps[sweep], sizes, matrix);
    const MatrixView<T> x = job.left[matrix];
    for_each_entry(job.right[matrix], 0, live ? job.right.rows : 0, scratch.triangle, true, fetch);
    for_each_entry(x, top, sides, scratch.sides, false, fetch);
    cp_async_wait_all();
    __syncwarp();
    substitute(scratch, job);
    __syncwarp();
    for_each_entry(x, top, sides, scratch.sides, false, [](const T* shared, T* global, bool inside) {
      const T entry = *shared;
      if (inside) *global = entry;
    });
    __syncwarp();
  }
}

}  // namespace

template <class T>
void solve_columns(const SolveProblem& problem, const Queue& queue, const SizeClass* members) {
  with_lane_squares(problem, [&](auto edge, unsigned /*blocks*/) {
    constexpr int kGroupsPerBlock = kSquareThreads / edge.value;
    const int groups = ceil_div(problem.nrhs, edge.value);
    const Grid grid{blocks_for(ceil_div<int64_t>(int64_t{problem.batch} * groups, kGroupsPerBlock)),
                    kSquareThreads, kGroupsPerBlock * sizeof(Scratch<T, edge.value>)};
    with_sizes(members, [&](auto sizes) {
      launch(solve_columns_kernel<T, decltype(edge)::value, decltype(sizes)>, grid, queue.stream,
             sweeps_of<T>(problem), groups, sizes);
    });
  });
}

BD_INSTANTIATE(solve_columns);

}  // namespace bd::cuda
