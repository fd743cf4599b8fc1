// The launchers of the triangular solves, and of the products that share their kernels. plans.hpp has the
// sizes that each takes.
#pragma once

#include "core/composed_problems.hpp"
#include "mixed/size_class.hpp"
#include "runtime/launch.hpp"
#include "solve/jobs.hpp"
#include "solve/packed_layout.hpp"
#include "solve/relay_layout.hpp"

namespace bd::cuda {

template <class T>
void posv_lanes(const PosvProblem& problem, const Queue& queue);
template <class T>
void potri_lanes(const PotriProblem& problem, const Queue& queue);

/// With `members`, each matrix has its own sizes (own_sizes.hpp).
template <class T>
void solve_lanes(const SolveProblem& problem, const Queue& queue, const SizeClass* members);
template <class T>
void solve_columns(const SolveProblem& problem, const Queue& queue, const SizeClass* members);
template <class T>
void solve_quads(const SolveProblem& problem, const Queue& queue, const SizeClass* members);
template <class T>
void solve_strips(const SolveProblem& problem, const RelayLayout& layout, const Queue& queue,
                  const SizeClass* members);

/// A block's tile is `width` reals wide: 64 or 128.
template <class T>
void solve_direct(const SweepJob<T>& job, int width, const RelayLayout& layout, const Queue& queue,
                  const SizeClass* members = nullptr);
template <class T>
void multiply_direct(const ProductJob<T>& job, int width, const Queue& queue);

/// The queue's workspace holds a PackedLayout of the shape. Both pack all that they read before they write.
template <class T>
void solve_packed(const SweepJob<T>& job, const PackedShape& shape, const Queue& queue,
                  const SizeClass* members = nullptr);
template <class T>
void multiply_packed(const ProductJob<T>& job, const PackedShape& shape, const Queue& queue);

}  // namespace bd::cuda
