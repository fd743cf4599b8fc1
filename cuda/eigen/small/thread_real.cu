#include "eigen/small/thread_solver.cuh"

namespace bd::cuda::small {

template void solve_per_thread(const EigenJob<float>&, const Queue&);
template void solve_per_thread(const EigenJob<double>&, const Queue&);

}  // namespace bd::cuda::small
