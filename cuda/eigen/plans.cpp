#include "eigen/plans.hpp"

#include "eigen/pipeline_layout.hpp"
#include "eigen/small/shapes.hpp"

namespace bd::cuda {
namespace {

template <int kMaxOrder>
bool real_up_to(const Shape& shape, const DeviceFacts& /*device*/) {
  return !is_complex(shape.type) && shape.n <= kMaxOrder;
}

bool always(const Shape& /*shape*/, const DeviceFacts& /*device*/) { return true; }

constexpr int kPipelineMaxOrder = 4096;

}  // namespace

const PlanTable& syevd_plans() {
  static const PlanTable table{"syevd",
                               {
                                   {"thread", kSyevdThread, 0, small::fits_thread},
                                   {"columns", kSyevdColumns, 0, small::fits_columns},
                                   {"jacobi", kSyevdJacobi, 0, real_up_to<8>},
                                   {"whole_columns", kSyevdWholeColumns, 0, real_up_to<64>},
                                   {"pipeline", kSyevdPipeline, 0, can_reduce},
                                   {"cusolver", kSyevdCusolver, 0, always},
                               },
                               {
                                   on_trial({Scalar::real32, 10, kAny, "thread"}),
                                   on_trial({Scalar::real32, 64, kAny, "columns"}),
                                   on_trial({Scalar::real32, kPipelineMaxOrder, kAny, "pipeline"}),
                                   {Scalar::real32, 8, kAny, "jacobi"},
                                   {Scalar::real32, 64, kAny, "whole_columns"},
                                   {Scalar::real32, kAny, kAny, "cusolver"},
                                   on_trial({Scalar::real64, 9, kAny, "thread"}),
                                   on_trial({Scalar::real64, 64, kAny, "columns"}),
                                   on_trial({Scalar::real64, kPipelineMaxOrder, kAny, "pipeline"}),
                                   {Scalar::real64, 8, kAny, "jacobi"},
                                   {Scalar::real64, 64, kAny, "whole_columns"},
                                   {Scalar::real64, kAny, kAny, "cusolver"},
                                   on_trial({Scalar::complex64, 4, kAny, "thread"}),
                                   on_trial({Scalar::complex64, 64, kAny, "columns"}),
                                   on_trial({Scalar::complex64, kPipelineMaxOrder, kAny, "pipeline"}),
                                   on_trial({Scalar::complex64, kAny, kAny, "cusolver"}),
                                   on_trial({Scalar::complex128, 4, kAny, "thread"}),
                                   on_trial({Scalar::complex128, 64, kAny, "columns"}),
                                   on_trial({Scalar::complex128, kPipelineMaxOrder, kAny, "pipeline"}),
                                   on_trial({Scalar::complex128, kAny, kAny, "cusolver"}),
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
