// Solves with a Cholesky factor of order n <= 8: a thread per right-hand side, with no shared memory.
#include "cholesky/lower_view.hpp"
#include "cholesky/register_factor.hpp"
#include "runtime/with_constant.hpp"
#include "solve/kernels.hpp"
#include "solve/plans.hpp"

namespace bd::cuda {
namespace {

constexpr int kThreads = 128;

template <class T, int N>
__global__ void __launch_bounds__(kThreads)
    potrs_thread_kernel(Batch<T> a, Batch<T> b, int nrhs, int64_t sides, bool upper, int* info, Skip skip,
                        Sweeps sweeps) {
  const int64_t first = int64_t{blockIdx.x} * kThreads + threadIdx.x;
  if (first == 0 && info != nullptr) *info = 0;
  for (int64_t side = first; side < sides; side += int64_t{gridDim.x} * kThreads) {
    const int64_t matrix = side / nrhs;
    if (skip(matrix)) continue;
    const LowerView<T> l(a[matrix], a.ld, upper);
    T* const column = b[matrix] + (side - matrix * nrhs) * b.ld;
    RegisterFactor<T, N> factor;
    T x[N];
#pragma unroll
    for (int i = 0; i < N; ++i) {
      x[i] = column[i];
#pragma unroll
      for (int j = 0; j <= i; ++j) factor.l[i][j] = *l.at(i, j);
    }
#pragma unroll
    for (int i = 0; i < N; ++i) factor.inverse[i] = 1 / real_part(factor.l[i][i]);
    if (sweeps != Sweeps::backward) factor.solve_forward(x);
    if (sweeps != Sweeps::forward) factor.solve_backward(x);
#pragma unroll
    for (int i = 0; i < N; ++i) column[i] = x[i];
  }
}

}  // namespace

void potrs_thread(const PotrsProblem& problem, const Queue& queue) {
  const int64_t sides = int64_t{problem.batch} * problem.nrhs;
  const Grid grid{blocks_for(ceil_div<int64_t>(sides, kThreads)), kThreads};
  with_scalar(problem.type, [&](auto zero) {
    using T = decltype(zero);
    with_constant<1, kSolveThreadMaxOrder>(problem.n, [&](auto n) {
      launch(potrs_thread_kernel<T, n.value>, grid, queue.stream, problem.a.as<T>(), problem.b.as<T>(),
             problem.nrhs, sides, problem.upper(), problem.info, problem.skip, problem.sweeps);
    });
  });
}

}  // namespace bd::cuda
