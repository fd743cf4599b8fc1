// The launchers of the Cholesky kernels that hold whole matrices. plans.hpp has the sizes that each takes.
#pragma once

#include "core/problems.hpp"
#include "mixed/size_class.hpp"
#include "runtime/launch.hpp"

namespace bd::cuda {

/// It also solves for `nrhs` right-hand sides in `b`, which may be none.
template <class T>
void potrf_thread(const PotrfProblem& problem, const Operand& b, int nrhs, const Queue& queue);

/// These take each matrix's order and leading dimension from `members`. The problem's order is the largest.
template <class T>
void potrf_lanes(const PotrfProblem& problem, const SizeClass& members, const Queue& queue);
template <class T>
void potrf_strips(const PotrfProblem& problem, const SizeClass& members, const Queue& queue);
template <class T>
void potrf_block(const PotrfProblem& problem, const SizeClass& members, int warps, const Queue& queue);

}  // namespace bd::cuda
