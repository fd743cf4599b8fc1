#include "eigen/plans.hpp"

namespace bd::cuda {
namespace {

bool always(const Shape& /*shape*/, const DeviceFacts& /*device*/) { return true; }

}  // namespace

const PlanTable& syevd_plans() {
  static const PlanTable table{"syevd",
                               {{"cusolver", kSyevdCusolver, 0, always}},
                               {
                                   {Scalar::real32, kAny, kAny, "cusolver"},
                                   {Scalar::real64, kAny, kAny, "cusolver"},
                               }};
  return table;
}

size_t workspace_bytes(const Plan& /*plan*/, const SyevdProblem& problem, const DeviceFacts& /*device*/) {
  Arena arena;
  with_scalar(problem.type,
              [&](auto zero) { CusolverLayout<decltype(zero)>(arena, problem.n, problem.batch); });
  return arena.bytes();
}

}  // namespace bd::cuda
