// From a Cholesky plan to its kernels.
#pragma once

#include "cholesky/plans.hpp"
#include "runtime/launch.hpp"

namespace bd::cuda {

void enqueue(const Plan& plan, const PotrfProblem& problem, const Queue& queue);

}  // namespace bd::cuda
