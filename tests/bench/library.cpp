#include "library.hpp"

#include "accuracy.hpp"
#include "plan/plan.hpp"

namespace bench {
namespace {

/// The modes and sizes of a trsm call.
struct TrsmShape {
  bdSideMode_t side;
  bdOperation_t trans;
  int m, n;

  TrsmShape(const Case& problem, const Variant& variant)
      : side(variant.right ? BD_SIDE_RIGHT : BD_SIDE_LEFT),
        trans(variant.adjoint ? BD_OP_C : BD_OP_N),
        m(variant.right ? problem.nrhs : problem.n),
        n(variant.right ? problem.n : problem.nrhs) {}
};

const bd::cuda::PlanTable& plan_table(Routine routine) {
  if (planned_as(routine) == Routine::kPotrf) return bd::cuda::potrf_plans();
  return planned_as(routine) == Routine::kPotrs ? bd::cuda::potrs_plans() : bd::cuda::syevd_plans();
}

}  // namespace

LibraryCall::LibraryCall(const Workload& workload, Case problem, Variant variant, int* info)
    : workload_(workload),
      problem_(std::move(problem)),
      variant_(std::move(variant)),
      info_(info),
      handle_(problem_.routine, variant_) {
  handle_.lend(with_any_scalar(problem_.type, [&](auto zero) { return workspace_bytes<decltype(zero)>(); }));
}

void LibraryCall::operator()() const {
  handle_.require(with_any_scalar(problem_.type, [&](auto zero) { return enqueue<decltype(zero)>(); }));
}

template <class T>
size_t LibraryCall::workspace_bytes() const {
  bdHandle_t handle = handle_.get();
  const bdFillMode_t uplo = fill_mode(variant_);
  const int n = problem_.n;
  size_t bytes = 0;
  if (problem_.routine == Routine::kPotrf) {
    handle_.require(bd::by_scalar<T>(bdSpotrfBatched_bufferSize, bdDpotrfBatched_bufferSize,
                                     bdCpotrfBatched_bufferSize,
                                     bdZpotrfBatched_bufferSize)(handle, uplo, n, problem_.batch, &bytes));
  } else if (problem_.routine == Routine::kPotrs) {
    handle_.require(
        bd::by_scalar<T>(bdSpotrsBatched_bufferSize, bdDpotrsBatched_bufferSize, bdCpotrsBatched_bufferSize,
                         bdZpotrsBatched_bufferSize)(handle, uplo, n, problem_.nrhs, problem_.batch, &bytes));
  } else if (problem_.routine == Routine::kPosv) {
    handle_.require(
        bd::by_scalar<T>(bdSposvBatched_bufferSize, bdDposvBatched_bufferSize, bdCposvBatched_bufferSize,
                         bdZposvBatched_bufferSize)(handle, uplo, n, problem_.nrhs, problem_.batch, &bytes));
  } else if (problem_.routine == Routine::kTrsm) {
    const TrsmShape shape(problem_, variant_);
    handle_.require(bd::by_scalar<T>(bdStrsmBatched_bufferSize, bdDtrsmBatched_bufferSize,
                                     bdCtrsmBatched_bufferSize, bdZtrsmBatched_bufferSize)(
        handle, shape.side, uplo, shape.trans, BD_DIAG_NON_UNIT, shape.m, shape.n, problem_.batch, &bytes));
  } else if (problem_.routine == Routine::kPotri) {
    handle_.require(bd::by_scalar<T>(bdSpotriBatched_bufferSize, bdDpotriBatched_bufferSize,
                                     bdCpotriBatched_bufferSize,
                                     bdZpotriBatched_bufferSize)(handle, uplo, n, problem_.batch, &bytes));
  } else if (!problem_.part.whole()) {
    handle_.require(bd::by_scalar<T>(bdSsyevdxBatched_bufferSize, bdDsyevdxBatched_bufferSize,
                                     bdCheevdxBatched_bufferSize, bdZheevdxBatched_bufferSize)(
        handle, eig_mode(problem_), uplo, n, problem_.part.il(n), problem_.part.iu(n), problem_.batch,
        &bytes));
  } else {
    handle_.require(bd::by_scalar<T>(bdSsyevdBatched_bufferSize, bdDsyevdBatched_bufferSize,
                                     bdCheevdBatched_bufferSize, bdZheevdBatched_bufferSize)(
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
  using Element = decltype(bd::by_scalar<T>(float{}, double{}, bdComplex{}, bdDoubleComplex{}));
  auto* a = workload_.work.data<Element>();
  auto** each_a = workload_.work_pointers.data<Element*>();
  auto* x = workload_.x.data<Element>();
  auto* w = workload_.x.data<bd::Real<T>>();

  if (problem_.routine == Routine::kPotrf) {
    if (variant_.strided) {
      return bd::by_scalar<T>(bdSpotrfStridedBatched, bdDpotrfStridedBatched, bdCpotrfStridedBatched,
                              bdZpotrfStridedBatched)(handle, uplo, n, a, n, stride, info_, batch);
    }
    return bd::by_scalar<T>(bdSpotrfBatched, bdDpotrfBatched, bdCpotrfBatched, bdZpotrfBatched)(
        handle, uplo, n, each_a, n, info_, batch);
  }
  if (problem_.routine == Routine::kPotrs) {
    if (variant_.strided) {
      return bd::by_scalar<T>(bdSpotrsStridedBatched, bdDpotrsStridedBatched, bdCpotrsStridedBatched,
                              bdZpotrsStridedBatched)(handle, uplo, n, problem_.nrhs, a, n, stride, x, n,
                                                      workload_.x_stride(), info_, batch);
    }
    return bd::by_scalar<T>(bdSpotrsBatched, bdDpotrsBatched, bdCpotrsBatched, bdZpotrsBatched)(
        handle, uplo, n, problem_.nrhs, each_a, n, workload_.x_pointers.data<Element*>(), n, info_, batch);
  }
  if (problem_.routine == Routine::kPosv) {
    return bd::by_scalar<T>(bdSposvStridedBatched, bdDposvStridedBatched, bdCposvStridedBatched,
                            bdZposvStridedBatched)(handle, uplo, n, problem_.nrhs, a, n, stride, x, n,
                                                   workload_.x_stride(), info_, batch);
  }
  if (problem_.routine == Routine::kTrsm) {
    const TrsmShape shape(problem_, variant_);
    const T one = 1;
    const auto* alpha = reinterpret_cast<const Element*>(&one);
    if (variant_.strided || variant_.shared) {
      return bd::by_scalar<T>(bdStrsmStridedBatched, bdDtrsmStridedBatched, bdCtrsmStridedBatched,
                              bdZtrsmStridedBatched)(
          handle, shape.side, uplo, shape.trans, BD_DIAG_NON_UNIT, shape.m, shape.n, alpha, a, n,
          variant_.shared ? 0 : stride, x, shape.m, workload_.x_stride(), batch);
    }
    return bd::by_scalar<T>(bdStrsmBatched, bdDtrsmBatched, bdCtrsmBatched, bdZtrsmBatched)(
        handle, shape.side, uplo, shape.trans, BD_DIAG_NON_UNIT, shape.m, shape.n, alpha, each_a, n,
        workload_.x_pointers.data<Element*>(), shape.m, batch);
  }
  if (problem_.routine == Routine::kPotri) {
    return bd::by_scalar<T>(bdSpotriStridedBatched, bdDpotriStridedBatched, bdCpotriStridedBatched,
                            bdZpotriStridedBatched)(handle, uplo, n, a, n, stride, info_, batch);
  }
  if (!problem_.part.whole()) {
    return bd::by_scalar<T>(bdSsyevdxStridedBatched, bdDsyevdxStridedBatched, bdCheevdxStridedBatched,
                            bdZheevdxStridedBatched)(handle, eig_mode(problem_), uplo, n, a, n, stride,
                                                     problem_.part.il(n), problem_.part.iu(n), w, n, info_,
                                                     batch);
  }
  if (variant_.strided) {
    return bd::by_scalar<T>(bdSsyevdStridedBatched, bdDsyevdStridedBatched, bdCheevdStridedBatched,
                            bdZheevdStridedBatched)(handle, eig_mode(problem_), uplo, n, a, n, stride, w, n,
                                                    nullptr, 0, info_, batch);
  }
  return bd::by_scalar<T>(bdSsyevdBatched, bdDsyevdBatched, bdCheevdBatched, bdZheevdBatched)(
      handle, eig_mode(problem_), uplo, n, each_a, n, w, n, nullptr, 0, info_, batch);
}

void complete_input(const Workload& workload, bool checked) {
  Case problem = workload.problem;
  if (planned_as(problem.routine) == Routine::kPotrs) {
    problem.routine = Routine::kPotrf;
    const Buffer info(problem.batch * sizeof(int));
    const LibraryCall factor(workload, problem, {}, info.data<int>());
    workload.work.assign(workload.a);
    factor();
    mirror_work(workload);
    if (workload.problem.routine == Routine::kPotri) workload.b.assign(workload.work);
    check(cudaStreamSynchronize(stream()), "factoring the input");
  } else if (problem.needs_reference() && checked) {
    problem.vectors = true;
    problem.part = {};
    const LibraryCall diagonalise(workload, problem, {}, workload.info.data<int>());
    workload.restore();
    diagonalise();
    const std::string wrong = fault(problem, false, measure_accuracy(workload, {}, true));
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
