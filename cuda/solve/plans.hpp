// The families of triangular solves, and how a solve, an inverse or a product is planned on them.
#pragma once

#include "core/composed_problems.hpp"
#include "core/product.hpp"
#include "plan/plan.hpp"
#include "solve/packed_layout.hpp"
#include "solve/relay_layout.hpp"

namespace bd::cuda {

/// The parameter of a direct plan is the width of its tiles, or 0 to go by the shape.
enum SolveFamily {
  kSolveLanes,
  kSolveColumns,
  kSolveQuads,
  kSolveStrips,
  kSolveStripsRelay,
  kSolveDirect,
  kSolveDirectRelay,
  kSolvePacked,
};

constexpr int kSolveLanesMaxOrder = 32;

/// The triangle must fit the shared memory of every GPU.
constexpr int quads_max_order(size_t element_bytes) { return element_bytes <= 8 ? 128 : 96; }

/// A plan, and the chunks in which it keeps its workspace within the operands' size and 64 MiB.
struct SolveRoute {
  const Plan* plan;
  int matrices;  ///< In a chunk.
  int sides;     ///< The right-hand sides of each that a chunk takes.
  size_t bytes;
  int odd_sides = 0;  ///< The first right-hand sides, which are a problem of their own.

  [[nodiscard]] bool is(SolveFamily family) const { return plan->family == family; }
  /// Of a direct plan's tiles. Narrow ones shorten the chain of a relay that has few right-hand sides.
  [[nodiscard]] int width() const { return plan->parameter > 0 ? plan->parameter : sides <= 64 ? 64 : 128; }
  [[nodiscard]] bool relayed() const { return is(kSolveStripsRelay) || is(kSolveDirectRelay); }
};

/// What a plan is chosen by, beside the problem.
struct SolveSettings {
  DeviceFacts device;
  const Plan* forced = nullptr;
  bool lean = false;  ///< Asks for the least workspace: none for a solve or a product.
};

/// The most workspace that packed copies may take beside operands of so many bytes.
double workspace_budget(double operand_bytes);

SolveRoute plan_route(const SolveProblem& problem, const SolveSettings& settings);
SolveRoute plan_route(const PotriProblem& problem, const SolveSettings& settings);
SolveRoute plan_route(const ProductStep& step, const SolveSettings& settings);

/// The same solve as one system with many right-hand sides, if its batch shares one triangle and its
/// right-hand sides are evenly spaced. Otherwise, and for the lean route, the problem as it is.
SolveProblem merged(const SolveProblem& problem, const SolveSettings& settings);

/// The same solve for its first right-hand sides.
inline SolveProblem with_sides(SolveProblem problem, int nrhs) {
  problem.nrhs = nrhs;
  return problem;
}

/// Whether a kernel of its own serves the routine better than its steps.
bool is_fused(const PosvProblem& problem);
bool is_fused(const PotriProblem& problem);

PackedShape packed_shape(const SolveProblem& problem, int sides);
PackedShape packed_shape(const ProductStep& step);

/// The two steps of an inverse. They take turns with the workspace.
PackedShape packed_root_shape(const PotriProblem& problem);
PackedShape packed_square_shape(const PotriProblem& problem);

/// The workspace of an inverse that is not packed.
struct DirectInverseLayout {
  void* roots;
  RelayLayout relay;

  DirectInverseLayout(Arena& arena, const Shape& shape, int matrices, bool relayed);
};

}  // namespace bd::cuda
