// Cholesky for n <= 8, and posv: a thread per matrix.
//
// Each warp stages its 32 matrices through its own part of shared memory, so there is no block-wide barrier.
// posv also stages one right-hand side of each at a time, in dynamic shared memory.
#include "cholesky/dispatch.hpp"
#include "cholesky/kernels.hpp"
#include "numerics/register_factor.hpp"
#include "runtime/each_type.hpp"
#include "runtime/with_constant.hpp"
#include "warp/warp_stage.cuh"

namespace bd::cuda {
namespace {

constexpr int kWarps = 2;
constexpr int kThreads = kWarps * kWarpSize;

/// A vector for each lane, which the warp moves in memory order.
template <class T, int N>
struct StagedVectors {
  T at[kWarpSize][N | 1];

  /// Calls `move(shared, global)` on the entries of the lanes in `wanted`. Lane l's are at first + l stride.
  template <class Move>
  __device__ __forceinline__ void for_each_entry(T* first, int64_t stride, unsigned wanted, Move move) {
#pragma unroll
    for (int step = 0; step < N; ++step) {
      const unsigned index = step * kWarpSize + lane_index(), lane = index / N, entry = index % N;
      if (wanted >> lane & 1) move(&at[lane][entry], first + lane * stride + entry);
    }
  }
};

/// An upper triangle is factored as the lower one of the conjugate matrix, whose solution is the conjugate.
template <class T, int N>
__device__ __forceinline__ void solve_in_place(const RegisterFactor<T, N>& factor, bool upper, T* staged) {
  T x[N];
#pragma unroll
  for (int i = 0; i < N; ++i) x[i] = upper ? conjugate(staged[i]) : staged[i];
  factor.solve_forward(x);
  factor.solve_backward(x);
#pragma unroll
  for (int i = 0; i < N; ++i) staged[i] = upper ? conjugate(x[i]) : x[i];
}

/// `b` is strided. potrf has no right-hand sides.
template <class T, int N>
__global__ void __launch_bounds__(kThreads)
    potrf_thread_kernel(Batch<T> a, bool upper, int* info, int batch, Skip skip, Batch<T> b, int nrhs) {
  __shared__ WarpStage<T, N> stages[kWarps];
  WarpStage<T, N>& stage = stages[warp_index()];
  StagedVectors<T, N>& sides = dynamic_shared<StagedVectors<T, N>>()[warp_index()];
  const int64_t matrix = int64_t{blockIdx.x} * kThreads + threadIdx.x;
  const bool live = matrix < batch && !skip(matrix);
  unsigned wanted = __ballot_sync(kAllLanes, live);
  if (wanted == 0) return;
  const auto move_side = [&](int side, auto move) {
    sides.for_each_entry(b.base + (matrix - lane_index()) * b.stride + int64_t{b.ld} * side, b.stride, wanted,
                         move);
  };
  const auto fetch = [](T* shared, const T* global) { cp_async(shared, global); };
  if (nrhs > 0) move_side(0, fetch);
  stage.bind(live ? a[matrix] : nullptr, a.ld);
  stage.load_triangle(upper);

  RegisterFactor<T, N> factor;
  const auto for_each_element = [&](auto move) {
#pragma unroll
    for (int i = 0; i < N; ++i) {
#pragma unroll
      for (int j = 0; j <= i; ++j) move(factor.l[i][j], upper ? stage(j, i) : stage(i, j));
    }
  };
  bool factored = false;
  if (live) {
    for_each_element([](T& held, T& staged) { held = staged; });
    factor.factor();
    for_each_element([](T& held, T& staged) { staged = held; });
    factored = (info[matrix] = factor.info()) == 0;
  }
  wanted = __ballot_sync(kAllLanes, factored);
#pragma unroll 1
  for (int side = 0; side < nrhs; ++side) {
    if (side > 0) {
      move_side(side, fetch);
      cp_async_wait_all();
      __syncwarp();
    }
    if (factored) solve_in_place(factor, upper, sides.at[lane_index()]);
    __syncwarp();
    move_side(side, [](const T* shared, T* global) { *global = *shared; });
  }
  stage.store_triangle(upper);
}

}  // namespace

template <class T>
void potrf_thread(const PotrfProblem& problem, const Operand& b, int nrhs, const Queue& queue) {
  with_constant<1, potrf_thread_max_order(sizeof(T))>(problem.n, [&](auto n) {
    const Grid grid{ceil_div<unsigned>(problem.batch, kThreads), kThreads,
                    nrhs > 0 ? kWarps * sizeof(StagedVectors<T, n.value>) : 0};
    launch(potrf_thread_kernel<T, n.value>, grid, queue.stream, problem.a.as<T>(), problem.upper(),
           problem.info, problem.batch, problem.skip, b.as<T>(), nrhs);
  });
}

BD_INSTANTIATE(potrf_thread);

}  // namespace bd::cuda
