// The CUDA back end: picks a plan, leases its workspace and hands the problem to the routine's dispatch.
#include "core/backend.hpp"

#include <nvtx3/nvToolsExt.h>

#include "cholesky/dispatch.hpp"
#include "cholesky/grouped.hpp"
#include "core/environment.hpp"
#include "eigen/dispatch.hpp"
#include "eigen/grouped/dispatch.hpp"
#include "runtime/addresses.hpp"
#include "runtime/check.hpp"
#include "runtime/device.hpp"
#include "runtime/pool.hpp"
#include "runtime/submission.hpp"
#include "solve/dispatch.hpp"
#include "solve/grouped.hpp"
#include "steps/steps.hpp"

namespace bd::cuda {
namespace {

class ProfilerRange {
 public:
  explicit ProfilerRange(const char* name) { nvtxRangePushA(name); }
  ~ProfilerRange() { nvtxRangePop(); }
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
};

/// A routine's table, with the plan that BDSOLVE_PLAN forces on it.
class Planner {
 public:
  explicit Planner(const PlanTable& table)
      : table_(table), forced_(forced_plan(table, environment_text("BDSOLVE_PLAN"))) {}

  [[nodiscard]] const Plan& choose(const Shape& shape, const DeviceFacts& device, bool /*lean*/ = false,
                                   bool /*fast*/ = false) const {
    return choose_plan(table_, shape, device, forced_);
  }

  [[nodiscard]] const Plan& choose(const SyevdProblem& problem, const DeviceFacts& device, bool lean = false,
                                   bool fast = false) const {
    const Plan& plan = syevd_plan(problem, device, forced_, lean);
    return fast && forced_ == nullptr ? in_fast_mode(plan, problem, device) : plan;
  }

  [[nodiscard]] const Plan* forced() const { return forced_; }

 private:
  const PlanTable& table_;
  const Plan* forced_;
};

template <class Problem>
constexpr bool kIsEigen = std::is_same_v<Problem, GroupedSyevd> || std::is_same_v<Problem, GroupedSypow>;

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(int device) : device_(device), partitions_(device), pool_(device) {}

  [[nodiscard]] bdBackend_t kind() const override { return BD_BACKEND_CUDA; }

  void set_stream(bdStream_t stream) override { stream_ = stream; }

  [[nodiscard]] bool can_address(const void* pointer) const override {
    const DeviceScope scope(device_);
    return device_can_address(pointer, stream_);
  }

  [[nodiscard]] bool host_can_address(const void* pointer) const override {
    const DeviceScope scope(device_);
    return !is_device_memory(pointer);
  }

  void* allocate(size_t bytes) override {
    const DeviceScope scope(device_);
    void* pointer = nullptr;
    check(cudaMalloc(&pointer, bytes), ("allocating bytes = " + std::to_string(bytes)).c_str());
    return pointer;
  }

  void release(void* pointer) override {
    const DeviceScope scope(device_);
    check(cudaFree(pointer), "cudaFree");
  }

  void copy(void* dst, const void* src, size_t bytes, bdStream_t stream) override {
    const DeviceScope scope(device_);
    check(cudaMemcpyAsync(dst, src, bytes, cudaMemcpyDefault, stream), "cudaMemcpyAsync");
    synchronize(stream);
  }

  void zero(void* dst, size_t bytes, bdStream_t stream) override {
    const DeviceScope scope(device_);
    zero_bytes(dst, bytes, stream);
  }

