// Solves of small order with several right-hand sides: four lanes, a quad, per right-hand side.
//
// A block stages one whole triangle, as 8 x 8 fragments, fragment column after fragment column. Each warp
// then solves for eight right-hand sides on its own. Lane m of a quad, its member m, keeps the unknowns m, m
// + 4, ... in registers. Eight at a time are substituted across the quad, which leaves them in all four
// lanes, and are then subtracted from the rest. Unknowns leave from the front, and the others move up, so
// that the loop can name its registers by constants.
#include "mma/any_scale_square.cuh"
#include "ptx/cp_async.cuh"
#include "runtime/each_type.hpp"
#include "solve/inverse_pivot.hpp"
#include "solve/kernels.hpp"
#include "solve/own_sizes.hpp"
#include "solve/plans.hpp"

namespace bd::cuda {
namespace {

constexpr int kQuad = 4;
constexpr int kWarpSides = kWarpSize / kQuad;
constexpr int kMostWarps = 8;

// Neighbouring lanes are the same member of two quads, so a load of 16 bytes serves half a warp at once.
__device__ __forceinline__ int member() { return lane_index() / 2 % kQuad; }
__device__ __forceinline__ int quad() { return lane_index() / (2 * kQuad) * 2 + lane_index() % 2; }

template <class T>
__device__ __forceinline__ T from_member(T value, int source) {
  return from_lane(value, 2 * source + lane_index() % 2, 2 * kQuad);
}

/// Row-major. The pitch lets the members read a row each from different banks.
template <class T>
struct alignas(16) StagedFragment {
  using Row = Pack<T, kFragmentEdge>;
  static constexpr int kPitch = kFragmentEdge + (sizeof(T) > 4 ? 16 / sizeof(T) : 0);

  T at[kFragmentEdge][kPitch];

  /// The lane's upper (0) or lower (1) row.
  [[nodiscard]] __device__ Row row(int half) const {
    return load_pack<kFragmentEdge>(at[kQuad * half + member()]);
  }
};

/// A triangle of `count` fragment columns in shared memory, and behind it the inverses of its pivots.
template <class T>
struct StagedTriangle {
  int count;

  [[nodiscard]] BD_HOST_DEVICE int before(int column) const { return column * (2 * count + 1 - column) / 2; }
  [[nodiscard]] size_t bytes() const {
    return before(count) * sizeof(StagedFragment<T>) + count * kFragmentEdge * sizeof(InversePivot<T>);
  }

  /// Its fragments start with the one on the diagonal.
  [[nodiscard]] __device__ StagedFragment<T>* column(int index) const {
    return dynamic_shared<StagedFragment<T>>() + before(index);
  }
  [[nodiscard]] __device__ InversePivot<T>* pivots() const {
    return reinterpret_cast<InversePivot<T>*>(column(count));
  }

  /// The block starts the copy. Eight lanes follow the direction that is contiguous in global memory.
  __device__ __forceinline__ void fetch(const MatrixView<T>& l) const {
    const int near = lane_index() % kFragmentEdge, far = lane_index() / kFragmentEdge;
    const int r = l.runs_down() ? near : far, c = l.runs_down() ? far : near;
    // A lane's second entry of a fragment lies this far below and beside its first.
    const int below = l.runs_down() ? 0 : kQuad, beside = kQuad - below;
    const int far_step = l.runs_down() ? l.column_step : l.row_step;
#pragma unroll 1
    for (int p = warp_index(); p < count; p += blockDim.x / kWarpSize) {
      const int left = p * kFragmentEdge + c;
      StagedFragment<T>* fragment = column(p);
      const T* global = l.at(p * kFragmentEdge + r, left);
#pragma unroll 2
      for (int row = p * kFragmentEdge + r; row < count * kFragmentEdge; row += kFragmentEdge, ++fragment) {
        cp_async(&fragment->at[r][c], global, row >= left && row < l.rows);
        cp_async(&fragment->at[r + below][c + beside], pitched(global, far_step, kQuad),
                 row + below >= left + beside && row + below < l.rows);
        global = pitched(global, l.row_step, kFragmentEdge);
      }
    }
  }

