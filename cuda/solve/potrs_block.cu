// Solves with a Cholesky factor of any order: a block per matrix and group of right-hand sides.
//
// Both substitutions are left-looking, in steps of 32 rows, with a lane per row. The warps share a step's
// 32 x 32 tiles. Each copies its tile to its own part of shared memory along whichever direction is
// contiguous, so that both triangles and both sweeps read whole sectors. The warp that gets the diagonal tile
// adds up the others' sums after one barrier and substitutes; a second barrier publishes its solution, which
// lives in B.
#include <algorithm>

#include "device/async_copy.cuh"
#include "device/warp.cuh"
#include "solve/kernels.hpp"

namespace bd::cuda {
namespace {

constexpr int kStep = kWarpSize;
constexpr int kMaxWarps = 8;
constexpr int kWideGroup = 8;

template <class T, int kSides>
struct WarpScratch {
  T tile[kStep][kStep + 1];  ///< [column][row] of the matrix as stored.
  T sums[kSides][kStep];
};

template <class T, int kSides>
struct Substitution {
  WarpScratch<T, kSides>* scratch;
  const T* a;
  T* b;
  int lda, ldb, n, sides;
  bool upper;

  /// Copies a tile of the stored matrix, with zeros outside its triangle.
  __device__ void fetch(WarpScratch<T, kSides>& mine, int first_row, int first_column) const {
    const int row = first_row + lane_index();
    const T* source = a + int64_t{lda} * first_column + row;
    __syncwarp();
#pragma unroll 8
    for (int c = 0; c < kStep; ++c, source += lda) {
      const int column = first_column + c;
      copy_async(&mine.tile[c][lane_index()], source,
                 upper ? row <= column && column < n : column <= row && row < n);
    }
    wait_copies();
    __syncwarp();
  }

  __device__ void load_sides(T (&x)[kSides], int row) const {
#pragma unroll
    for (int s = 0; s < kSides; ++s) x[s] = row < n && s < sides ? b[int64_t{ldb} * s + row] : T{};
  }

  template <bool kBackward>
  __device__ void sweep() const {
    const int lane = lane_index(), warp = warp_index(), warps = blockDim.x / kWarpSize,
              steps = ceil_div(n, kStep);
    const bool transposed = upper != kBackward;
    WarpScratch<T, kSides>& mine = scratch[warp];
    const T* const my_row = transposed ? &mine.tile[lane][0] : &mine.tile[0][lane];
    const int pitch = transposed ? 1 : kStep + 1;
    const auto start_of = [&](int step) { return kStep * (kBackward ? steps - 1 - step : step); };

    for (int step = 0; step < steps; ++step) {
      const int start = start_of(step);
      T sums[kSides] = {}, x[kSides];
      for (int earlier = warp; earlier <= step; earlier += warps) {
        const int other = start_of(earlier);
        load_sides(x, other + lane);
        fetch(mine, transposed ? other : start, transposed ? start : other);
        if (earlier == step) break;
#pragma unroll 8
        for (int c = 0; c < kStep; ++c) {
          const T coefficient = my_row[c * pitch];
#pragma unroll
          for (int s = 0; s < kSides; ++s) sums[s] += coefficient * __shfl_sync(kAllLanes, x[s], c);
        }
      }
#pragma unroll
      for (int s = 0; s < kSides; ++s) mine.sums[s][lane] = sums[s];
      __syncthreads();
      if (warp == step % warps) {
        for (int w = 0; w < warps; ++w) {
#pragma unroll
          for (int s = 0; s < kSides; ++s) x[s] -= scratch[w].sums[s][lane];
        }
        substitute<kBackward>(x, my_row, pitch, start);
      }
      __syncthreads();
    }
  }

  template <bool kBackward>
  __device__ void substitute(T (&x)[kSides], const T* my_row, int pitch, int start) const {
    const int lane = lane_index(), rows = min(kStep, n - start);
    const Real<T> inverse = lane < rows ? 1 / real_part(my_row[lane * pitch]) : 0;
#pragma unroll 4
    for (int i = 0; i < rows; ++i) {
      const int c = kBackward ? rows - 1 - i : i;
      const T coefficient = my_row[c * pitch];
#pragma unroll
      for (int s = 0; s < kSides; ++s) {
        const T solved = __shfl_sync(kAllLanes, x[s] * inverse, c);
        if (kBackward ? lane < c : lane > c) x[s] -= coefficient * solved;
      }
    }
#pragma unroll
    for (int s = 0; s < kSides; ++s) {
      if (lane < rows && s < sides) b[int64_t{ldb} * s + start + lane] = x[s] * inverse;
    }
  }
};

template <class T, int kSides>
__global__ void __launch_bounds__(kMaxWarps* kWarpSize)
    potrs_block_kernel(Batch<T> a, Batch<T> b, int n, int nrhs, int64_t jobs, bool upper, int* info,
                       Skip skip, Sweeps sweeps) {
  if (blockIdx.x == 0 && threadIdx.x == 0 && info != nullptr) *info = 0;
  const int groups = ceil_div(nrhs, kSides);
  for (int64_t job = blockIdx.x; job < jobs; job += gridDim.x) {
    const int64_t matrix = job / groups;
    if (skip(matrix)) continue;
    const int first = static_cast<int>(job - matrix * groups) * kSides;
    const Substitution<T, kSides> system{dynamic_shared<WarpScratch<T, kSides>>(),
                                         a[matrix],
                                         b[matrix] + int64_t{b.ld} * first,
                                         a.ld,
                                         b.ld,
                                         n,
                                         nrhs - first,
                                         upper};
    if (sweeps != Sweeps::backward) system.template sweep<false>();
    if (sweeps != Sweeps::forward) system.template sweep<true>();
  }
}

template <class T, int kSides>
void launch_groups(const PotrsProblem& problem, const Queue& queue) {
  const int64_t jobs = int64_t{problem.batch} * ceil_div(problem.nrhs, kSides);
  const unsigned warps = std::min(kMaxWarps, ceil_div(problem.n, kStep));
  launch(potrs_block_kernel<T, kSides>,
         {blocks_for(jobs), warps * kWarpSize, warps * sizeof(WarpScratch<T, kSides>)}, queue.stream,
         problem.a.as<T>(), problem.b.as<T>(), problem.n, problem.nrhs, jobs, problem.upper(), problem.info,
         problem.skip, problem.sweeps);
}

}  // namespace

void potrs_block(const PotrsProblem& problem, const Queue& queue) {
  with_scalar(problem.type, [&](auto zero) {
    using T = decltype(zero);
    problem.nrhs == 1 ? launch_groups<T, 1>(problem, queue) : launch_groups<T, kWideGroup>(problem, queue);
  });
}

}  // namespace bd::cuda
