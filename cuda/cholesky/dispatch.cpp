#include "cholesky/dispatch.hpp"

#include "cholesky/kernels.hpp"
#include "cholesky/tile_chunks.hpp"

namespace bd::cuda {
namespace {

void enqueue_threads(const PotrfProblem& problem, const Operand& b, int nrhs, const Queue& queue) {
  with_any_scalar(problem.type, [&](auto zero) { potrf_thread<decltype(zero)>(problem, b, nrhs, queue); });
}

}  // namespace

void enqueue(const Plan& plan, const PotrfProblem& problem, const Queue& queue) {
  if (plan.family == kPotrfThread) return enqueue_threads(problem, {}, 0, queue);
  if (is_tiled(plan)) return enqueue_tiles(plan, problem, queue);
  enqueue(plan, problem, SizeClass(problem, problem.a.ld), queue);
}

void enqueue(const Plan& plan, const PotrfProblem& problem, const SizeClass& members, const Queue& queue) {
  with_any_scalar(problem.type, [&](auto zero) {
    using T = decltype(zero);
    const bool lanes = plan.family == kPotrfLanes;
    if (lanes && problem.n <= lanes_max_order(problem.type)) return potrf_lanes<T>(problem, members, queue);
    if (lanes || plan.family == kPotrfStrips) return potrf_strips<T>(problem, members, queue);
    potrf_block<T>(problem, members, plan.parameter, queue);
  });
}

void posv_thread(const PosvProblem& problem, const Queue& queue) {
  enqueue_threads({problem, problem.uplo, problem.a, problem.info}, problem.b, problem.nrhs, queue);
}

}  // namespace bd::cuda
