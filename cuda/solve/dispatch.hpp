// From the route of a solve, an inverse or a product to its kernels.
#pragma once

#include "mixed/size_class.hpp"
#include "runtime/launch.hpp"
#include "solve/plans.hpp"

namespace bd::cuda {

/// The queue's workspace is as long as plan_route() asks under the same settings.
void enqueue(const SolveProblem& problem, const SolveSettings& settings, const Queue& queue);
void enqueue(const PotriProblem& problem, const SolveSettings& settings, const Queue& queue);
void enqueue(const ProductStep& step, const SolveSettings& settings, const Queue& queue);

/// Both sweeps of a size class. `largest` has its greatest sizes and all its matrices. The packed plan needs
/// a PackedLayout of that in the queue's workspace, and the relayed ones need `relay`.
void enqueue(const Plan& plan, const SolveProblem& largest, const SizeClass& members,
             const RelayLayout& relay, const Queue& queue);

/// For the problems that is_fused() takes.
void enqueue_fused(const PosvProblem& problem, const Queue& queue);
void enqueue_fused(const PotriProblem& problem, const Queue& queue);

}  // namespace bd::cuda
