// The solvers that take one launch and no workspace.
#pragma once

#include "eigen/job.hpp"
#include "runtime/launch.hpp"

namespace bd::cuda::small {

/// A thread per matrix, for the shapes of fits_thread().
template <class T>
void solve_per_thread(const EigenJob<T>& job, const Queue& queue);

/// Householder reduction, then divide and conquer, a thread per column, for those of fits_columns().
template <class T>
void solve_per_column(const EigenJob<T>& job, const Queue& queue);

}  // namespace bd::cuda::small
