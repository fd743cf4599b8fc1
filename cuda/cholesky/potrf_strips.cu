// Cholesky in the registers of a block: a warp per 16 rows.
//
// Shared memory holds the panels, then the row scales, which one barrier publishes. strip_factor.cuh has the
// factorisation and its barriers.
#include "cholesky/kernels.hpp"
#include "cholesky/row_scale.hpp"
#include "cholesky/strip_factor.cuh"
#include "runtime/each_type.hpp"
#include "runtime/with_constant.hpp"

namespace bd::cuda {
namespace {

/// Leaves a thread about 44 registers' worth of elements beside its strip. Double precision spills with fewer
/// than four strips' worth.
template <class R, int kStrips>
constexpr int kResidentBlocks = std::max<int>(1, 65536 / (kStrips * kWarpSize) /
                                                     ((8 * std::max(kStrips, sizeof(R) == 4 ? 3 : 4) + 32) *
                                                      sizeof(R) / 4));

template <class T, int kStrips, class Members>
__global__ void __launch_bounds__(kStrips* kWarpSize, kResidentBlocks<Real<T>, kStrips>)
    potrf_strips_kernel(Batch<T> a, bool upper, int* info, Skip skip,
                        const __grid_constant__ Members members) {
  const ClassMember member = members[blockIdx.x];
  if (skip(member.index)) return;
  const int order = member.n * kParts<T>;
  using R = Real<T>;
  R* const panels = held_in_register(dynamic_shared<R>());
  R* const scales = panels + panel_offset(kStrips, kStrips);
  const int warp = warp_index();
  R* const my_scales = scales + warp * kSquareEdge;
  StripWindow<T> window(a[member.index], member.lda, upper, order, warp * kSquareEdge, 0);
  Square<R> corner = window.load_corner(warp), squares[kStrips - 1];
  window.load(squares, warp);
  if (threadIdx.x == 0) info[member.index] = 0;
#pragma unroll
  for (int h = 0; h < 2; ++h) {
    const R scale =
        row_scale(fragment_row() % 2 == 0 ? corner.fragments[h][h].at[0] : corner.fragments[h][h].at[1]);
    if (fragment_row() / 2 == lane_index() % 4) my_scales[h * kFragmentEdge + fragment_row()] = scale;
  }
  __syncthreads();
  if (warp * kSquareEdge >= order) return;  // The block is as high as its class's largest matrix.
  window.take_row_scales(my_scales);
  window.scale(corner, my_scales);
#pragma unroll
  for (int s = 0; s < kStrips - 1; ++s) {
    if (s < warp) window.scale(squares[s], scales + s * kSquareEdge);
  }
  StripFactor<T, kStrips, false>{panels, info + member.index, 0, order}.run(squares, corner, window, [] {});
}

}  // namespace

template <class T>
void potrf_strips(const PotrfProblem& problem, const SizeClass& members, const Queue& queue) {
  const int strips = ceil_div(problem.n * kParts<T>, kSquareEdge);
  with_constant<3, kMostStrips<Real<T>>>(strips, [&](auto compiled) {
    constexpr int kStrips = compiled.value;
    const Grid grid{unsigned(problem.batch), unsigned(strips * kWarpSize),
                    panels_and_scales(kStrips) * sizeof(Real<T>)};
    // These have the fewest registers, and sizes that they had to look up would cost them up to a tenth.
    members.plain_if<std::is_same_v<T, float> && kStrips <= 7>([&](const auto& sizes) {
      launch(potrf_strips_kernel<T, kStrips, std::decay_t<decltype(sizes)>>, grid, queue.stream,
             problem.a.as<T>(), problem.upper(), problem.info, problem.skip, sizes);
    });
  });
}

BD_INSTANTIATE(potrf_strips);

}  // namespace bd::cuda
