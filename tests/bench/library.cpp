#include "library.hpp"

#include <cstdlib>

#include "accuracy.hpp"
#include "by_type.hpp"
#include "plan/plan.hpp"

namespace bench {
namespace {

void set_variable(const char* variable, const std::string& value) {
  setenv(variable, value.c_str(), 1);  // NOLINT(concurrency-mt-unsafe): only this thread uses the environment
}

bdFillMode_t fill_mode(const Variant& variant) {
  return variant.upper ? BD_FILL_MODE_UPPER : BD_FILL_MODE_LOWER;
}

bdEigMode_t eig_mode(const Case& problem) {
  return problem.vectors ? BD_EIG_MODE_VECTOR : BD_EIG_MODE_NOVECTOR;
}

const bd::cuda::PlanTable& plan_table(Routine routine) {
  if (routine == Routine::kPotrf) return bd::cuda::potrf_plans();
  return routine == Routine::kPotrs ? bd::cuda::potrs_plans() : bd::cuda::syevd_plans();
}

}  // namespace

LibraryCall::LibraryCall(const Workload& workload, Case problem, Variant variant, int* info)
    : workload_(workload), problem_(std::move(problem)), variant_(std::move(variant)), info_(info) {
  set_variable("BDSOLVE_PLAN", variant_.plan == "auto" ? "" : name(problem_.routine) + ("=" + variant_.plan));
  set_variable("BDSOLVE_PORTABLE", variant_.portable ? "1" : "0");
  bdHandle_t handle = nullptr;
  require(bdCreateWithBackend(&handle, BD_BACKEND_CUDA));
  handle_.reset(handle);
  require(bdSetStream(handle, stream()));
  require(bdSetMathMode(handle, variant_.fast ? BD_MATH_FAST : BD_MATH_DEFAULT));
  workspace_ = Buffer(problem_.is_double ? workspace_bytes<double>() : workspace_bytes<float>());
  workspace_.fill(0xff);  // NaNs, lest a result depend on what an earlier call left.
  require(bdSetWorkspace(handle, workspace_.data(), workspace_.bytes()));
}

void LibraryCall::operator()() const { require(problem_.is_double ? enqueue<double>() : enqueue<float>()); }

template <class T>
size_t LibraryCall::workspace_bytes() const {
  bdHandle_t handle = handle_.get();
  const bdFillMode_t uplo = fill_mode(variant_);
  const int n = problem_.n;
  size_t bytes = 0;
  if (problem_.routine == Routine::kPotrf) {
    require(by_type<T>(bdSpotrfBatched_bufferSize, bdDpotrfBatched_bufferSize)(handle, uplo, n,
                                                                               problem_.batch, &bytes));
  } else if (problem_.routine == Routine::kPotrs) {
    require(by_type<T>(bdSpotrsBatched_bufferSize, bdDpotrsBatched_bufferSize)(handle, uplo, n, problem_.nrhs,
                                                                               problem_.batch, &bytes));
  } else {
    require(by_type<T>(bdSsyevdBatched_bufferSize, bdDsyevdBatched_bufferSize)(
        handle, eig_mode(problem_), uplo, n, problem_.batch, &bytes));
  }
  return bytes;
}

template <class T>
bdStatus_t LibraryCall::enqueue() const {
  bdHandle_t handle = handle_.get();
  const bdFillMode_t uplo = fill_mode(variant_);
  const int n = problem_.n;
  const int batch = problem_.batch;
  const int64_t stride = workload_.matrix_stride();
  T* a = workload_.work.data<T>();
  T** each_a = workload_.work_pointers.data<T*>();
  T* x = workload_.x.data<T>();

  if (problem_.routine == Routine::kPotrf) {
    if (variant_.strided) {
      return by_type<T>(bdSpotrfStridedBatched, bdDpotrfStridedBatched)(handle, uplo, n, a, n, stride, info_,
                                                                        batch);
    }
    return by_type<T>(bdSpotrfBatched, bdDpotrfBatched)(handle, uplo, n, each_a, n, info_, batch);
  }
  if (problem_.routine == Routine::kPotrs) {
    if (variant_.strided) {
      return by_type<T>(bdSpotrsStridedBatched, bdDpotrsStridedBatched)(
          handle, uplo, n, problem_.nrhs, a, n, stride, x, n, workload_.x_stride(), info_, batch);
    }
    return by_type<T>(bdSpotrsBatched, bdDpotrsBatched)(handle, uplo, n, problem_.nrhs, each_a, n,
                                                        workload_.x_pointers.data<T*>(), n, info_, batch);
  }
  if (variant_.strided) {
    return by_type<T>(bdSsyevdStridedBatched, bdDsyevdStridedBatched)(
        handle, eig_mode(problem_), uplo, n, a, n, stride, x, n, nullptr, 0, info_, batch);
  }
  return by_type<T>(bdSsyevdBatched, bdDsyevdBatched)(handle, eig_mode(problem_), uplo, n, each_a, n, x, n,
                                                      nullptr, 0, info_, batch);
}

void LibraryCall::require(bdStatus_t status) const {
  if (status == BD_STATUS_SUCCESS) return;
  const std::string message = bdGetLastErrorMessage(handle_.get());
  if (status == BD_STATUS_NOT_SUPPORTED && variant_.plan != "auto") throw DoesNotFit(message);
  throw std::runtime_error(bdGetStatusString(status) + (": " + message));
}

void complete_input(const Workload& workload, bool checked) {
  Case problem = workload.problem;
  if (problem.routine == Routine::kPotrs) {
    problem.routine = Routine::kPotrf;
    const Buffer info(problem.batch * sizeof(int));
    const LibraryCall factor(workload, problem, {}, info.data<int>());
    workload.work.assign(workload.a);
    factor();
    mirror_work(workload);
    check(cudaStreamSynchronize(stream()), "factoring the input");
  } else if (!problem.vectors && checked) {
    problem.vectors = true;
    const LibraryCall diagonalise(workload, problem, {}, workload.info.data<int>());
    workload.restore();
    diagonalise();
    const std::string wrong = fault(problem, false, measure_accuracy(workload, false, true));
    if (!wrong.empty()) throw std::runtime_error("the reference result, with vectors, is wrong: " + wrong);
    workload.b.assign(workload.x);
  }
}

std::vector<std::string> plan_names(Routine routine) {
  std::vector<std::string> names;
  for (const bd::cuda::Plan& plan : plan_table(routine).plans) names.emplace_back(plan.name);
  return names;
}

}  // namespace bench
