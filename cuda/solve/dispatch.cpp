#include "solve/dispatch.hpp"

#include "solve/kernels.hpp"
#include "steps/steps.hpp"

namespace bd::cuda {
namespace {

/// Calls `body` with the first matrix of each chunk.
template <class Body>
void for_each_chunk(const SolveRoute& route, int batch, Body body) {
  for (int64_t first = 0; first < batch; first += route.matrices) body(static_cast<int>(first));
}

/// The same sweep for at most `count` right-hand sides, from `first` on.
template <class T>
SweepJob<T> for_sides(SweepJob<T> job, int first, int count) {
  job.left = job.out = {job.left.row_range(first, count), job.left.matrices};
  return job;
}

template <class T>
void solve_in_chunks(const SolveProblem& problem, const SolveRoute& route, const Queue& queue) {
  const Sweeping<T> work = sweeps_of<T>(problem);
  for_each_chunk(route, problem.batch, [&](int first) {
    for (int64_t side = route.odd_sides; side < problem.nrhs; side += route.sides) {
      for (int sweep = 0; sweep < work.count; ++sweep) {
        const SweepJob<T> job = for_sides(part_of(work.sweeps[sweep], first, route.matrices),
                                          static_cast<int>(side), route.sides);
        solve_packed(job, packed_shape(problem, job.left.rows), queue);
      }
    }
  });
}

/// The inverse is V V' with L' V = I, which is the side on which LAPACK's inverse of L has a small residual.
/// An upper factor is taken as its plain transpose, which conjugates everything alike.
template <class T>
void invert(const PotriProblem& problem, const SolveRoute& route, const Queue& queue) {
  const int n = problem.n;
  const bool packed = route.is(kSolvePacked);
  const ViewLayout lower =
      ViewLayout::column_major(n, n, problem.a.ld).transposed(problem.uplo == BD_FILL_MODE_UPPER);
  for_each_chunk(route, problem.batch, [&](int first) {
    const int count = std::min(route.matrices, problem.batch - first);
    const Batch<T> a = problem.a.as<T>().from(first);
    const Skip skip = Skip{problem.info}.from(first);
    // The packed kernels have copied what they read, so V can take L's place.
    Arena arena(queue.workspace);
    const DirectInverseLayout scratch(arena, problem, packed ? 0 : count, route.relayed());
    const Batch<T> roots = packed ? a : strided(scratch.roots, n, int64_t{n} * n).as<T>();
    const ViewLayout root = packed ? lower.transposed() : ViewLayout::column_major(n, n, n);

    const BatchView<T> x{root.transposed().reversed().within(Extent::upper), roots};
    const BatchView<T> adjoint{lower.transposed().reversed().within(Extent::lower), a};
    const SweepJob<T> solve{{x, adjoint, x, count, skip, true}, Diagonal::real_part, Real<T>{1}, true};
    const BatchView<T> v{root.within(Extent::upper), roots};
    const ProductJob<T> square{v, v, {lower.within(Extent::lower), a}, count, skip, true, true};
    if (packed) {
      solve_packed(solve, packed_root_shape(problem), queue);
      multiply_packed(square, packed_square_shape(problem), queue);
    } else {
      solve_direct(solve, route.width(), scratch.relay, queue);
      multiply_direct(square, route.width(), queue);
    }
  });
}

/// Only a job's `right` can be conjugated, so the result is formed transposed unless the step's right operand
/// is the adjoint.
template <class T>
ProductJob<T> product_of(const ProductStep& step) {
  const PackedShape shape = packed_shape(step);
  const auto view = [&](const Operand& operand, int columns, bool transposed, Extent extent) {
    return BatchView<T>{
        ViewLayout::column_major(step.n, columns, operand.ld).transposed(transposed).within(extent),
        operand.as<T>()};
  };
  if (step.form == ProductForm::adjoint_right) {
    return {view(step.left, step.n, false, shape.left),
            view(step.right, step.columns, false, shape.right),
            view(step.out, step.columns, false, Extent::lower),
            step.batch,
            {},
            true};
  }
  const bool adjoint = step.form == ProductForm::adjoint_left;
  return {view(step.right, step.columns, true, shape.left),
          view(step.left, step.n, adjoint, shape.right),
          view(step.out, step.columns, true, adjoint ? Extent::upper : Extent::all),
          step.batch,
          {},
          adjoint};
}

/// For the plans that pack nothing.
template <class T>
void solve_in_place(const SolveRoute& route, const SolveProblem& solve, const RelayLayout& relay,
                    const Queue& queue, const SizeClass* members) {
  if (route.is(kSolveLanes)) return solve_lanes<T>(solve, queue, members);
  if (route.is(kSolveColumns)) return solve_columns<T>(solve, queue, members);
  if (route.is(kSolveQuads)) return solve_quads<T>(solve, queue, members);
  if (route.is(kSolveStrips) || route.is(kSolveStripsRelay))
    return solve_strips<T>(solve, relay, queue, members);
  const Sweeping<T> work = sweeps_of<T>(solve);
  for (int sweep = 0; sweep < work.count; ++sweep)
    solve_direct(for_sides(work.sweeps[sweep], route.odd_sides, route.sides), route.width(), relay, queue,
                 members);
}

/// Solves for all but the route's odd right-hand sides, which only the tensor-core kernels leave.
void follow(const SolveRoute& route, const SolveProblem& solve, const Queue& queue) {
  Arena arena(queue.workspace);
  const RelayLayout relay = route.relayed() ? RelayLayout(arena, solve.batch, route.sides) : RelayLayout();
  with_any_scalar(solve.type, [&](auto zero) {
    using T = decltype(zero);
    if (route.is(kSolvePacked)) return solve_in_chunks<T>(solve, route, queue);
    solve_in_place<T>(route, solve, relay, queue, nullptr);
  });
}

}  // namespace

void enqueue(const SolveProblem& problem, const SolveSettings& settings, const Queue& queue) {
  const SolveProblem solve = merged(problem, settings);
  const SolveRoute route = plan_route(solve, settings);
  follow(route, solve, queue);
  if (route.odd_sides == 0) return;
  const SolveProblem odd = with_sides(solve, route.odd_sides);
  follow(plan_route(odd, settings), odd, queue);
}

void enqueue(const Plan& plan, const SolveProblem& largest, const SizeClass& members,
             const RelayLayout& relay, const Queue& queue) {
  const SolveRoute route{&plan, largest.batch, largest.nrhs, 0};
  with_any_scalar(largest.type, [&](auto zero) {
    using T = decltype(zero);
    if (!route.is(kSolvePacked)) return solve_in_place<T>(route, largest, relay, queue, &members);
    for (const SweepJob<T>& sweep : sweeps_of<T>(largest).sweeps)
      solve_packed(sweep, packed_shape(largest, largest.nrhs), queue, &members);
  });
}

void enqueue(const PotriProblem& problem, const SolveSettings& settings, const Queue& queue) {
  with_any_scalar(problem.type,
                  [&](auto zero) { invert<decltype(zero)>(problem, plan_route(problem, settings), queue); });
}

void enqueue(const ProductStep& step, const SolveSettings& settings, const Queue& queue) {
  if (step.n <= kEntriesMaxOrder) return multiply_entries(step, queue);
  const SolveRoute route = plan_route(step, settings);
  with_any_scalar(step.type, [&](auto zero) {
    const auto job = product_of<decltype(zero)>(step);
    if (!route.is(kSolvePacked)) return multiply_direct(job, route.width(), queue);
    for_each_chunk(route, step.batch, [&](int first) {
      multiply_packed(part_of(job, first, route.matrices), packed_shape(step), queue);
    });
  });
}

void enqueue_fused(const PosvProblem& problem, const Queue& queue) {
  with_any_scalar(problem.type, [&](auto zero) { posv_lanes<decltype(zero)>(problem, queue); });
}

void enqueue_fused(const PotriProblem& problem, const Queue& queue) {
  with_any_scalar(problem.type, [&](auto zero) { potri_lanes<decltype(zero)>(problem, queue); });
}

}  // namespace bd::cuda
