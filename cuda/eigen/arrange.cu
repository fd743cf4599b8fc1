// The copies to and from the arranged order. Block (x, y) takes matrix x, and its warps take columns in turn.
// There is no shared memory and no block barrier. Most matrices are not split, so the grids are small and end
// at once.
#include <algorithm>

#include "eigen/overlap.hpp"
#include "eigen/screen.hpp"
#include "ptx/flags.cuh"
#include "runtime/each_type.hpp"
#include "warp/warp.cuh"

namespace bd::cuda {
namespace {

constexpr int kWarps = 8;

template <class T>
Grid grid_for(const EigenJob<T>& job, const Queue& queue) {
  const int blocks = std::min(ceil_div(job.n, kWarps), ceil_div(4 * queue.device.multiprocessors, job.batch));
  return {dim3(job.batch, blocks), kWarps * kWarpSize};
}

template <class T>
__global__ void __launch_bounds__(kWarps* kWarpSize)
    copy_columns(EigenJob<T> job, Components components, Copied which, Batch<T> copies, bool upper) {
  wait_for_previous_kernel();
  const int64_t matrix = blockIdx.x;
  if (which == Copied::split_matrices && components.is_split[matrix] == 0) return;
  const ArrangedMatrix<T> a(job, matrix);
  for (int j = blockIdx.y * kWarps + warp_index(); j < job.n; j += gridDim.y * kWarps) {
    const Member column = components.member(matrix, j);
    T* __restrict__ const to = copies[matrix] + int64_t{copies.ld} * j;
#pragma unroll 4
    for (int i = lane_index(); i < job.n; i += kWarpSize)
      to[i] = (upper ? i <= j : i >= j) ? a(components.member(matrix, i), column) : T{};
  }
}

template <class T>
__global__ void __launch_bounds__(kWarps* kWarpSize)
    permute_rows(EigenJob<T> job, Components components, Store<Real<T>> scratch) {
  wait_for_previous_kernel();
  const int64_t matrix = blockIdx.x;
  if (components.is_split[matrix] == 0) return;
  const Member* __restrict__ const members = components.members + matrix * job.n;
  for (int j = blockIdx.y * kWarps + warp_index(); j < job.subset.count(job.n); j += gridDim.y * kWarps) {
    T* __restrict__ const column = job.a[matrix] + int64_t{job.a.ld} * j;
    T* __restrict__ const moved = reinterpret_cast<T*>(scratch[matrix]) + int64_t{job.n} * j;
#pragma unroll 4
    for (int i = lane_index(); i < job.n; i += kWarpSize) moved[members[i].origin] = column[i];
    __syncwarp();
#pragma unroll 4
    for (int i = lane_index(); i < job.n; i += kWarpSize) column[i] = moved[i];
  }
}

}  // namespace

template <class T>
void copy_arranged(const EigenJob<T>& job, const Components& components, Copied which, const Batch<T>& copies,
                   bool upper, const Queue& queue) {
  launch_following(copy_columns<T>, grid_for(job, queue), queue, job, components, which, copies, upper);
}

template <class T>
void restore_rows(const EigenJob<T>& job, const Components& components, const Store<Real<T>>& scratch,
                  const Queue& queue) {
  launch_following(permute_rows<T>, grid_for(job, queue), queue, job, components, scratch);
}

BD_INSTANTIATE(copy_arranged);
BD_INSTANTIATE(restore_rows);

}  // namespace bd::cuda
