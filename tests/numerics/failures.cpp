// Matrices that have no result: each gets its exact info, and disturbs no other.
#include "support/families.hpp"

namespace bd::test {
namespace {

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Every pivot of min(i, j) is 1, so lowering one by more makes it the first to fail.
template <class T>
std::shared_ptr<Sample<T>> lowered(int n, int k, double amount) {
  Dense a = min_matrix(n);
  a(k - 1, k - 1) -= amount;
  return sample<T>(text("min(i, j) with pivot ", k, " lowered by ", amount), a, k);
}

template <class T>
void check_pivots(int n) {
  const bool every = n <= (options().small ? 8 : 130);
  const int edge = options().small ? 128 : (n <= 400 ? 32 : 256);
  Samples<T> samples{sample<T>("min(i, j)", min_matrix(n))};
  for (int k = 1; k <= n; ++k) {
    if (every || k % edge <= 1 || k == n / 2 || k == n) samples.push_back(lowered<T>(n, k, 1.5));
  }
  samples.push_back(sample<T>("all ones", symmetric(n, [](int, int) { return 1; }), n > 1 ? 2 : 0));
  samples.push_back(sample<T>("negative identity", diagonal(n, [](int) { return -1; }), 1));
  check_batch({Routine::potrf}, samples, n <= 400 ? 2 : 1, n);
}

template <class T>
void check_known_pivots() {
  const auto ones = sample<T>("all ones", symmetric(2, [](int, int) { return 1; }), 2);
  check_batch({Routine::potrf}, Samples<T>{ones}, 4);
  check_batch({Routine::potrf}, Samples<T>{spoiled(*sample<T>("min(i, j)", min_matrix(40)), 20, 3, kNan)}, 4);
}

/// One large matrix, so that many blocks are waiting on the pivot that fails.
template <class T>
void check_large_pivots() {
  if (options().small) skip_test("too large for --small");
  constexpr int n = 2200;
  for (const int k : {1, 1153, n}) check_batch({Routine::potrf}, Samples<T>{lowered<T>(n, k, 1.5)}, 1, k);
}

template <class T>
void check_isolation(Routine routine, int n) {
  const int batch = std::max(modest_batch(n), n <= 400 ? 7 : 3);
  const Samples<T> clean = typical_samples<T>(routine, n, batch);
  Samples<T> mixed = clean;
  Random random(n);
  const std::array values{kNan, kInfinity, -kInfinity};
  for (int i = 1; i < std::min(batch, 18); i += 2) {
    // The last row's two ends come first, since ragged tiles are where a screen misses an entry.
    const int row = i <= 3 ? n - 1 : random.below(n);
    const int column = i == 1 ? 0 : (i == 3 ? row : random.below(row + 1));
    mixed[i] = spoiled(*clean[i], row, column, values.at(i / 2 % 3));
  }
  int layout = n;
  for (const Task& task : distinct_tasks(routine, kScalarOf<T>)) {
    layout = (layout + 1) % kLayoutCount;
    const auto reference = make_job(task, clean, layout_for(n, layout));
    const auto job = make_job(task, mixed, layout_for(n, layout));
    for (const Variant& variant : job->variants()) {
      reference->run(variant);
      job->run(variant);
      std::vector<uint64_t> expected = job->digests();
      const std::vector<uint64_t> alone = reference->digests();
      for (int i = 0; i < batch; ++i) {
        if (mixed[i] == clean[i]) expected[i] = alone[i];
      }
      job->expect_digests(expected, variant, "when a neighbour is not finite");
    }
  }
}

const Registration registration([] {
  add_family_tests(Routine::potrf, "pivots", 1100, [](auto zero, int n) { check_pivots<decltype(zero)>(n); });
  add_tests_of_all_types("potrf/pivots", "known", [](auto zero) { check_known_pivots<decltype(zero)>(); });
  add_tests_of_all_types(
      "potrf/pivots", "large", [](auto zero) { check_large_pivots<decltype(zero)>(); }, kCudaOnly | kSlow);
  for (const Routine routine : kAllRoutines) {
    add_family_tests(routine, "nonfinite",
                     is_composed(routine) ? 160 : (routine == Routine::potrs ? 520 : 1100),
                     [=](auto zero, int n) { check_isolation<decltype(zero)>(routine, n); });
  }
});

}  // namespace
}  // namespace bd::test
