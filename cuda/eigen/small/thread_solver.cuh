// The eigensolver for tiny matrices: a thread per matrix, in registers.
//
// Each warp stages its 32 matrices through its own part of shared memory, so there is no block barrier. Lanes
// leave the iteration one by one, so no matrix feels its neighbours.
#pragma once

#include "eigen/small/shapes.hpp"
#include "eigen/small/solvers.hpp"
#include "numerics/register_solver.hpp"
#include "runtime/with_constant.hpp"
#include "warp/warp_stage.cuh"

namespace bd::cuda::small {

template <class T, int N>
constexpr int kWarps = N <= 4                    ? 4
                       : N* N * sizeof(T) <= 512 ? 2
                                                 : 1;

/// The warps that a multiprocessor must hold, or 0 to let the compiler choose. It would give these instances
/// registers that only split or graded matrices use, at up to a third more time for the others.
template <class T, int N, bool kVectors>
constexpr int resident_warps() {
  if (kIsComplex<T>) return 0;
  if (kVectors) return N == (sizeof(T) == 4 ? 11 : 7) ? 12 : 0;
  return sizeof(T) == 4 ? 0 : N == 6 ? 20 : N == 7 ? 16 : N == 9 ? 12 : 0;
}

template <class T, int N, bool kVectors>
constexpr int kResidentBlocks = resident_warps<T, N, kVectors>() / kWarps<T, N>;

template <class T, int N, bool kVectors>
__global__ void __launch_bounds__(kWarps<T, N>* kWarpSize, kResidentBlocks<T, N, kVectors>)
    solve_in_registers(const __grid_constant__ ClassJob<T> job) {
  WarpStage<T, N>& stage = dynamic_shared<WarpStage<T, N>>()[warp_index()];
  const unsigned number = blockIdx.x * kWarps<T, N> * kWarpSize + threadIdx.x, count = job.batch;
  const ClassMember matrix = job.member(min(number, count - 1));
  stage.bind(number < count ? job.a[matrix.index] : nullptr, matrix.lda);
  stage.load_triangle(job.upper);

  if (number < count) {
    RegisterSolver<T, N, kVectors> solver(&stage(0, 0));
#pragma unroll
    for (int k = 0; k < N * N; ++k) {
      const int i = k % N, j = k / N;
      if (i < j) solver(i, j) = job.upper ? stage(i, j) : conjugate(stage(j, i));
      if (i == j) solver(i, j) = real_part(stage(i, j));
    }
    job.info[matrix.index] = !solver.solve();
    Real<T>* const w = job.w[matrix.index];
    int places[N];
#pragma unroll
    for (int j = 0; j < N; ++j) {
      places[j] = job.place(solver.rank(j), N);
      if (places[j] < job.subset.count(N)) w[places[j]] = solver.eigenvalue(j);
    }
#pragma unroll
    for (int i = 0; kVectors && i < N; ++i) {
      T row[N];  // It may lie in the staged copy.
#pragma unroll
      for (int j = 0; j < N; ++j) row[j] = solver(i, j);
#pragma unroll
      for (int j = 0; j < N; ++j) stage(i, places[j]) = row[j];
    }
  }
  if (kVectors) stage.store_whole();
}

template <int kLeast, int kMost, class T>
void launch_threads(const ClassJob<T>& job, const Queue& queue) {
  with_constant<kLeast, kMost>(job.n, [&](auto order) {
    constexpr int N = decltype(order)::value;
    launch(job.vectors ? solve_in_registers<T, N, true> : solve_in_registers<T, N, false>,
           {dim3(ceil_div(job.batch, kWarps<T, N> * kWarpSize)), kWarps<T, N> * kWarpSize,
            kWarps<T, N> * sizeof(WarpStage<T, N>)},
           queue.stream, job);
  });
}

}  // namespace bd::cuda::small
