#include "eigen/plans.hpp"

#include "eigen/latrd/schedule.hpp"
#include "eigen/pipeline_branches.hpp"
#include "eigen/small/shapes.hpp"

namespace bd::cuda {
namespace {

/// No GPU holds a larger matrix, but a size query may ask about one.
bool fits_merge_tree(const Shape& shape, const DeviceFacts& /*device*/) {
  return shape.n <= MergeTree::kLargestOrder;
}

}  // namespace

const PlanTable& syevd_plans() {
  using namespace type_letters;
  // clang-format off
  static const PlanTable table{
      "syevd",
      {
          {"thread", kSyevdThread, 0, small::fits_thread},
          {"columns", kSyevdColumns, 0, small::fits_columns},
          {"pipeline", kSyevdPipeline, 0, can_reduce},
          {"cusolver", kSyevdCusolver, 0, fits_anything},
          {"two_stage", kSyevdPipeline, static_cast<int>(Method::two_stages), fits_merge_tree},
      },
      {
#include "eigen/tuning.inc"
          {S, kAny, kAny, "two_stage"}, {D, kAny, kAny, "two_stage"},
          {C, kAny, kAny, "two_stage"}, {Z, kAny, kAny, "two_stage"},
          {S, kAny, kAny, "cusolver"}, {D, kAny, kAny, "cusolver"},
          {C, kAny, kAny, "cusolver"}, {Z, kAny, kAny, "cusolver"},
      }};
  // clang-format on
  return table;
}

const Plan& syevd_plan(const SyevdProblem& problem, const DeviceFacts& device, const Plan* forced,
                       bool lean) {
  // Version 0.1 asked for the workspace of one of these two.
  constexpr int kLargestWithoutCusolver = 4096;
  static const Plan unsliced{"pipeline", kSyevdPipeline, static_cast<int>(Method::lean), can_reduce};
  const Plan& plan = choose_plan(syevd_plans(), problem, device, forced, problem.vectors() ? 1 : 0);
  if (!lean || plan.family != kSyevdPipeline) return plan;
  const bool own = problem.n <= kLargestWithoutCusolver && unsliced.fits(problem, device);
  return own ? unsliced : syevd_plans().plans[kSyevdCusolver];
}

const Plan& in_fast_mode(const Plan& plan, const SyevdProblem& problem, const DeviceFacts& device) {
  // A full device had better reduce in 16 bits than in two stages, whose eigenvectors need a second
  // back-transform.
  constexpr int kLeastOrder = 512;
  const Plan& one_stage = syevd_plans().plans[kSyevdPipeline];
  const bool better =
      plan.parameter == static_cast<int>(Method::two_stages) && problem.type == Scalar::real32 &&
      problem.vectors() && problem.n > kLeastOrder && problem.subset.count(problem.n) > problem.n / 4 * 3 &&
      problem.batch >= device.multiprocessors / latrd::kMostBlocks &&
      latrd::schedule_phases(problem.n, problem.batch, device) && one_stage.fits(problem, device) &&
      workspace_bytes(one_stage, problem, device) <= workspace_bytes(plan, problem, device);
  return better ? one_stage : plan;
}

SyevdFamily family_for(const Plan& plan, int n) {
  if (n <= 2 || plan.family == kSyevdThread) return kSyevdThread;
  return n <= kLargestGradedOrder ? kSyevdColumns : static_cast<SyevdFamily>(plan.family);
}

size_t workspace_bytes(const Plan& plan, const SyevdProblem& problem, const DeviceFacts& device) {
  return with_any_scalar(problem.type, [&](auto zero) {
    Arena arena;
    if (plan.family == kSyevdPipeline && !problem.empty()) {
      return PipelineBranches<decltype(zero)>::most_bytes(problem, device,
                                                          static_cast<Method>(plan.parameter));
    }
    if (plan.family == kSyevdCusolver) CusolverLayout<decltype(zero)>(arena, problem.n, problem.batch);
    return arena.bytes();
  });
}

}  // namespace bd::cuda
