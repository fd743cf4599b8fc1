// The solvers that take one launch and no workspace.
#pragma once

#include "eigen/job.hpp"
#include "runtime/launch.hpp"

namespace bd::cuda {

/// Jacobi, a thread per matrix, for n <= kJacobiMaxOrder.
template <class T>
void solve_per_thread(const EigenJob<T>& job, const Queue& queue);

/// Householder reduction, then divide and conquer, a thread per column, for n <= kColumnsMaxOrder.
template <class T>
void solve_per_column(const EigenJob<T>& job, const Queue& queue);

}  // namespace bd::cuda
