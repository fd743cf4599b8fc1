// Calls captured in CUDA graphs.
#include "support/families.hpp"
#include "support/graph.hpp"

namespace bd::test {
namespace {

/// The handle is new and the capture is its first call. The replay gets other data, with a NaN matrix.
template <class T>
void check_capture(const Task& task, int n, int batch, int layout_index) {
  Samples<T> samples = typical_samples<T>(task.routine, n, batch);
  samples[1] = spoiled(*samples[1], n - 1, 0, std::nan(""));
  const Layout layout = layout_for(n, layout_index % kLayoutCount);
  const auto job = make_job(task, samples, layout);
  for (const Variant& variant : job->variants()) {
    if (is_vendor_plan(variant.plan_for(job->arguments().shape))) continue;
    // A capture takes tens of milliseconds, and a forced plan enqueues the same way in every task and type.
    const bool plain =
        task.mode == BD_MATH_DEFAULT && task.modes.jobz == BD_EIG_MODE_VECTOR && !is_composed(task.routine);
    if (variant.forced != nullptr && options().plan.empty() && !(plain && std::is_same_v<T, float>)) continue;
    set_activity("capturing " + job->describe(variant));
    const Stream stream;
    const Handle handle(variant);
    bdSetStream(handle, stream);
    const size_t bytes = layout.lend_workspace ? job->workspace_bytes(handle) : 0;
    const GuardedWorkspace work(bytes, 0, 0xFF);
    for (Region* region : job->regions())
      require_cuda(cudaMemset(region->address, 0, region->before.size()), "clearing");
    require_cuda(cudaStreamSynchronize(nullptr), "clearing");
    const Graph graph(handle, [&] { return job->enqueue(handle, bytes > 0 ? work.data() : nullptr, bytes); });

    std::vector<uint64_t> replayed;
    for (int replay = 0; replay < 2; ++replay) {
      job->upload();
      graph.launch();
      job->finish(BD_STATUS_SUCCESS, handle, variant, " replayed");
      if (replay > 0) job->expect_digests(replayed, variant, "between replays");
      replayed = job->digests();
    }
    job->run(variant);
    job->expect_digests(replayed, variant, "between a replay and a direct call");
  }
}

template <class T>
void check_tasks(Routine routine, int n) {
  int layout = n;
  for (const Task& task : distinct_tasks(routine, kScalarOf<T>))
    check_capture<T>(task, n, std::max(2, modest_batch(n)), layout++);
}

void check_one_launch() {
  const Shape shape{Scalar::real32, 3, options().small ? 2100 : 210'000};
  const Variant table{Routine::syevd};
  const auto job = typical_job({Routine::syevd}, shape, {});
  const Stream stream;
  const Handle handle;
  bdSetStream(handle, stream);
  job->upload();
  const Graph graph(handle, [&] { return job->enqueue(handle); });
  expect_equal(job->workspace_bytes(handle), size_t{0}, "the workspace");
  expect_equal(graph.node_count(), size_t{1}, "the number of launches");
  graph.launch();
  job->finish(BD_STATUS_SUCCESS, handle, table);
}

const Registration registration([] {
  for (const Routine routine : kAllRoutines) {
    add_family_tests(
        routine, "capture", is_composed(routine) ? 160 : (routine == Routine::potrs ? 300 : 1100),
        [=](auto zero, int n) { check_tasks<decltype(zero)>(routine, n); }, kCudaOnly | kFirstCall);
    if (routine == Routine::potrs || is_composed(routine)) continue;
    add_test(
        name_of(routine) + "/capture/s/large",
        [=] {
          if (options().small) skip_test("too large for --small");
          check_capture<float>({routine}, 4096, 2, 0);
        },
        kCudaOnly | kSlow);
  }
  // More matrices than any GPU has multiprocessors, so that the call forks into halves.
  add_test(
      "syevd/capture/s/halves", [] { check_capture<float>({Routine::syevd}, 200, 301, 1); },
      kCudaOnly | kSlow);
  add_test("syevd/one_launch/s/1-34", check_one_launch, kCudaOnly);
});

}  // namespace
}  // namespace bd::test
