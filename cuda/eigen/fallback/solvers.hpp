// A simpler solver for real n <= 64, in which a thread holds one whole column. No tuning row takes it.
#pragma once

#include "eigen/job.hpp"
#include "runtime/launch.hpp"

namespace bd::cuda::fallback {

template <class T>
void solve_per_column(const EigenJob<T>& job, const Queue& queue);

}  // namespace bd::cuda::fallback
