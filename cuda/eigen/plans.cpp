#include "eigen/plans.hpp"

#include "eigen/pipeline_layout.hpp"
#include "eigen/small/shapes.hpp"

namespace bd::cuda {
namespace {

bool always(const Shape& /*shape*/, const DeviceFacts& /*device*/) { return true; }

constexpr int kPipelineMaxOrder = 4096;

}  // namespace

const PlanTable& syevd_plans() {
  static const PlanTable table{"syevd",
                               {
                                   {"thread", kSyevdThread, 0, small::fits_thread},
                                   {"columns", kSyevdColumns, 0, small::fits_columns},
                                   {"pipeline", kSyevdPipeline, 0, can_reduce},
                                   {"cusolver", kSyevdCusolver, 0, always},
                               },
                               {
                                   {Scalar::real32, 5, kAny, "thread"},
                                   {Scalar::real32, 10, 8000, "columns"},
                                   {Scalar::real32, 10, kAny, "thread"},
                                   {Scalar::real32, 128, kAny, "columns"},
                                   {Scalar::real32, kPipelineMaxOrder, kAny, "pipeline"},
                                   {Scalar::real32, kAny, kAny, "cusolver"},
                                   {Scalar::real64, 5, kAny, "thread"},
                                   {Scalar::real64, 9, 5000, "columns"},
                                   {Scalar::real64, 9, kAny, "thread"},
                                   {Scalar::real64, 64, kAny, "columns"},
                                   {Scalar::real64, kPipelineMaxOrder, kAny, "pipeline"},
                                   {Scalar::real64, kAny, kAny, "cusolver"},
                                   {Scalar::complex64, 4, kAny, "thread"},
                                   {Scalar::complex64, 64, kAny, "columns"},
                                   {Scalar::complex64, kPipelineMaxOrder, kAny, "pipeline"},
                                   {Scalar::complex64, kAny, kAny, "cusolver"},
                                   {Scalar::complex128, 4, kAny, "thread"},
                                   {Scalar::complex128, 64, kAny, "columns"},
                                   {Scalar::complex128, kPipelineMaxOrder, kAny, "pipeline"},
                                   {Scalar::complex128, kAny, kAny, "cusolver"},
                               }};
  return table;
}

size_t workspace_bytes(const Plan& plan, const SyevdProblem& problem, const DeviceFacts& device) {
  return with_any_scalar(problem.type, [&](auto zero) {
    Arena arena;
    if (plan.family == kSyevdPipeline && !problem.empty()) {
      return PipelineLayout<decltype(zero)>::of(arena, problem, device).bytes();
    }
    if (plan.family == kSyevdCusolver) CusolverLayout<decltype(zero)>(arena, problem.n, problem.batch);
    return arena.bytes();
  });
}

}  // namespace bd::cuda
