// Cholesky with the whole triangle in shared memory: a block of 1 to 8 warps per matrix.
//
// Warps move the triangle one fragment at a time, eight lanes along whichever direction is contiguous in
// memory. shared_factor.cuh has the factorisation and its barriers.
#include "cholesky/kernels.hpp"
#include "cholesky/shared_factor.cuh"
#include "ptx/cp_async.cuh"
#include "runtime/each_type.hpp"
#include "runtime/with_constant.hpp"

namespace bd::cuda {
namespace {

/// Calls `move(shared, global)` on every element of the triangle. Warps share out the *lines* of fragments
/// that are contiguous in memory: fragment columns of the lower triangle, fragment rows of the upper. What
/// lies outside the triangle is never initialised, since nothing in the triangle depends on it.
template <bool kUpper, int kWarps, class T, class Move>
__device__ __forceinline__ void for_each_element(T* fragments, T* matrix, int ld, int n, Move move) {
  constexpr int kHalf = kFragmentEdge / 2;
  const int along = lane_index() % kFragmentEdge, across = lane_index() / kFragmentEdge, warp = warp_index();
  const auto place = [&](int c) { return kUpper ? entry_offset<T>(c, along) : entry_offset<T>(along, c); };
  const int to_second = kIsComplex<T> ? place(across + kHalf) - place(across)
                        : kUpper      ? kHalf * kFragmentEdge
                                      : kHalf;
  fragments += place(across);
#pragma unroll 1
  for (int round = 0;; ++round) {
    // The lines grow or shrink steadily, so dealing them back and forth balances the warps.
    const int line = round * kWarps + (round % 2 == 0 ? warp : kWarps - 1 - warp);
    if (line * kFragmentEdge >= n) break;
    const int row = line * kFragmentEdge + along,
              column = line * kFragmentEdge + across;  // As the matrix is stored.
    T* shared = fragments + fragment_offset(line, line);
    T* first = pitched(matrix + row, ld, column);
    T* second = pitched(first, ld, kHalf);
    const auto inside = [&](int c) { return kUpper ? row <= c && c < n : c <= row && row < n; };
    if (inside(column)) move(shared, first);
    if (inside(column + kHalf)) move(shared + to_second, second);
    const int others = kUpper ? line : (n - 1 - row) / kFragmentEdge;
#pragma unroll 4
    for (int b = 1; b <= others; ++b) {
      shared += kUpper ? -kFragmentElements : (line + b) * kFragmentElements;
      first += kUpper ? -kFragmentEdge : kFragmentEdge;
      second += kUpper ? -kFragmentEdge : kFragmentEdge;
      if (!kUpper || column < n) move(shared, first);
      if (!kUpper || column + kHalf < n) move(shared + to_second, second);
    }
  }
}

template <class T, int kWarps>
__global__ void __launch_bounds__(kWarps* kWarpSize)
    potrf_block_kernel(Batch<T> a, bool upper, int* info, Skip skip,
                       const __grid_constant__ SizeClass members) {
  const ClassMember member = members[blockIdx.x];
  if (skip(member.index)) return;
  const int n = member.n;
  T* const fragments = held_in_register(dynamic_shared<T>());
  T* const matrix = a[member.index];
  const auto transfer = [&](auto move) {
    upper ? for_each_element<true, kWarps>(fragments, matrix, member.lda, n, move)
          : for_each_element<false, kWarps>(fragments, matrix, member.lda, n, move);
  };
  with_alignment_of(
      matrix, [&](auto as) { transfer([&](T* shared, T* global) { cp_async(as(shared), as(global)); }); });
  cp_async_wait_all();
  __syncthreads();
  const int result = SharedFactor<T, kWarps>(fragments, n).run();
  with_alignment_of(matrix,
                    [&](auto as) { transfer([&](T* shared, T* global) { *as(global) = *as(shared); }); });
  if (threadIdx.x == 0) info[member.index] = result;
}

}  // namespace

template <class T>
void potrf_block(const PotrfProblem& problem, const SizeClass& members, int warps, const Queue& queue) {
  with_constant<0, 3>(__builtin_ctz(warps), [&](auto log2_warps) {
    constexpr int kWarps = 1 << log2_warps.value;
    const Grid grid{unsigned(problem.batch), kWarps * kWarpSize,
                    fragment_triangle_elements(problem.n) * sizeof(T)};
    launch(potrf_block_kernel<T, kWarps>, grid, queue.stream, problem.a.as<T>(), problem.upper(),
           problem.info, problem.skip, members);
  });
}

BD_INSTANTIATE(potrf_block);

}  // namespace bd::cuda
