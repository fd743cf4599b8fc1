// Cholesky in registers: a group of 8 lanes per matrix, or of 16 where those would have too few registers.
//
// Lane l of a group holds rows l, l + 8, ..., one in each *slot*, as far as their fragments on the diagonal;
// with 16 lanes, squares take the place of fragments. A load or store so moves whole 32-byte sectors, and
// none outside the triangle. Each finished column is broadcast through the group's scratch in shared memory,
// whose halves alternate so that one warp barrier per column is enough. An upper triangle is moved along its
// own columns, and its fragments are transposed through the same scratch.
//
// A long diagonal is kept apart (diagonal_run.cuh). A row's run takes the last place of the row's fragment on
// the diagonal, which holds nothing else.
#include <algorithm>

#include "cholesky/diagonal_run.cuh"
#include "cholesky/kernels.hpp"
#include "cholesky/plans.hpp"
#include "numerics/pivot.hpp"
#include "runtime/each_type.hpp"
#include "runtime/with_constant.hpp"
#include "warp/unroll.cuh"
#include "warp/warp.cuh"

namespace bd::cuda {
namespace {

constexpr int kThreads = 64;

/// One lane's rows of a matrix of order at most kLanes kSlots.
template <class T, int kLanes, int kSlots, bool kUpper>
struct LaneRows {
  static constexpr int kOrder = kLanes * kSlots;
  static constexpr bool kRuns = has_diagonal_runs<T>(kOrder);
  // These two put the lanes, and the groups, in different banks.
  static constexpr int kTransposePitch = kLanes == 8 ? 12 : kLanes + 16 / sizeof(T);
  static constexpr int kScratch = kLanes * kTransposePitch + kLanes;
  static_assert(2 * kOrder <= kScratch);

  T a[kSlots][kSlots][kLanes];  ///< [slot][fragment column][column], in the lower triangle of fragments.
  T* matrix;
  T* scratch;
  int lda;

  int n;  ///< 0 for a group that is skipped or past the end of the batch.
  int lane;
  Real<T> held_diagonal[kSlots] = {};

  /// The diagonal entry of a slot's row. More than four slots leave no registers for it.
  __device__ __forceinline__ Real<T>& diagonal(int s) {
    if constexpr (kSlots > 4) {
      __shared__ Real<T> entries[kSlots][kThreads];
      return entries[s][threadIdx.x];
    } else {
      return held_diagonal[s];
    }
  }

  /// Calls `move(held, address)` on the stored elements of one fragment column. For the upper triangle,
  /// `held` is that of the transposed fragment.
  template <class Move>
  __device__ __forceinline__ void for_each_element(int t, int ld, Move move) {
#pragma unroll
    for (int k = 0; k < kLanes; ++k) {
      T* line = kUpper ? nullptr : pitched(matrix + lane, ld, kLanes * t + k);
#pragma unroll
      for (int s = t; s < kSlots; ++s) {
        if (kUpper) line = pitched(matrix + lane, ld, kLanes * s + k);
        const int row = kLanes * s + (kUpper ? k : lane);
        const bool in_triangle = s > t || (kUpper ? lane <= k : k <= lane);
        if (in_triangle && row < n) move(a[s][t][k], line + kLanes * (kUpper ? t : s));
      }
    }
  }

  __device__ __forceinline__ void transpose_fragment_column(int t) {
#pragma unroll
    for (int s = t; s < kSlots; ++s) {
      __syncwarp();
#pragma unroll
      for (int k = 0; k < kLanes; ++k) scratch[k * kTransposePitch + lane] = a[s][t][k];
      __syncwarp();
      const Pack<T, kLanes> row = load_pack<kLanes>(scratch + lane * kTransposePitch);
#pragma unroll
      for (int k = 0; k < kLanes; ++k) a[s][t][k] = row.at[k];
    }
    __syncwarp();
  }

  __device__ __forceinline__ void load() {
#pragma unroll
    for (int t = 0; t < kSlots; ++t)
      for_each_element(t, lda, [](T& held, const T* address) { held = *address; });
    if constexpr (kUpper) {
#pragma unroll
      for (int t = 0; t < kSlots; ++t) transpose_fragment_column(t);
    }
  }

  __device__ __forceinline__ T& run(int s) { return a[s][s][kLanes - 1]; }

  __device__ __forceinline__ void set_diagonal_apart() {
#pragma unroll
    for (int s = 0; s < kSlots; ++s) {
      // A test for equality would become an index, and move all rows to local memory.
      Real<T> own = real_part(a[s][s][0]);
#pragma unroll
      for (int k = 1; k < kLanes; ++k) own = k <= lane ? real_part(a[s][s][k]) : own;
      diagonal(s) = own;
      run(s) = T{};
    }
  }

  __device__ __forceinline__ void store_fragment_column(int t) {
    if constexpr (kUpper) transpose_fragment_column(t);
    for_each_element(t, opaque(lda), [](T& held, T* address) { *address = held; });
  }

  __device__ __forceinline__ T& in_column(int s, int column) {
    return a[s][column / kLanes][column % kLanes];
  }

