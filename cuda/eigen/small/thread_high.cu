#include "eigen/small/thread_solver.cuh"
#include "runtime/each_type.hpp"

namespace bd::cuda::small {

template <class T>
void solve_high_orders(const ClassJob<T>& job, const Queue& queue) {
  launch_threads<kLowThreadOrders + 1, kThreadSolverOrder<T>>(job, queue);
}

BD_INSTANTIATE(solve_high_orders);

}  // namespace bd::cuda::small
