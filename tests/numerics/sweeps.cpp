// Every routine over the orders, batches, layouts and modes at which its kernels change.
#include "support/job.hpp"
#include "support/shapes.hpp"

namespace bd::test {
namespace {

constexpr int kLargestBanded = 1200;
constexpr int kLargestForced = 4200;  // Beyond it, judging one result takes seconds.

int layout_count(int n) {
  if (options().small) return n <= 45 ? 2 : 1;
  if (n <= 160) return n <= 8 ? kLayoutCount : (n <= 65 ? 4 : 2);
  return n <= kLargestBanded ? 2 : 1;
}

template <class T>
void check_order(Routine routine, int n) {
  const Samples<T> samples = typical_samples<T>(routine, n, modest_batch(n));
  const int count = std::min(layout_count(n), kIsComplex<T> && n > 8 ? (n <= 34 ? 4 : 2) : kLayoutCount);
  const int first = count == 1 ? n % 2 : 0;
  const int fewer = std::max(1, count / 4);
  if (n > kLargestForced) return make_job({routine}, samples, layout_for(n, first))->run({routine});
  Task task{routine};
  task.forces_vendor = n >= 35 && n <= 160;
  check_batch(task, samples, count, first);
  if (n > kLargestBanded && (n % 2 == 1 || !std::is_same_v<T, float>)) return;
  task.modes.jobz = BD_EIG_MODE_NOVECTOR;
  if (routine == Routine::syevd) check_batch(task, samples, fewer, n);
  if (routine == Routine::potrs) {
    check_batch(with_sides(routine, 2 + n % 9), samples, fewer, n);
  }
  // Double precision and the host have the same code for both modes, so a sample is enough there.
  if ((std::is_same_v<Real<T>, float> && on_cuda()) || n % 16 == 0) {
    check_batch({routine, BD_MATH_FAST}, samples, fewer, n + 2);
  }
  if (n <= 72 && n % 3 == 0 && !options().small) check_batch({routine}, Samples<T>{samples[0]}, 1, n);
}

/// Every `parts`-th of the orders from `least` to `most`, starting at the `part`-th.
template <class T>
void sweep(Routine routine, int least, int most, int part, int parts) {
  int index = 0;
  for (const int n : sweep_orders(routine, kScalarOf<T>)) {
    if (n >= least && n <= most && index++ % parts == part) check_order<T>(routine, n);
  }
  if (index <= part) skip_test("no order falls to this part");
}

template <class T>
void check_batch_limits(Routine routine) {
  constexpr int64_t kMostElements = int64_t{1} << 27U;
  const std::vector<Shape> shapes = batch_boundaries(routine, kScalarOf<T>);
  if (shapes.empty() || options().small) skip_test("no limit on the batch to test");
  for (const Shape& shape : shapes) {
    if (int64_t{shape.n} * shape.n * shape.batch > kMostElements) continue;
    const Samples<T> samples = typical_samples<T>(routine, shape.n, shape.batch);
    make_job({routine}, samples, layout_for(shape.n, shape.batch % 2))->run({routine});
  }
}

/// More matrices than the GPU holds at once, so that blocks loop, queue, and wait on each other.
template <class T>
void check_crowded(Routine routine, int least, int most) {
  if (options().small) skip_test("too large for --small");
  const int elements = (on_cuda() ? 24'000'000 : 1'200'000) / static_cast<int>(sizeof(T));
  for (const int n : family_orders(routine, kScalarOf<T>, most)) {
    if (n < least || (n > 300 && (routine == Routine::potrs || kIsComplex<T>))) continue;
    const int batch = std::clamp(elements / (n * n), on_cuda() ? 140 : 4, 5000) / 4 * 4 + 3;
    check_batch({routine}, typical_samples<T>(routine, n, batch), 1, n);
  }
}

/// A few matrices past one wave of an H100's clusters, or two, run as a branch of their own.
template <class T>
void check_remainder() {
  const int wave = kH100.clusters[4], n = 350 + 400 / static_cast<int>(sizeof(T));
  for (const int batch : {wave + 2, 2 * wave + 5}) {
    if (batch < 2 * wave || !options().small)
      check_batch({Routine::syevd}, typical_samples<T>(Routine::syevd, n, batch), 1, n);
  }
}

void add_sweep(Routine routine, int least, int most, int parts, unsigned traits) {
  for (int part = 0; part < parts; ++part) {
    const std::string range = most == INT_MAX ? "large" : text(least, "-", most);
    add_tests_of_all_types(
        name_of(routine) + "/sweep", parts == 1 ? range : text(range, "/", part),
        [=](auto zero) { sweep<decltype(zero)>(routine, least, most, part, parts); }, traits);
  }
}

const Registration registration([] {
  for (const Routine routine : kRoutines) {
    const bool eigen = routine == Routine::syevd;
    add_sweep(routine, 1, 34, 1, 0);
    add_sweep(routine, 35, 160, 1, 0);
    add_sweep(routine, 161, 400, eigen ? 2 : 1, 0);
    add_sweep(routine, 401, kLargestBanded, eigen ? 5 : 2, kSlow);
    add_sweep(routine, kLargestBanded + 1, INT_MAX, routine == Routine::potrs ? 1 : 6, kCudaOnly | kSlow);
    add_tests_of_all_types(
        name_of(routine) + "/batch_limits", "",
        [=](auto zero) { check_batch_limits<decltype(zero)>(routine); }, kCudaOnly);
    for (const auto& range : {std::pair{1, 130}, std::pair{131, 520}}) {
      add_tests_of_all_types(
          name_of(routine) + "/crowded", text(range.first, "-", range.second),
          [=](auto zero) { check_crowded<decltype(zero)>(routine, range.first, range.second); });
    }
  }
  add_tests_of_all_types(
      "syevd/remainder", "", [](auto zero) { check_remainder<decltype(zero)>(); }, kCudaOnly);
});

}  // namespace
}  // namespace bd::test
