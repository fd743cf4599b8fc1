#include "eigen/plans.hpp"

#include "eigen/pipeline_layout.hpp"

namespace bd::cuda {
namespace {

template <int kMaxOrder>
bool up_to(const Shape& shape, const DeviceFacts& /*device*/) {
  return !is_complex(shape.type) && shape.n <= kMaxOrder;
}

bool always(const Shape& /*shape*/, const DeviceFacts& /*device*/) { return true; }

constexpr int kPipelineMaxOrder = 4096;

}  // namespace

const PlanTable& syevd_plans() {
  static const PlanTable table{"syevd",
                               {
                                   {"thread", kSyevdThread, 0, up_to<kJacobiMaxOrder>},
                                   {"columns", kSyevdColumns, 0, up_to<kColumnsMaxOrder>},
                                   {"pipeline", kSyevdPipeline, 0, can_reduce},
                                   {"cusolver", kSyevdCusolver, 0, always},
                               },
                               {
                                   {Scalar::real32, kJacobiMaxOrder, kAny, "thread"},
                                   {Scalar::real32, kColumnsMaxOrder, kAny, "columns"},
                                   {Scalar::real32, kPipelineMaxOrder, kAny, "pipeline"},
                                   {Scalar::real32, kAny, kAny, "cusolver"},
                                   {Scalar::real64, kJacobiMaxOrder, kAny, "thread"},
                                   {Scalar::real64, kColumnsMaxOrder, kAny, "columns"},
                                   {Scalar::real64, kPipelineMaxOrder, kAny, "pipeline"},
                                   {Scalar::real64, kAny, kAny, "cusolver"},
                                   {Scalar::complex64, 32, kAny, "cusolver"},
                                   {Scalar::complex64, kPipelineMaxOrder, kAny, "pipeline"},
                                   {Scalar::complex64, kAny, kAny, "cusolver"},
                                   {Scalar::complex128, 32, kAny, "cusolver"},
                                   {Scalar::complex128, kPipelineMaxOrder, kAny, "pipeline"},
                                   {Scalar::complex128, kAny, kAny, "cusolver"},
                               }};
  return table;
}

int matrices_per_block(int n, int batch, size_t shared_bytes_each, const DeviceFacts& device) {
  constexpr int kLanes = 32;
  const auto fill = [n](int count) { return 100 * count * n / (ceil_div(count * n, kLanes) * kLanes); };
  const int most = std::min({kColumnsMaxThreads / n, ceil_div(batch, device.multiprocessors),
                             static_cast<int>(device.shared_bytes_per_block / 3 / shared_bytes_each)});
  int best = 1;
  for (int count = 2; count <= most; ++count) {
    if (fill(count) > fill(best) + 5) best = count;
  }
  return best;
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
