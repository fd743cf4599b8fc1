// The first and the last kernel around cuSOLVER. Neither has shared memory or a barrier.
#include "eigen/cusolver/kernels.hpp"
#include "runtime/each_type.hpp"
#include "warp/warp.cuh"

namespace bd::cuda {
namespace {

constexpr int kWarps = 8;

/// Block (x, y) takes matrix x, and a thread one index.
template <class T>
__global__ void __launch_bounds__(kWarps* kWarpSize) solve_lone_indices(int n, Solution<T> solution) {
  const int64_t matrix = blockIdx.x;
  const int i = blockIdx.y * kWarps * kWarpSize + threadIdx.x;
  if (i >= n) return;
  if (i == 0) solution.failed[matrix] = 0;
  solution.component_info[matrix * n + i] = 0;
  const Member member = solution.components.member(matrix, i);
  if (solution.components.is_split[matrix] == 0 || member.end - member.first > 1) return;
  T& entry = solution.vectors[(matrix * n + i) * n + i];
  solution.values[matrix * n + i] = real_part(entry);
  entry = 1;
}

/// Block (x, y) takes matrix x; each warp counts the rank of one eigenvalue and moves its pair there.
template <class T>
__global__ void __launch_bounds__(kWarps* kWarpSize) move_to_rank(EigenJob<T> job, Solution<T> solution) {
  using R = Real<T>;
  const int64_t matrix = blockIdx.x;
  const int mine = blockIdx.y * kWarps + warp_index();
  if (mine >= job.n) return;
  const auto member = [&](int i) { return solution.components.member(matrix, i); };
  const auto unscaled = [&](int i) {
    return Scaling<R>(member(i).field).undo(solution.values[matrix * job.n + i]);
  };
  const R value = unscaled(mine);
  const bool failed =
      !Scaling<R>(solution.components.exponents[matrix]).finite() || solution.failed[matrix] != 0;
  int rank = 0;
  for (int i = lane_index(); i < job.n; i += kWarpSize) {
    const R other = unscaled(i);
    rank += other < value || (other == value && i < mine);
  }
  rank = job.subset.place(failed ? mine : __reduce_add_sync(kAllLanes, rank), job.n);
  if (lane_index() == 0) {
    if (rank >= 0) job.w[matrix][rank] = failed ? not_a_number<R>() : value;
    if (mine == 0) job.info[matrix] = failed;
  }
  if (!job.vectors || failed || rank < 0) return;
  const T* __restrict__ const from = solution.vectors + (matrix * job.n + mine) * job.n;
  T* __restrict__ const to = job.a[matrix] + int64_t{job.a.ld} * rank;
#pragma unroll 4
  for (int i = lane_index(); i < job.n; i += kWarpSize) to[member(i).origin] = from[i];
}

}  // namespace

template <class T>
void start_solution(const EigenJob<T>& job, const Solution<T>& solution, const Queue& queue) {
  launch(solve_lone_indices<T>, {dim3(job.batch, ceil_div(job.n, kWarps * kWarpSize)), kWarps * kWarpSize},
         queue.stream, job.n, solution);
}

template <class T>
void write_results(const EigenJob<T>& job, const Solution<T>& solution, const Queue& queue) {
  launch(move_to_rank<T>, {dim3(job.batch, ceil_div(job.n, kWarps)), kWarps * kWarpSize}, queue.stream, job,
         solution);
}

BD_INSTANTIATE(start_solution);
BD_INSTANTIATE(write_results);

}  // namespace bd::cuda
