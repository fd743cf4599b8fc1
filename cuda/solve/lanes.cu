// Solves for n <= 32 with a few right-hand sides, and factors first for posv, in the frame of
// lane_squares.cuh.
//
// A group takes a run of right-hand sides in turn, with its row of the square in registers for each sweep.
#include <algorithm>

#include "cholesky/diagonal_run.cuh"
#include "numerics/pivot.hpp"
#include "runtime/each_type.hpp"
#include "solve/kernels.hpp"
#include "solve/lane_squares.cuh"
#include "solve/own_sizes.hpp"

namespace bd::cuda {
namespace {

/// Replaces the square by its factor, as a lower triangle whichever was stored. Returns the info.
template <class T, int kEdge>
__device__ __forceinline__ int factor(StagedMatrix<T, kEdge>& square, int n, bool upper) {
  constexpr int kWidth = StagedMatrix<T, kEdge>::kWidth;
  LaneRow<T, kEdge> row(square, upper, false);
  Real<T> diagonal = real_part(square.at[row.lane()][row.lane()]), run = 0;
  __syncwarp();
  int good = 0;
  Pivot<Real<T>> pivot = take_pivot(from_lane(real_part(row.at[0]), 0, kEdge));
#pragma unroll
  for (int j = 0; j < kEdge; ++j) {
    if (j >= n) break;
    good += is_good_root(pivot.root);
    const T entry = row.lane() > j && row.lane() < n ? row.at[j] * pivot.inverse : T{};
    square.at[j][row.lane()] = row.lane() == j ? T(pivot.root) : entry;
    if (j + 1 == kEdge) break;
    // Taken before the broadcast, so that the root overlaps the update.
    const Real<T> before = has_diagonal_runs<T>(kEdge) ? diagonal + run : real_part(row.at[j + 1]);
    pivot = take_pivot(from_lane(minus_squared_modulus(before, entry), j + 1, kEdge));
    run = minus_squared_modulus(run, entry);
    if (ends_diagonal_run(j)) settle(diagonal, run);
    __syncwarp();
#pragma unroll
    for (int first = (j + 1) / kWidth * kWidth; first < kEdge; first += kWidth) {
      const Pack<T, kWidth> column = load_pack<kWidth>(&square.at[j][first]);
#pragma unroll
      for (int k = first; k < first + kWidth; ++k) {
        if (k > j) row.at[k] = plus_product(row.at[k], -entry, conjugate(column.at[k - first]));
      }
    }
  }
  __syncwarp();
  return info_from(good, n);
}

template <class T, int kEdge>
__device__ __forceinline__ void store_factor(const StagedMatrix<T, kEdge>& square, T* a, int ld, int n,
                                             bool upper) {
  const LaneRow<T, kEdge> row(square, upper, false);
  const ColumnRange wanted(row.lane(), n, n, upper ? Extent::upper : Extent::lower);
#pragma unroll
  for (int c = 0; c < kEdge; ++c) {
    if (wanted.has(c)) *pitched(a + row.lane(), ld, c) = row.at[c];
  }
}

/// Block (x, y) takes the x-th set of matrices and the y-th `run` of right-hand sides. With kFactors there is
/// one run, and job.info has an entry for each matrix.
template <class T, int kEdge, bool kFactors, class Sizes>
__global__ void __launch_bounds__(kSquareThreads)
    solve_lanes_kernel(VectorJob<T> all, int run, const __grid_constant__ Sizes sizes) {
  StagedMatrix<T, kEdge>& square = group_square<T, kEdge>();
  const int lane = threadIdx.x % kEdge;
  const int64_t matrix = group_matrix<kEdge>();
  if (!kFactors && matrix == 0 && lane == 0 && blockIdx.y == 0 && all.info != nullptr) *all.info = 0;
  const bool live = matrix < all.batch && !all.skip(matrix);
  const VectorJob<T>& job = job_for(all, sizes, live ? matrix : 0);
  const int first = blockIdx.y * run;
  int own_sides =
      kMixed<Sizes> ? job.nrhs - first : INT_MAX;  // The groups of a warp take equally many turns.
  int rows = live && own_sides > 0 ? job.n : 0;
  T* const a = job.a[live ? matrix : 0];
  square.fetch(a, job.a.ld, rows, rows, job.upper ? Extent::upper : Extent::lower);
  T* side = job.b[live ? matrix : 0] + int64_t{job.side_step} * first + int64_t{job.unknown_step} * lane;
  T next = lane < rows ? *side : T{};
  cp_async_wait_all();
  __syncwarp();

  if constexpr (kFactors) {
    const int info = factor(square, job.n, job.upper);
    store_factor(square, a, job.a.ld, rows, job.upper);
    if (live && lane == 0) job.info[matrix] = info;
    if (info != 0) rows = 0;
  }
  const auto pivot =
      lane < rows ? InversePivot<T>::of(square.at[lane][lane], job.diagonal) : InversePivot<T>{};
  for (int left = min(run, all.nrhs - first); left > 0; --left, side += job.side_step) {
    T x[1] = {kFactors ? next : job.alpha * next};
    if (left > 1 && own_sides > 1 && lane < rows) next = side[job.side_step];
#pragma unroll 1
    for (int sweep = 0; sweep < job.sweeps; ++sweep) {
      const bool backward = job.backward(sweep), conjugated = job.conjugates(backward);
      LaneRow<T, kEdge>(square, kFactors ? backward : job.transposes(backward), conjugated)
          .substitute(x, pivot.conjugated_if(conjugated), backward, kEdge);
      if (lane >= rows) x[0] = T{};
    }
    if (lane < rows) *side = x[0];
    if (kMixed<Sizes> && --own_sides == 0) rows = 0;
  }
}

template <class T, bool kFactors, class Sizes>
void launch_groups(const SolveProblem& problem, int run, const Sizes& sizes, const Queue& queue) {
  with_lane_squares(problem, [&](auto edge, unsigned blocks) {
    launch(solve_lanes_kernel<T, edge.value, kFactors, Sizes>,
           {dim3(blocks, ceil_div(problem.nrhs, run)), kSquareThreads}, queue.stream, VectorJob<T>(problem),
           run, sizes);
  });
}

}  // namespace

template <class T>
void solve_lanes(const SolveProblem& problem, const Queue& queue, const SizeClass* members) {
  // Long runs stage the triangle less often, and short ones spread a small batch over the device.
  constexpr int kLongestRun = 16, kMostRuns = 65535, kGroupsPerMultiprocessor = 128;
  const int64_t sides = int64_t{problem.batch} * problem.nrhs;
  const int64_t run =
      std::clamp<int64_t>(sides / (kGroupsPerMultiprocessor * queue.device.multiprocessors), 1, kLongestRun);
  with_sizes(members, [&](const auto& sizes) {
    launch_groups<T, false>(problem, std::max(static_cast<int>(run), ceil_div(problem.nrhs, kMostRuns)),
                            sizes, queue);
  });
}

template <class T>
void posv_lanes(const PosvProblem& problem, const Queue& queue) {
  launch_groups<T, true>({problem, problem.uplo, problem.nrhs, problem.a, problem.b, problem.info},
                         problem.nrhs, SameSizes{}, queue);
}

BD_INSTANTIATE(solve_lanes);
BD_INSTANTIATE(posv_lanes);

}  // namespace bd::cuda
