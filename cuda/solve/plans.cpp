#include "solve/plans.hpp"

#include <algorithm>
#include <cstring>

namespace bd::cuda {
namespace {

constexpr double kAllowance = 63 << 20;  // The contract allows the operands' size and 64 MiB.
constexpr double kAmple = 1 << 30;       // A chunk of this size fills the device many times over.

bool fits_lanes(const Shape& shape, const DeviceFacts& /*device*/) { return shape.n <= kSolveLanesMaxOrder; }

bool has_wgmma(const Shape& /*shape*/, const DeviceFacts& device) { return device.wgmma; }

bool fits_quads(const Shape& shape, const DeviceFacts& /*device*/) {
  return shape.n <= quads_max_order(size_of(shape.type));
}

const Plan* named(const char* name) {
  const std::vector<Plan>& plans = potrs_plans().plans;
  return &*std::find_if(plans.begin(), plans.end(),
                        [&](const Plan& plan) { return std::strcmp(plan.name, name) == 0; });
}

/// The table's plan for `count` groups of 64 right-hand sides, among the rows for `nrhs` to a matrix.
const Plan* look_up(const Shape& shape, int64_t count, int nrhs, const SolveSettings& settings) {
  constexpr int kLargestTimed = 4096;  // Beyond it, fewer systems fill the device.
  if (shape.n > kLargestTimed) count = std::min<int64_t>(count, INT_MAX) * shape.n / kLargestTimed;
  const Shape asked{shape.type, shape.n, static_cast<int>(std::min<int64_t>(count, INT_MAX))};
  const Plan* const plan = &choose_plan(potrs_plans(), asked, settings.device, settings.forced, nrhs);
  if (!settings.lean) return plan;
  if (plan->family == kSolveStripsRelay) return named("strips");
  return plan->family == kSolveDirectRelay || plan->family == kSolvePacked ? named("direct64") : plan;
}

int64_t groups_of(const Shape& shape, int nrhs) { return int64_t{shape.batch} * ceil_div(nrhs, 64); }

/// The table times `strips` only up to kMostStripSides. It takes as long for as many right-hand sides in all,
/// whichever matrices they belong to.
const Plan* choose(const Shape& shape, int nrhs, const SolveSettings& settings) {
  constexpr int kMostStripSides = 96;
  if (nrhs > kMostStripSides) {
    const int64_t matrices = ceil_div<int64_t>(int64_t{shape.batch} * nrhs, kMostStripSides);
    const Plan* const plan =
        look_up(shape, matrices * ceil_div(kMostStripSides, 64), kMostStripSides, settings);
    if (plan->family == kSolveStrips || plan->family == kSolveStripsRelay) return plan;
  }
  return look_up(shape, groups_of(shape, nrhs), nrhs, settings);
}

/// Only the tensor-core kernels multiply, or solve for a triangle, and both do best in wide tiles. Their work
/// is uneven, which from three tile columns on favours the packed kernel's finer tasks.
const Plan* choose_tiled(const Shape& shape, const SolveSettings& settings) {
  const bool large = shape.n > 2 * kTileEdge / (is_complex(shape.type) ? 2 : 1);
  if (large && settings.device.wgmma && settings.forced == nullptr && !settings.lean) return named("packed");
  const Plan* const plan = look_up(shape, groups_of(shape, shape.n), INT_MAX, settings);
  return plan->family < kSolveDirect || (plan->family == kSolveDirect && settings.forced == nullptr)
             ? named("direct128")
             : plan;
}

double matrix_bytes(const Shape& shape, int columns) {
  return static_cast<double>(size_of(shape.type)) * shape.n * columns;
}

/// Equal chunks of as many matrices as `budget` holds, and at least one.
template <class Bytes>
SolveRoute in_chunks(const Plan* plan, int batch, int sides, double budget, Bytes bytes_of) {
  const double fitting = std::min(budget, kAmple) / static_cast<double>(bytes_of(1));
  const int most = static_cast<int>(std::clamp<double>(fitting, 1, batch));
  const int matrices = ceil_div(batch, ceil_div(batch, most));
  return {plan, matrices, sides, bytes_of(matrices)};
}

SolveRoute plan_together(const SolveProblem& problem, const SolveSettings& settings) {
  SolveRoute route{choose(problem, problem.nrhs, settings), problem.batch, problem.nrhs, 0};
  if (route.is(kSolvePacked)) {
    const double budget =
        (matrix_bytes(problem, problem.n) + matrix_bytes(problem, problem.nrhs)) * problem.batch + kAllowance;
    const double groups =
        std::max<double>(kAmple / matrix_bytes(problem, kTileEdge), settings.device.multiprocessors);
    const int sides = static_cast<int>(std::min<double>(problem.nrhs, std::floor(groups) * kTileEdge));
    const SolveRoute packed = in_chunks(route.plan, problem.batch, sides, budget, [&](int matrices) {
      return PackedLayout::bytes(packed_shape(problem, sides), matrices);
    });
    if (static_cast<double>(packed.bytes) <= budget) return packed;
    route.plan = named("direct_relay");
  }
  Arena counter;
  if (route.relayed()) RelayLayout(counter, problem.batch, problem.nrhs);
  route.bytes = counter.bytes();
  return route;
}

/// A tile takes nearly as long for a few right-hand sides as for all 128. So if a few would add a chain to
/// each matrix, and those chains would find no idle multiprocessors, the few go to a plan of their own.
SolveRoute plan_as_given(const SolveProblem& problem, const SolveSettings& settings) {
  constexpr int kMostOdd = 16, kMostChains = 4;
  const int odd = problem.nrhs % kTileEdge, chains = problem.nrhs / kTileEdge + 1;
  if (odd > 0 && odd <= kMostOdd && chains > 1 && chains <= kMostChains &&
      int64_t{problem.batch} * chains > settings.device.multiprocessors) {
    SolveRoute route = plan_together(with_sides(problem, problem.nrhs - odd), settings);
    route.odd_sides = odd;
    route.bytes = std::max(route.bytes, plan_together(with_sides(problem, odd), settings).bytes);
    if (route.plan->family >= kSolveDirect) return route;
  }
  return plan_together(problem, settings);
}

SolveProblem as_one_system(SolveProblem problem, int64_t ld) {
  problem.nrhs *= problem.batch;
  problem.batch = 1;
  problem.b.ld = static_cast<int>(ld);
  problem.sides_in_rows = false;
  return problem;
}

bool may_merge(const SolveProblem& problem, const SolveSettings& settings) {
  return !settings.lean && problem.batch > 1 && int64_t{problem.batch} * problem.nrhs <= INT_MAX - kTileEdge;
}

}  // namespace

const PlanTable& potrs_plans() {
  using namespace type_letters;
  // clang-format off
  static const PlanTable table{
      "potrs",
      {
          {"lanes", kSolveLanes, 0, fits_lanes},
          {"columns", kSolveColumns, 0, fits_lanes},
          {"quads", kSolveQuads, 0, fits_quads},
          {"strips", kSolveStrips, 0, fits_anything},
          {"strips_relay", kSolveStripsRelay, 0, fits_anything},
          {"direct64", kSolveDirect, 64, fits_anything},
          {"direct128", kSolveDirect, 128, fits_anything},
          {"direct_relay", kSolveDirectRelay, 0, fits_anything},
          {"packed", kSolvePacked, 0, has_wgmma},
      },
      {
#include "solve/tuning.inc"
          {S, kAny, 1056, "direct_relay"}, {S, kAny, kAny, "direct128"},
          {D, kAny, 1056, "direct_relay"}, {D, kAny, kAny, "direct128"},
          {C, kAny, 1056, "direct_relay"}, {C, kAny, kAny, "direct128"},
          {Z, kAny, 1056, "direct_relay"}, {Z, kAny, kAny, "direct128"},
      }};
  // clang-format on
  return table;
}

// A skipped matrix is one whose triangle has a fault, so a batch that shares its triangle is skipped as one.
SolveProblem merged(const SolveProblem& problem, const SolveSettings& settings) {
  const Operand &a = problem.a, &b = problem.b;
  if (!may_merge(problem, settings) || a.data == nullptr || a.is_pointer_array || a.stride != 0 ||
      b.is_pointer_array)
    return problem;
  if (problem.nrhs == 1 && (!problem.sides_in_rows || b.ld == 1) && b.stride <= INT_MAX)
    return as_one_system(problem, b.stride);
  if (!problem.sides_in_rows && b.stride == int64_t{b.ld} * problem.nrhs) return as_one_system(problem, b.ld);
  return problem;
}

double workspace_budget(double operand_bytes) { return std::min(operand_bytes + kAllowance, kAmple); }

SolveRoute plan_route(const SolveProblem& problem, const SolveSettings& settings) {
  SolveRoute route = plan_as_given(merged(problem, settings), settings);
  // A size query has no strides, so it must also serve the batch that shares its triangle.
  if (problem.a.data == nullptr && may_merge(problem, settings))
    route.bytes = std::max(route.bytes, plan_as_given(as_one_system(problem, problem.n), settings).bytes);
  return route;
}

SolveRoute plan_route(const PotriProblem& problem, const SolveSettings& settings) {
  const double budget = matrix_bytes(problem, problem.n) * problem.batch + kAllowance;
  const Plan* plan = choose_tiled(problem, settings);
  if (plan->family == kSolvePacked) {
    const SolveRoute packed = in_chunks(plan, problem.batch, problem.n, budget, [&](int matrices) {
      return std::max(PackedLayout::bytes(packed_root_shape(problem), matrices),
                      PackedLayout::bytes(packed_square_shape(problem), matrices));
    });
    if (static_cast<double>(packed.bytes) <= budget) return packed;
    plan = named("direct_relay");
  }
  // The lean route's chunks are those of two scratch matrices for each, which callers may have counted on.
  return in_chunks(plan, problem.batch, problem.n, settings.lean ? std::min(budget, kAmple / 4) : budget,
                   [&](int matrices) {
                     Arena counter;
                     const DirectInverseLayout layout(counter, problem, matrices,
                                                      plan->family == kSolveDirectRelay);
                     return counter.bytes();
                   });
}

SolveRoute plan_route(const ProductStep& step, const SolveSettings& settings) {
  const Plan* const plan = choose_tiled(step, settings);
  if (plan->family != kSolvePacked) return {plan, step.batch, step.n, 0};
  return in_chunks(plan, step.batch, step.n, 2 * matrix_bytes(step, step.n) * step.batch + kAllowance,
                   [&](int matrices) { return PackedLayout::bytes(packed_shape(step), matrices); });
}

bool is_fused(const PosvProblem& problem) { return problem.n <= kSolveLanesMaxOrder && problem.nrhs <= 8; }

bool is_fused(const PotriProblem& problem) { return problem.n <= kSolveLanesMaxOrder; }

PackedShape packed_shape(const SolveProblem& problem, int sides) {
  return {problem.type, problem.n, sides, Extent::all, Extent::lower, true};
}

// The rows of `left` are the result's columns, except where the right operand is the adjoint.
PackedShape packed_shape(const ProductStep& step) {
  const Extent of_rows = step.terms == Terms::from_row ? Extent::upper
                         : step.terms == Terms::to_row ? Extent::lower
                                                       : Extent::all;
  const Extent of_columns = step.terms == Terms::from_column ? Extent::upper : Extent::all;
  if (step.form == ProductForm::adjoint_right) return {step.type, step.n, step.n, of_rows, of_columns, false};
  return {step.type, step.n, step.columns, of_columns, of_rows, false};
}

PackedShape packed_root_shape(const PotriProblem& problem) {
  return {problem.type, problem.n, problem.n, Extent::upper, Extent::lower, true};
}

PackedShape packed_square_shape(const PotriProblem& problem) {
  return {problem.type, problem.n, problem.n, Extent::upper, Extent::upper, false, !is_complex(problem.type)};
}

DirectInverseLayout::DirectInverseLayout(Arena& arena, const Shape& shape, int matrices, bool relayed)
    : roots(arena.take<char>(checked_product(
          checked_product(checked_product(shape.n, shape.n), size_of(shape.type)), matrices))),
      relay(relayed ? RelayLayout(arena, matrices, shape.n) : RelayLayout()) {}

}  // namespace bd::cuda
