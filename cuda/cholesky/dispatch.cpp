#include "cholesky/dispatch.hpp"

#include "cholesky/kernels.hpp"

namespace bd::cuda {

void enqueue(const Plan& plan, const PotrfProblem& problem, const Queue& queue) {
  switch (static_cast<PotrfFamily>(plan.family)) {
    case kPotrfThread:
      return potrf_thread(problem, queue);
    case kPotrfLanes:
      return potrf_lanes(problem, queue);
    case kPotrfStrips:
      return potrf_strips(problem, queue);
    case kPotrfBlock:
      return potrf_block(problem, plan.parameter, queue);
    case kPotrfTiles:
      return potrf_tiles(problem, plan.parameter, queue);
  }
}

}  // namespace bd::cuda
