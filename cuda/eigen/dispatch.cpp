#include "eigen/dispatch.hpp"

#include "eigen/small/solvers.hpp"

namespace bd::cuda {

void enqueue(const Plan& plan, const SyevdProblem& problem, const Queue& queue, EigenState& state) {
  with_scalar(problem.type, [&](auto zero) {
    const auto job = EigenJob<decltype(zero)>::of(problem);
    switch (static_cast<SyevdFamily>(plan.family)) {
      case kSyevdThread:
        return solve_per_thread(job, queue);
      case kSyevdColumns:
        return solve_per_column(job, queue);
      case kSyevdCusolver:
        return state.cusolver.solve(job, queue);
    }
  });
}

}  // namespace bd::cuda
