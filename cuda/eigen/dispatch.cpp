#include "eigen/dispatch.hpp"

namespace bd::cuda {

void enqueue(const Plan& /*plan*/, const SyevdProblem& problem, const Queue& queue, EigenState& state) {
  with_scalar(problem.type,
              [&](auto zero) { state.cusolver.solve(EigenJob<decltype(zero)>::of(problem), queue); });
}

}  // namespace bd::cuda