  /// The block calls it between two barriers. Past the order, unknowns become zero.
  __device__ __forceinline__ void invert_pivots(int order, Diagonal diagonal) const {
#pragma unroll 1
    for (int i = threadIdx.x; i < count * kFragmentEdge; i += blockDim.x) {
      const T entry = column(i / kFragmentEdge)->at[i % kFragmentEdge][i % kFragmentEdge];
      pivots()[i] = i < order ? InversePivot<T>::of(entry, diagonal) : InversePivot<T>{};
    }
  }
};

/// Solves with a fragment on the diagonal. The lane's own two unknowns end in `x`, and all eight in `known`.
template <class T>
__device__ __forceinline__ void substitute(T (&x)[2], T (&known)[kFragmentEdge],
                                           const StagedFragment<T>& fragment, const InversePivot<T>* pivots) {
  const typename StagedFragment<T>::Row rows[2] = {fragment.row(0), fragment.row(1)};
#pragma unroll
  for (int h = 0; h < 2; ++h) {
    const InversePivot<T> pivot = pivots[kQuad * h + member()];
#pragma unroll
    for (int m = 0; m < kQuad; ++m) {
      const int j = kQuad * h + m;
      known[j] = from_member(pivot.divide(x[h]), m);
      if (m + 1 < kQuad && member() > m) x[h] = plus_product(x[h], -rows[h].at[j], known[j]);
      if (h == 0) x[1] = plus_product(x[1], -rows[1].at[j], known[j]);
    }
    x[h] = pivot.divide(x[h]);
  }
}

/// One sweep of the block's right-hand sides, of which this lane has the given one. Conjugating the unknowns
/// stands in for conjugating the triangle.
template <int kMostFragments, class T>
__device__ __forceinline__ void sweep(const SweepJob<T>& job, int64_t matrix, int side) {
  const StagedTriangle<T> triangle{ceil_div(job.right.rows, kFragmentEdge)};
  const auto seen = [&](T x) { return job.conjugated ? conjugate(x) : x; };
  const MatrixView<T> l = job.right[matrix];
  T* entry = job.left[matrix].at(side, member());
  triangle.fetch(l);
  const int step = job.left.column_step;
  int left = side < job.left.rows ? l.rows - member() : 0;  // The unknowns from `entry` on.
  T x[kMostFragments][2];
#pragma unroll
  for (int i = 0; i < 2 * kMostFragments; ++i)
    x[i / 2][i % 2] = kQuad * i < left ? *pitched(entry, step, kQuad * i) : T{};
  cp_async_wait_all();
  __syncthreads();
  triangle.invert_pivots(l.rows, job.diagonal);
#pragma unroll
  for (int i = 0; i < 2 * kMostFragments; ++i) x[i / 2][i % 2] = seen(job.alpha * x[i / 2][i % 2]);
  __syncthreads();

#pragma unroll 1
  for (int p = 0; p < triangle.count; ++p) {
    const StagedFragment<T>* const column = triangle.column(p);
    T known[kFragmentEdge];
    substitute(x[0], known, column[0], triangle.pivots() + p * kFragmentEdge);
#pragma unroll
    for (int h = 0; h < 2; ++h, left -= kQuad, entry = pitched(entry, step, kQuad)) {
      if (left > 0) *entry = seen(x[0][h]);
    }
    for_first<kMostFragments - 1>(triangle.count - p - 1, [&](auto index) {
      constexpr int q = index.value;
#pragma unroll
      for (int h = 0; h < 2; ++h) {
        const auto row = column[q + 1].row(h);
        x[q][h] = x[q + 1][h];
#pragma unroll
        for (int j = 0; j < kFragmentEdge; ++j) x[q][h] = plus_product(x[q][h], -row.at[j], known[j]);
      }
    });
  }
}

/// Block (x, y) takes matrix x, and every gridDim.y-th group of its right-hand sides from the y-th on.
template <class T, int kMostFragments, class Sizes>
__global__ void __launch_bounds__(kMostWarps* kWarpSize)
    solve_quads_kernel(const __grid_constant__ Sweeping<T> work, const __grid_constant__ Sizes sizes) {
  const SweepJob<T>& any = work.sweeps[0];
  if (blockIdx.x == 0 && blockIdx.y == 0 && threadIdx.x == 0 && any.info != nullptr) *any.info = 0;
  if (any.skip(blockIdx.x)) return;
  const unsigned sides = job_for(any, sizes, blockIdx.x).left.rows, group = blockDim.x / kQuad;
#pragma unroll 1
  for (unsigned first = blockIdx.y * group; first < sides; first += gridDim.y * group) {
    const unsigned side = min(first + warp_index() * kWarpSides + quad(), sides);
#pragma unroll 1
    for (int i = 0; i < work.count; ++i) {
      sweep<kMostFragments>(job_for(work.sweeps[i], sizes, blockIdx.x), blockIdx.x, side);
      __syncthreads();
    }
  }
}

}  // namespace

template <class T>
void solve_quads(const SolveProblem& problem, const Queue& queue, const SizeClass* members) {
  constexpr int kFew = 8, kMost = quads_max_order(sizeof(T)) / kFragmentEdge, kMostGridRows = 65535;
  const StagedTriangle<T> triangle{ceil_div(problem.n, kFragmentEdge)};
  const int all_warps = ceil_div(problem.nrhs, kWarpSides), groups = ceil_div(all_warps, kMostWarps);
  const Grid grid{dim3(problem.batch, groups < kMostGridRows ? groups : kMostGridRows),
                  unsigned(ceil_div(all_warps, groups) * kWarpSize), triangle.bytes()};
  with_sizes(members, [&](const auto& sizes) {
    using Sizes = std::decay_t<decltype(sizes)>;
    launch(triangle.count <= kFew ? solve_quads_kernel<T, kFew, Sizes> : solve_quads_kernel<T, kMost, Sizes>,
           grid, queue.stream, sweeps_of<T>(problem), sizes);
  });
}

BD_INSTANTIATE(solve_quads);

}  // namespace bd::cuda
