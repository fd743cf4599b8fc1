#include "eigen/prepare.hpp"

#include "device/warp.cuh"
#include "eigen/scaling.hpp"
#include "eigen/screen.hpp"

namespace bd::cuda {
namespace {

constexpr int kTile = 32;
constexpr int kWarps = 4;

/// Block (x, y, z) takes tile (y, z) of matrix x, if that lies in the stored triangle, and writes it and its
/// mirror image. Shared memory holds the tile; one barrier parts its writing from its reading.
template <class T>
__global__ void __launch_bounds__(kWarps* kWarpSize)
    mirror_scaled(EigenJob<T> job, const int* exponents, T* copies, int padded) {
  __shared__ T tile[kTile][kTile + 1];
  const int top = blockIdx.y * kTile, left = blockIdx.z * kTile, lane = lane_index(), warp = warp_index();
  if (job.upper ? top > left : top < left) return;
  const T* const a = job.a[blockIdx.x];
  const Scaling<T> scaling(exponents[blockIdx.x]);
#pragma unroll
  for (int step = 0; step < kTile; step += kWarps) {
    const int row = top + lane, column = left + warp + step;
    const bool inside = max(row, column) < job.n && (job.upper ? row <= column : row >= column);
    tile[warp + step][lane] = scaling.apply(inside ? a[int64_t{job.a.ld} * column + row] : T{0});
  }
  __syncthreads();
  T* const copy = copies + int64_t{padded} * padded * blockIdx.x;
#pragma unroll
  for (int step = 0; step < kTile; step += kWarps) {
    const int j = warp + step;
    const bool stored = top != left || (job.upper ? lane <= j : lane >= j);
    if (top + lane < padded && left + j < padded) {
      copy[int64_t{padded} * (left + j) + top + lane] = stored ? tile[j][lane] : tile[lane][j];
    }
    if (top != left && left + lane < padded && top + j < padded) {
      copy[int64_t{padded} * (top + j) + left + lane] = tile[lane][j];
    }
  }
}

}  // namespace

template <class T>
void prepare(const EigenJob<T>& job, int* exponents, T* copies, int padded, const Queue& queue) {
  screen(job, exponents, queue);
  const unsigned tiles = ceil_div(padded, kTile);
  launch(mirror_scaled<T>, {dim3(job.batch, tiles, tiles), kWarps * kWarpSize}, queue.stream, job, exponents,
         copies, padded);
}

template void prepare(const EigenJob<float>&, int*, float*, int, const Queue&);
template void prepare(const EigenJob<double>&, int*, double*, int, const Queue&);

}  // namespace bd::cuda
