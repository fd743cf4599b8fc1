// The one-launch solvers for real matrices that serve while those of eigen/small are on trial.
#pragma once

#include "eigen/job.hpp"
#include "runtime/launch.hpp"

namespace bd::cuda::fallback {

/// Jacobi, a thread per matrix, for n <= 8.
template <class T>
void solve_per_thread(const EigenJob<T>& job, const Queue& queue);

/// Householder reduction, then divide and conquer, a thread per whole column, for n <= 64.
template <class T>
void solve_per_column(const EigenJob<T>& job, const Queue& queue);

}  // namespace bd::cuda::fallback
