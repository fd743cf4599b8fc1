#include "device/warp_stage.cuh"
#include "eigen/fallback/jacobi.hpp"
#include "eigen/fallback/solvers.hpp"
#include "runtime/with_constant.hpp"

namespace bd::cuda::fallback {
namespace {

constexpr int kWarps = 2;

/// A thread per matrix. Shared memory is one stage per warp, whose own warp barriers order it; lanes leave
/// the sweeps one by one, so no matrix feels its neighbours.
template <class T, int N, bool kVectors>
__global__ void __launch_bounds__(kWarps* kWarpSize) jacobi_per_thread(EigenJob<T> job) {
  __shared__ WarpStage<T, N> stages[kWarps];
  WarpStage<T, N>& stage = stages[warp_index()];
  const int64_t first = (int64_t{blockIdx.x} * kWarps + warp_index()) * kWarpSize;
  const int64_t matrix = first + lane_index();
  stage.bind(job.a, first, job.batch);
  stage.load(triangle(job.upper), job.a.ld);

  if (matrix < job.batch) {
    Jacobi<T, N, kVectors> jacobi;
    int largest = 0;
#pragma unroll
    for (int k = 0; k < N * N; ++k) {
      const int i = k / N, j = k % N;
      if (i < j) continue;
      jacobi.entry(i, j) = job.upper ? stage(j, i) : stage(i, j);
      largest = max(largest, exponent_field(jacobi.entry(i, j)));
    }
    const Scaling<T> scaling(largest);
#pragma unroll
    for (int k = 0; k < N * N; ++k) {
      if (k / N >= k % N) jacobi.entry(k / N, k % N) = scaling.apply(jacobi.entry(k / N, k % N));
    }

    const bool solved = jacobi.solve() && scaling.finite();

    T* const w = job.w[matrix];
    job.info[matrix] = !solved;
#pragma unroll
    for (int j = 0; j < N; ++j) {
      const int rank = jacobi.rank(j);
      w[rank] = solved ? scaling.undo(jacobi.entry(j, j)) : not_a_number<T>();
#pragma unroll
      for (int i = 0; kVectors && i < N; ++i) stage(i, rank) = jacobi.vector_entry(i, j);
    }
  }
  if (kVectors) stage.store(Part::full, job.a.ld);
}

}  // namespace

template <class T>
void solve_per_thread(const EigenJob<T>& job, const Queue& queue) {
  with_constant<1, 8>(job.n, [&](auto order) {
    constexpr int N = decltype(order)::value;
    launch(job.vectors ? jacobi_per_thread<T, N, true> : jacobi_per_thread<T, N, false>,
           {dim3(ceil_div(job.batch, kWarps * kWarpSize)), kWarps * kWarpSize}, queue.stream, job);
  });
}

template void solve_per_thread(const EigenJob<float>&, const Queue&);
template void solve_per_thread(const EigenJob<double>&, const Queue&);

}  // namespace bd::cuda::fallback
