// Every family of Cholesky kernels under emulation, with and without Hopper's instructions.
#include "cholesky/dispatch.cpp"  // NOLINT(bugprone-suspicious-include)
#include "support/accuracy.hpp"
#include "support/harness.hpp"

namespace bd::test {
namespace {

constexpr int kUntouchedInfo = -7;

struct Case {
  const char* plan;
  int n;
  bool hopper = false;
  bool fast = false;
  int multiprocessors = 2;  ///< So many blocks run together.
};

/// NaN but for the triangle of each matrix, in columns that are one too long.
template <class T>
Matrix<T> stored_triangles(const Samples<T>& samples, bool upper) {
  const int n = samples[0]->a.rows;
  return tabulate<T>(n + 1, n * static_cast<int>(samples.size()), [&](int i, int column) {
    const int j = column % n;
    return i < n && (upper ? i <= j : i >= j) ? samples[column / n]->a(i, j) : T(NAN);
  });
}

/// The second matrix of the batch is skipped.
template <class T>
void check_batch(const Case& test, const Samples<T>& samples, bool upper) {
  const int n = test.n, batch = static_cast<int>(samples.size());
  const std::string what =
      text(test.plan, " n=", n, upper ? " upper" : " lower", test.hopper ? " on Hopper: " : ": ");
  const Matrix<T> input = stored_triangles(samples, upper);
  Matrix<T> a = input;
  std::vector<int> info(batch, kUntouchedInfo), skipped(batch);
  skipped[1] = 1;
  const PotrfProblem problem{{kScalarOf<T>, n, batch},
                             upper ? BD_FILL_MODE_UPPER : BD_FILL_MODE_LOWER,
                             strided(&a(0, 0), a.rows, int64_t{a.rows} * n),
                             info.data(),
                             {skipped.data()}};
  const cuda::DeviceFacts device{test.multiprocessors, cuda::kPortableSharedBytes, test.hopper};
  const cuda::Plan& plan =
      cuda::choose_plan(cuda::potrf_plans(), problem, device,
                        cuda::forced_plan(cuda::potrf_plans(), text("potrf=", test.plan)));
  std::vector<char> workspace(cuda::workspace_bytes(plan, problem, device), -1);
  cuda::enqueue(plan, problem, {test.multiprocessors, device, test.fast, workspace.data()});

  int strays = 0;
  for (size_t e = 0; e < a.entries.size(); ++e) {
    const bool kept = !is_finite(input.entries[e]) || e / a.rows / n == 1;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): NaN must keep its bits too
    strays += kept && std::memcmp(&a.entries[e], &input.entries[e], sizeof(T)) != 0 ? 1 : 0;
  }
  expect_equal(strays, 0, what, "the number of stray writes");
  for (int m = 0; m < batch; ++m) {
    Sample<T>& sample = *samples[m];
    if (!expect_equal(info[m], m == 1 ? kUntouchedInfo : sample.failing_pivot, what, "info") || m == 1)
      continue;
    const int order = info[m] == 0 ? n : info[m] - 1;
    const auto l = tabulate<T>(order, order, [&](int i, int j) {
      return i < j ? T(0) : upper ? conjugate(a(j, m * n + i)) : a(i, m * n + j);
    });
    const std::string fault = Accuracy<T>::of_factor(sample, l, test.fast);
    expect(fault.empty(), what, sample.name, ": ", fault);
  }
}

/// A graded matrix, one that is skipped, and if `with_failure`, one whose pivot fails.
template <class T>
void check(const Case& test, bool upper, bool with_failure = true) {
  Random random(test.n);
  const Dense graded =
      scaled_both_sides(covariance(test.n, random), [](int i) { return std::pow(10.0, i % 7 - 3); });
  Samples<T> samples(2, sample<T>("graded", graded));
  samples[0]->graded = true;
  if (with_failure) samples.push_back(spoiled(*samples[0], test.n * 7 / 8, test.n * 7 / 8, -1));
  check_batch(test, samples, upper);
}

template <class T>
void check_orders(const char* plan, std::initializer_list<int> orders) {
  for (const int n : orders) {
    for (const bool upper : {false, true}) check<T>({plan, n}, upper);
  }
}

/// Three tile rows. Two blocks make the first of them narrow, and nine the last.
template <class T>
void check_tiles(bool hopper) {
  check<T>({"tiles1", 274 / kParts<T>, hopper}, hopper, false);
  check<T>({"tiles2", 290 / kParts<T>, hopper, false, 9}, !hopper);
}

const Registration registration([] {
  add_tests_of_all_types("cholesky_kernels/thread", "", [](auto zero) {
    check_orders<decltype(zero)>("thread", {1, 3, 6});
  });
  add_tests_of_all_types("cholesky_kernels/lanes", "", [](auto zero) {
    check_orders<decltype(zero)>("lanes", {2, 9, cuda::lanes_max_order(kScalarOf<decltype(zero)>)});
    if (kScalarOf<decltype(zero)> == Scalar::complex64) check_orders<decltype(zero)>("lanes", {33, 40});
  });
  add_tests_of_all_types("cholesky_kernels/strips", "", [](auto zero) {
    check_orders<decltype(zero)>("strips", {7, 33, 50});
    if (kIsComplex<decltype(zero)>)
      check<decltype(zero)>({"strips", cuda::kMostStrips<decltype(zero)> * 8 - 1}, false);
  });
  add_tests_of_all_types("cholesky_kernels/block", "", [](auto zero) {
    for (const char* plan : {"block1", "block2", "block4", "block8"})
      check_orders<decltype(zero)>(plan, {5, 75});
  });
  add_tests_of_all_types("cholesky_kernels/tiles", "sm80",
                         [](auto zero) { check_tiles<decltype(zero)>(false); });
  add_tests_of_all_types("cholesky_kernels/tiles", "sm90",
                         [](auto zero) { check_tiles<decltype(zero)>(true); });
  add_test("cholesky_kernels/dual/s", [] { check<float>({"dual1", 420, true}, false, false); });
  add_test("cholesky_kernels/dual/c", [] { check<Complex<float>>({"dual2", 145, true}, true); });
  add_test("cholesky_kernels/tiles/s/fast", [] { check<float>({"tiles1", 340, true, true}, false, false); });
  // So few matrices are published eagerly: with whole tiles, after a narrow first tile, and in fast mode.
  add_test("cholesky_kernels/tiles/s/eager", [] {
    check<float>({"tiles1", 390, true, false, 12}, false);
    check<float>({"tiles2", 420, true, false, 6}, true, false);
    check<float>({"tiles1", 384, true, true, 4}, false, false);
  });
  // With seven tile rows, the diagonal is summed with compensation.
  add_test("cholesky_kernels/tiles/c/long_sums", [] {
    check<Complex<float>>({"tiles1", 390, true, false, 3}, false, false);
  });
});

}  // namespace
}  // namespace bd::test
