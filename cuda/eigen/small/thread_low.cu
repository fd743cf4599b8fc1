#include "eigen/small/thread_solver.cuh"
#include "runtime/each_type.hpp"

namespace bd::cuda::small {

template <class T>
void solve_low_orders(const ClassJob<T>& job, const Queue& queue) {
  launch_threads<1, kLowThreadOrders>(job, queue);
}

BD_INSTANTIATE(solve_low_orders);

}  // namespace bd::cuda::small
