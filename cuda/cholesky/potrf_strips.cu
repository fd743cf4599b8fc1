// Cholesky in the registers of a block: a warp per 16 rows, or 8 complex ones.
//
// Shared memory holds the panels, then the row scales, which one barrier publishes. strip_factor.cuh has the
// factorisation and its barriers.
#include "cholesky/kernels.hpp"
#include "cholesky/row_scale.hpp"
#include "cholesky/strip_factor.cuh"
#include "ptx/prefetch.cuh"
#include "runtime/each_type.hpp"
#include "runtime/with_constant.hpp"

namespace bd::cuda {
namespace {

/// Leaves a thread about 44 registers' worth of elements beside its strip. Double precision spills with fewer
/// than four strips' worth.
template <class T, int kStrips, class R = Real<T>>
constexpr int kResidentBlocks =
    std::max<int>(1, 65536 / (kStrips * kWarpSize) /
                         ((8 * std::max(kStrips / kParts<T>, sizeof(R) == 4 ? 3 : 4) + 32) * sizeof(R) / 4));

/// Asks L2 for the lines of a matrix's triangle. The lanes of one warp call it, and take a column each.
template <class T>
__device__ __forceinline__ void prefetch_triangle(const T* matrix, int ld, int n, bool upper) {
  constexpr uintptr_t kLine = 128;
#pragma unroll 1
  for (int j = lane_index(); j < n; j += kWarpSize) {
    const T* const column = pitched(matrix, ld, j);
    const auto* const first = reinterpret_cast<const char*>(column + (upper ? 0 : j));
    const auto* const end = reinterpret_cast<const char*>(column + (upper ? j + 1 : n));
#pragma unroll 1
    for (const char* at = first; at < end; at += kLine - reinterpret_cast<uintptr_t>(at) % kLine)
      prefetch_line(at);
  }
}

/// With kWaves it is laid out for a batch of several waves, where throughput counts for more than the chain.
/// A block then has the matrix of the one that is `ahead` of it brought to L2, if there is one.
template <class T, int kStrips, bool kWaves, class Members>
__global__ void __launch_bounds__(kStrips* kWarpSize, kResidentBlocks<T, kStrips>)
    potrf_strips_kernel(Batch<T> a, bool upper, int* info, Skip skip, unsigned ahead,
                        const __grid_constant__ Members members) {
  const ClassMember member = members[blockIdx.x];
  if (skip(member.index)) return;
  const int order = member.n;
  using R = Real<T>;
  T* const panels = held_in_register(dynamic_shared<T>());
  R* const scales = reinterpret_cast<R*>(panels + PanelLayout<T>::offset(kStrips, kStrips));
  const int warp = warp_index();
  R* const my_scales = scales + warp * kSquareOrder<T>;
  StripWindow<T> window(a[member.index], member.lda, upper, order, warp * kSquareOrder<T>, 0);
  Square<T> corner = window.load_corner(warp), squares[kStrips - 1];
  window.load(squares, warp);
  if (threadIdx.x == 0) info[member.index] = 0;
#pragma unroll
  for (int h = 0; h < kSquareFragments<T>; ++h) {
    const R scale = row_scale(fragment_row() % 2 == 0 ? real_part(corner.fragments[h][h].at[0])
                                                      : real_part(corner.fragments[h][h].at[1]));
    if (fragment_row() / 2 == lane_index() % 4) my_scales[h * kFragmentEdge + fragment_row()] = scale;
  }
  __syncthreads();
  if (warp * kSquareOrder<T> >= order) return;  // The block is as high as its class's largest matrix.
  window.take_row_scales(my_scales);
  window.scale(corner, my_scales);
#pragma unroll
  for (int s = 0; s < kStrips - 1; ++s) {
    if (s < warp) window.scale(squares[s], scales + s * kSquareOrder<T>);
  }
  constexpr bool kStoresFirst = kWaves && kStrips <= 4;
  StripFactor<T, kStrips, false, kStoresFirst>{panels, info + member.index, 0, order}.run(squares, corner,
                                                                                          window, [] {});
  if (kWaves && warp == 0 && blockIdx.x + ahead < gridDim.x) {
    const ClassMember later = members[blockIdx.x + ahead];
    if (!skip(later.index)) prefetch_triangle(a[later.index], later.lda, later.n, upper);
  }
}

}  // namespace

template <class T>
void potrf_strips(const PotrfProblem& problem, const SizeClass& members, const Queue& queue) {
  const int strips = ceil_div(problem.n, kSquareOrder<T>);
  constexpr int kUnit = kParts<T>;  // Complex strips are small, so each instance serves two counts.
  with_constant<ceil_div(3, kUnit), kMostStrips<T> / kUnit>(ceil_div(strips, kUnit), [&](auto compiled) {
    constexpr int kStrips = compiled.value * kUnit;
    const Grid grid{unsigned(problem.batch), unsigned(strips * kWarpSize),
                    PanelLayout<T>::bytes_with_scales(kStrips)};
    constexpr int kBlocks = kResidentBlocks<T, kStrips>;
    const int resident = kBlocks * queue.device.multiprocessors;
    const bool waves = problem.batch > resident;
    // With few blocks on a multiprocessor, nothing else hides a new block's wait for its matrix.
    // The other instances never look ahead, but keep the code for it: without that, they spill more.
    const unsigned ahead = kBlocks <= 6 && waves ? resident * 3 / 4 : problem.batch;
    // These have the fewest registers, and sizes that they had to look up would cost them up to a tenth.
    members.plain_if<std::is_same_v<T, float> && kStrips <= 7>([&](const auto& sizes) {
      using Members = std::decay_t<decltype(sizes)>;
      // Only the shortest chains gain from an instance of their own for a single wave.
      constexpr bool kShort = std::is_same_v<Members, PlainMembers> && kStrips <= 4;
      launch(waves ? potrf_strips_kernel<T, kStrips, true, Members>
                   : potrf_strips_kernel<T, kStrips, !kShort, Members>,
             grid, queue.stream, problem.a.as<T>(), problem.upper(), problem.info, problem.skip, ahead,
             sizes);
    });
  });
}

BD_INSTANTIATE(potrf_strips);

}  // namespace bd::cuda
