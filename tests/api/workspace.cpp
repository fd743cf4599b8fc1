// Workspace: its bounds, and that neither its contents nor an earlier call changes a bit of a result.
#include "support/bounds.hpp"
#include "support/families.hpp"
#include "support/refusal.hpp"

namespace bd::test {
namespace {

void check_bounds(Routine routine, Scalar type) {
  for (const bdEigMode_t jobz : {BD_EIG_MODE_VECTOR, BD_EIG_MODE_NOVECTOR}) {
    const Variant table{routine};
    bdHandle_t handle = shared_handle();
    const auto query = [&](const Shape& shape) {
      std::array<size_t, 2> bytes{};
      for (const bdMathMode_t mode : {BD_MATH_FAST, BD_MATH_DEFAULT}) {
        bdSetMathMode(handle, mode);
        const bdStatus_t status =
            Arguments{routine, shape, false, BD_FILL_MODE_LOWER, {jobz}}.query(handle, &bytes.at(mode));
        // The host's LAPACK has 32-bit workspace lengths.
        if (status != BD_STATUS_NOT_SUPPORTED || on_cuda() || shape.n < 32767)
          require_success(status, handle, "sizing");
      }
      expect(bytes[0] == bytes[1], "the size depends on the math mode at n=", shape.n);
      return bytes[0];
    };
    expect_bounded_workspace(routine, type, query,
                             [&](const Shape& shape) { return !is_vendor_plan(table.plan_for(shape)); });
  }
}

void check_lent(Job& job, const Variant& variant, const std::vector<uint64_t>& expected) {
  bdHandle_t handle = shared_handle(variant);
  const size_t bytes = job.workspace_bytes(handle);
  if (bytes == 0) return;
  const auto run_in = [&](const GuardedWorkspace& work, const char* circumstances) {
    job.upload();
    job.finish(job.enqueue(handle, work.data(), bytes), handle, variant, circumstances);
    job.expect_digests(expected, variant, circumstances);
    expect(work.guards_intact(), job.describe(variant), ": wrote outside the workspace");
  };
  run_in(GuardedWorkspace(bytes, 0, 0x00), " with a workspace of zeros");
  const GuardedWorkspace work(bytes, 1, 0xFF);
  run_in(work, " with an unaligned workspace of 0xFF");
  run_in(work, " with the leftovers of a call");

  job.upload();
  expect_refusal(job.enqueue(handle, work.data(), bytes - 1), handle, job.arguments().entry(),
                 text(" = ", bytes - 1, " must be at least ", bytes), BD_STATUS_INVALID_WORKSPACE);
  BD_EXPECT(job.untouched());
}

void check_repeats(Routine routine, Scalar type, int n) {
  int layout = 2 * n;
  for (const Task& task : distinct_tasks(routine, type)) {
    layout = (layout + 2) % kLayoutCount;
    const auto job = typical_job(task, {type, n, modest_batch(n)}, layout_for(n, layout));
    for (const Variant& variant : job->variants()) {
      job->run(variant);
      const std::vector<uint64_t> expected = job->digests();
      job->run(variant);
      job->expect_digests(expected, variant, "on a second call");
      check_lent(*job, variant, expected);
    }
  }
}

/// `work` comes before the handle's lent workspace, and that before its own.
void check_precedence() {
  const Handle handle;
  const auto job = typical_job({Routine::syevd}, {Scalar::real32, 200, 2}, {});
  const size_t bytes = job->workspace_bytes(handle);
  const GuardedWorkspace work(bytes, 0, 0xFF);
  job->upload();
  BD_EXPECT(bdSetWorkspace(handle, work.data(), bytes - 1) == BD_STATUS_SUCCESS);
  expect_refusal(job->enqueue(handle), handle, job->arguments().entry(), "bdSetWorkspace",
                 BD_STATUS_INVALID_WORKSPACE);
  job->finish(job->enqueue(handle, work.data(), bytes), handle, {Routine::syevd}, " with work");
  job->upload();
  BD_EXPECT(bdSetWorkspace(handle, nullptr, 0) == BD_STATUS_SUCCESS);
  job->finish(job->enqueue(handle), handle, {Routine::syevd}, " with the handle's own workspace again");
}

const Registration registration([] {
  for (const Routine routine : kRoutines) {
    add_tests_of_all_types(name_of(routine) + "/bounds", "",
                           [=](auto zero) { check_bounds(routine, kScalarOf<decltype(zero)>); });
    add_tests_by_order(routine, "repeats", routine == Routine::potrs ? 300 : 1100,
                       [=](Scalar type, int n) { check_repeats(routine, type, n); });
  }
  for (const Routine routine : kComposedRoutines) {
    add_tests_by_order(routine, "repeats", 160, [=](Scalar type, int n) { check_repeats(routine, type, n); });
  }
  add_test("handle/workspace", check_precedence, kCudaOnly);
});

}  // namespace
}  // namespace bd::test