  /// Finishes column j, whose pivot is given, and updates the later ones. Returns the next pivot, which is
  /// taken before the broadcast so that its root overlaps the update.
  __device__ __forceinline__ Real<T> eliminate(int j, const Pivot<Real<T>>& pivot) {
    T* const column = scratch + j % 2 * kOrder;
#pragma unroll
    for (int s = j / kLanes; s < kSlots; ++s) column[kLanes * s + lane] = in_column(s, j) *= pivot.inverse;
    Real<T> next = 0;
    if (j + 1 < kOrder) {
      const int s = (j + 1) / kLanes;
      next = kRuns ? minus_squared_modulus(diagonal(s) + real_part(run(s)), in_column(s, j))
                   : real_part(in_column(s, j + 1) - in_column(s, j) * conjugate(in_column(s, j)));
      next = __shfl_sync(kAllLanes, next, (j + 1) % kLanes, kLanes);
    }
    __syncwarp();
    constexpr int kWidth = 16 / sizeof(T);
#pragma unroll
    for (int first = (j + 1) / kWidth * kWidth; first < kOrder; first += kWidth) {
      const Pack<T, kWidth> factors = load_pack<kWidth>(column + first);
#pragma unroll
      for (int k = first; k < first + kWidth; ++k) {
#pragma unroll
        for (int s = k / kLanes; s < kSlots; ++s) {
          if (k > j && !(kRuns && k == kLanes * s + kLanes - 1))
            in_column(s, k) =
                plus_product(in_column(s, k), -in_column(s, j), conjugate(factors.at[k - first]));
        }
      }
    }
#pragma unroll
    for (int s = (j + 1) / kLanes; kRuns && s < kSlots; ++s) {
      Real<T> terms = minus_squared_modulus(real_part(run(s)), in_column(s, j));
      if (ends_diagonal_run(j)) settle(diagonal(s), terms);
      run(s) = terms;
    }
    if (lane == j % kLanes) in_column(j / kLanes, j) = pivot.root;
    return next;
  }
};

/// Leaves a thread about 48 registers beside its rows; unbounded, the compiler takes them all for no gain.
template <class T, int kLanes, int kSlots>
constexpr int kResidentBlocks = std::clamp<int>(65536 / kThreads /
                                                    (sizeof(T) * (kLanes / 8 * kSlots * (kSlots + 1) + 12)),
                                                kSlots <= 16 / kLanes ? 6 : 4, 16);

template <class T, int kLanes, int kSlots, bool kUpper, class Members>
__global__ void __launch_bounds__(kThreads, kResidentBlocks<T, kLanes, kSlots>)
    potrf_lanes_kernel(Batch<T> a, int* info, Skip skip, unsigned count, int largest_order,
                       const __grid_constant__ Members members) {
  using Rows = LaneRows<T, kLanes, kSlots, kUpper>;
  constexpr int kMatricesPerBlock = kThreads / kLanes;
  __shared__ __align__(16) T scratch[kMatricesPerBlock][Rows::kScratch];
  const int group = threadIdx.x / kLanes;
  const unsigned number = blockIdx.x * kMatricesPerBlock + group;
  const ClassMember member = members[min(number, count - 1)];
  const bool live = number < count && !skip(member.index);
  if (!__any_sync(kAllLanes, live)) return;
  Rows rows{{},
            live ? a[member.index] : nullptr,
            held_in_register(scratch[group]),
            member.lda,
            live ? member.n : 0,
            opaque(threadIdx.x % kLanes)};
  rows.load();

  int good = 0;
  Pivot<Real<T>> pivot{};
  for_each_constant<0, kLanes * kSlots - 1>([&](auto column) {
    constexpr int j = column.value;
    // A branch per column also keeps the compiler from putting off updates and holding their factors.
    // Past a matrix's own order its pivots are zero, and so not good.
    if (j < largest_order) {
      // Before the branch, these would be put among the loads, and the later loads would wait for the
      // earlier.
      if constexpr (j == 0 && Rows::kRuns) rows.set_diagonal_apart();
      if constexpr (j == 0) pivot = take_pivot(from_lane(real_part(rows.a[0][0][0]), 0, kLanes));
      good += is_good_root(pivot.root);
      pivot = take_pivot(rows.eliminate(j, pivot));
    }
    if constexpr (j % kLanes == kLanes - 1) rows.store_fragment_column(j / kLanes);
  });
  if (rows.n > 0 && rows.lane == 0) info[member.index] = info_from(good, rows.n);
}

template <class T, int kLanes, int kSlots>
void launch_lanes(const PotrfProblem& problem, const SizeClass& members, const Queue& queue) {
  // These are over so soon that looking up sizes would show.
  members.plain_if<std::is_same_v<T, float> && kSlots <= 4>([&](const auto& sizes) {
    using Members = std::decay_t<decltype(sizes)>;
    launch(problem.upper() ? potrf_lanes_kernel<T, kLanes, kSlots, true, Members>
                           : potrf_lanes_kernel<T, kLanes, kSlots, false, Members>,
           {ceil_div<unsigned>(problem.batch, kThreads / kLanes), kThreads}, queue.stream, problem.a.as<T>(),
           problem.info, problem.skip, problem.batch, problem.n, sizes);
  });
}

}  // namespace

template <class T>
void potrf_lanes(const PotrfProblem& problem, const SizeClass& members, const Queue& queue) {
  constexpr int kMost = lanes_max_order(kScalarOf<T>), kMostForEight = sizeof(T) == 16 ? 24 : kMost;
  if constexpr (kMostForEight < kMost) {
    if (problem.n > kMostForEight) return launch_lanes<T, 16, 2>(problem, members, queue);
  }
  with_constant<1, kMostForEight / 8>(
      ceil_div(problem.n, 8), [&](auto slots) { launch_lanes<T, 8, slots.value>(problem, members, queue); });
}

BD_INSTANTIATE(potrf_lanes);

}  // namespace bd::cuda