  void synchronize(bdStream_t stream) override {
    const DeviceScope scope(device_);
    check(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
  }

  [[nodiscard]] Route route(const PotrfProblem& problem) const override { return route_by(potrf_, problem); }
  [[nodiscard]] Route route(const SolveProblem& problem) const override { return solve_route(problem); }
  [[nodiscard]] Route route(const PotriProblem& problem) const override { return solve_route(problem); }
  [[nodiscard]] Route route(const SyevdProblem& problem) const override {
    const DeviceFacts& device = partitions_.whole();
    Route route = route_by(syevd_, problem);
    route.fast_name = syevd_.choose(problem, device, false, true).name;
    if (const Plan& lean = syevd_.choose(problem, device, true); &lean != &syevd_.choose(problem, device)) {
      route.least_bytes = workspace_bytes(lean, problem, device);
      route.lean_is_vendors = lean.family == kSyevdCusolver;
    }
    return route;
  }
  [[nodiscard]] Route route(const ProductStep& step) const override { return solve_route(step); }

  void run(const char* entry, const PotrfProblem& problem, const CallSettings& settings) override {
    run_by(potrf_, entry, problem, settings);
  }
  void run(const char* entry, const SolveProblem& problem, const CallSettings& settings) override {
    run_solve(entry, problem, settings);
  }
  void run(const char* entry, const PotriProblem& problem, const CallSettings& settings) override {
    run_solve(entry, problem, settings);
  }
  void run(const char* entry, const SyevdProblem& problem, const CallSettings& settings) override {
    run_by(syevd_, entry, problem, settings, eigen_);
  }

  void with_workspace(const char* entry, size_t bytes, const CallSettings& settings,
                      const std::function<void(void*)>& body) override {
    submit(entry, [&] {
      const WorkspaceLease lease(settings.workspace, bytes, pool_, settings.stream);
      body(lease.memory());
    });
  }

  void run(const TransferStep& step, const CallSettings& settings) override {
    enqueue(step, queue(settings));
  }
  void run(const ProductStep& step, const CallSettings& settings) override {
    run_solve("product", step, settings);
  }
  void run(const ScanStep& step, const CallSettings& settings) override { enqueue(step, queue(settings)); }

  bool run_fused(const Fusible& fusible, const CallSettings* settings) override {
    const auto run = [&](const auto& problem) {
      if (is_fused(problem) && settings != nullptr) run_fused_on(queue(*settings), problem);
      return is_fused(problem);
    };
    return std::visit(run, fusible);
  }

  [[nodiscard]] std::optional<Route> route_groups(const Grouped& grouped) const override {
    return std::visit([&](const auto& problem) { return route_on(partitions_.whole(), problem); }, grouped);
  }

  void run_groups(const Grouped& grouped, const CallSettings& settings) override {
    Queue on = queue(settings);
    const auto run = [&](const auto& problem) {
      const bool confined = on.device.multiprocessors != partitions_.whole().multiprocessors;
      const size_t bytes = confined ? route_on(on.device, problem).value().workspace_bytes : 0;
      const WorkspaceLease lease(settings.workspace, bytes, pool_, on.stream);
      on.workspace = lease.memory();
      if constexpr (kIsEigen<std::decay_t<decltype(problem)>>) {
        enqueue_grouped(problem, syevd_.forced(), on, eigen_);
      } else {
        enqueue(problem, forced_for(problem), on);
      }
    };
    std::visit(run, grouped);
  }

 private:
  /// Nothing reaches the stream until the outermost `record` has returned.
  template <class Record>
  void submit(const char* entry, const Record& record) {
    const ProfilerRange range(entry);
    const DeviceScope scope(device_);
    submission_.run(record);
  }

  Queue queue(const CallSettings& settings) {
    return {settings.stream, partitions_.of(settings.stream), settings.math == BD_MATH_FAST, nullptr};
  }

  static void run_fused_on(const Queue& on, const PotriProblem& problem) { enqueue_fused(problem, on); }
  static void run_fused_on(const Queue& on, const PosvProblem& problem) {
    solves_by_threads(problem, on.device) ? posv_thread(problem, on) : enqueue_fused(problem, on);
  }

  [[nodiscard]] const Plan* forced_for(const GroupedPotrf& /*problem*/) const { return potrf_.forced(); }
  [[nodiscard]] const Plan* forced_for(const GroupedPotrs& /*problem*/) const { return potrs_.forced(); }

  template <class Problem>
  [[nodiscard]] std::optional<Route> route_on(const DeviceFacts& device, const Problem& problem) const {
    if constexpr (kIsEigen<Problem>) {
      return grouped_route(problem, device, syevd_.forced());
    } else {
      return Route{"classes", workspace_bytes(problem, forced_for(problem), device)};
    }
  }

  template <class Problem>
  [[nodiscard]] Route route_by(const Planner& planner, const Problem& problem) const {
    const Plan& plan = planner.choose(problem, partitions_.whole());
    return {plan.name, workspace_bytes(plan, problem, partitions_.whole())};
  }

  template <class Problem, class... State>
  void run_by(const Planner& planner, const char* entry, const Problem& problem, const CallSettings& settings,
              State&... state) {
    submit(entry, [&] {
      Queue on = queue(settings);
      const Plan& plan = planner.choose(problem, on.device, settings.lean, on.fast_math);
      const WorkspaceLease lease(settings.workspace, workspace_bytes(plan, problem, on.device), pool_,
                                 on.stream);
      on.workspace = lease.memory();
      enqueue(plan, problem, on, state...);
    });
  }

  template <class Problem>
  [[nodiscard]] Route solve_route(const Problem& problem) const {
    const SolveRoute route = plan_route(problem, {partitions_.whole(), potrs_.forced()});
    const size_t least =
        route.bytes > 0 ? plan_route(problem, {partitions_.whole(), potrs_.forced(), true}).bytes : 0;
    return {route.plan->name, std::max(route.bytes, least), 0, least};
  }

  template <class Problem>
  void run_solve(const char* entry, const Problem& problem, const CallSettings& settings) {
    submit(entry, [&] {
      Queue on = queue(settings);
      const SolveSettings solve{on.device, potrs_.forced(), settings.lean};
      const WorkspaceLease lease(settings.workspace, plan_route(problem, solve).bytes, pool_, on.stream);
      on.workspace = lease.memory();
      enqueue(problem, solve, on);
    });
  }

  int device_;
  bdStream_t stream_ = nullptr;
  Partitions partitions_;
  Pool pool_;
  Submission submission_;
  Planner potrf_{potrf_plans()};
  Planner potrs_{potrs_plans()};
  Planner syevd_{syevd_plans()};
  EigenState eigen_;
};

}  // namespace
}  // namespace bd::cuda

std::unique_ptr<bd::Backend> bd::make_cuda_backend() {
  const std::optional<int> device = cuda::current_device();
  if (!device) return nullptr;
  const cuda::DeviceScope scope(*device);
  return std::make_unique<cuda::CudaBackend>(*device);
}
