// Grouped potrf and potrs under emulation: how groups become size classes, and the kernels on those.
#include "cholesky/grouped.cpp"      // NOLINT(bugprone-suspicious-include)
#include "cholesky/tile_chunks.cpp"  // NOLINT(bugprone-suspicious-include)
#include "solve/grouped.cpp"         // NOLINT(bugprone-suspicious-include)
#include "support/accuracy.hpp"
#include "support/entrywise.hpp"
#include "support/harness.hpp"
#include "support/lapack.hpp"

namespace bd::test {
namespace {

constexpr int kBlocksTogether = 3;
constexpr cuda::DeviceFacts kH100{132, 227 * 1024, true};

/// A group for each order, which must descend. The caller's arrays have them the other way round.
std::vector<Group> groups_of(const std::vector<int>& orders, int count) {
  std::vector<Group> groups;
  for (const int n : orders) {
    const auto index = static_cast<int>(orders.size() - 1 - groups.size());
    groups.push_back({n, count, index * count, n + index % 3, 0, 0, index});
  }
  return groups;
}

Groups view(const std::vector<Group>& groups) { return {groups.data(), static_cast<int>(groups.size())}; }

/// One triangle of a matrix, with NaN in the other and in the rows past it.
template <class T>
Matrix<T> stored(const Matrix<T>& a, int ld, bool upper) {
  return tabulate<T>(ld, a.rows, [&](int i, int j) {
    return i >= a.rows || (upper ? i > j : i < j) ? T(NAN) : upper ? conjugate(a(j, i)) : a(i, j);
  });
}

template <class T>
void expect_no_strays(const Matrix<T>& before, const Matrix<T>& after, const std::string& what) {
  int strays = 0;
  for (size_t e = 0; e < before.entries.size(); ++e)
    strays += !is_finite(before.entries[e]) && is_finite(after.entries[e]) ? 1 : 0;
  expect_equal(strays, 0, what, "the number of stray writes");
}

/// Lends the problem a workspace of NaN, and runs it.
template <class Problem>
void run(const Problem& problem, const cuda::Plan* forced, bool hopper) {
  const cuda::DeviceFacts device{kBlocksTogether, cuda::kPortableSharedBytes, hopper};
  std::vector<char> workspace(cuda::workspace_bytes(problem, forced, device), -1);
  cuda::enqueue(problem, forced, {kBlocksTogether, device, false, workspace.data()});
}

/// The second matrix has a pivot that fails.
template <class T>
void check_factors(const char* plan, const std::vector<int>& orders, int count, bool upper,
                   bool hopper = true) {
  const std::vector<Group> groups = groups_of(orders, count);
  Samples<T> samples(orders.size() * count);
  std::vector<Matrix<T>> a(samples.size());
  std::vector<T*> pointers(samples.size());
  std::vector<int> info(samples.size(), -7);
  for (const Group& group : groups) {
    for (int m = group.first; m < group.first + count; ++m) {
      Random random(m);
      samples[m] = sample<T>("covariance", covariance(group.n, random));
      if (m == 1) samples[m] = spoiled(*samples[m], group.n - 1, group.n - 1, -1);
      a[m] = stored(samples[m]->a, group.lda, upper);
      pointers[m] = a[m].entries.data();
    }
  }
  const bdFillMode_t uplo = upper ? BD_FILL_MODE_UPPER : BD_FILL_MODE_LOWER;
  run(GroupedPotrf{{kScalarOf<T>, uplo, pointers.data(), view(groups)}, info.data()},
      cuda::forced_plan(cuda::potrf_plans(), *plan != 0 ? text("potrf=", plan) : ""), hopper);
  for (size_t m = 0; m < samples.size(); ++m) {
    Sample<T>& sample = *samples[m];
    const std::string what = text(plan, " matrix ", m, " of order ", sample.a.rows, ": ");
    expect_no_strays(stored(sample.a, a[m].rows, upper), a[m], what);
    if (!expect_equal(info[m], sample.failing_pivot, what, "info") || info[m] != 0) continue;
    const auto l = tabulate<T>(sample.a.rows, sample.a.rows, [&](int i, int j) {
      return i < j ? T(0) : upper ? conjugate(a[m](j, i)) : a[m](i, j);
    });
    const std::string fault = Accuracy<T>::of_factor(sample, l, false);
    expect(fault.empty(), what, fault);
  }
}

template <class T>
void check_solves(const char* plan, const std::vector<int>& orders, const std::vector<int>& sides,
                  bool upper) {
  std::vector<Group> groups = groups_of(orders, 1);
  std::vector<Matrix<T>> l(groups.size()), a(groups.size()), b(groups.size()), x(groups.size());
  std::vector<T*> each_a(groups.size()), each_x(groups.size());
  const auto padded = [](const Matrix<T>& m, int ld) {
    return tabulate<T>(ld, m.entries.size() / m.rows,
                       [&](int i, int j) { return i < m.rows ? m(i, j) : T(NAN); });
  };
  for (Group& group : groups) {
    const int m = group.first;
    group.nrhs = sides[m % sides.size()];
    group.ldb = group.n + m % 2;
    Random random(m);
    l[m] = Lapack<T>::factor(with_phases<T>(covariance(group.n, random), group.n, false));
    b[m] = unstacked<T>(
        tabulate<double>(kParts<T> * group.n, group.nrhs, [&](int, int) { return random.normal(); }));
    a[m] = stored(l[m], group.lda, upper);
    x[m] = padded(b[m], group.ldb);
    each_a[m] = a[m].entries.data();
    each_x[m] = x[m].entries.data();
  }
  const bdFillMode_t uplo = upper ? BD_FILL_MODE_UPPER : BD_FILL_MODE_LOWER;
  run(GroupedPotrs{{kScalarOf<T>, uplo, each_a.data(), view(groups)}, each_x.data()},
      cuda::forced_plan(cuda::potrs_plans(), text("potrs=", plan)), true);
  for (const Group& group : groups) {
    const int m = group.first;
    const std::string what = text(plan, " n=", group.n, " nrhs=", group.nrhs, ": ");
    expect_no_strays(padded(b[m], group.ldb), x[m], what);
    const auto solution = tabulate<T>(group.n, group.nrhs, [&](int i, int j) { return x[m](i, j); });
    const std::string fault = Entrywise<T>::of_solution(l[m], solution, b[m]);
    expect(fault.empty(), what, fault);
  }
}

/// Every cohort's tickets come once and in order, so the launch cannot deadlock if no cohort can.
void check_interleaving(const std::vector<std::pair<int, int>>& tiles_and_counts, int band) {
  std::vector<cuda::Cohort> cohorts;
  int total = 0;
  for (const auto& [tiles, count] : tiles_and_counts) {
    cuda::Cohort& cohort = cohorts.emplace_back();
    cohort.band = band;
    cohort.workspace.tiles = tiles;
    cohort.count = cohort.together = count;
    total += cohort.schedule().task_count();
  }
  const std::vector<cuda::Slice> slices = cuda::interleave(cohorts, kH100.multiprocessors);
  std::vector<int> dealt(cohorts.size());
  expect_equal(slices[0].start, 0, "the first ticket");
  for (size_t s = 0; s < slices.size(); ++s) {
    expect_equal(slices[s].ticket, dealt[slices[s].cohort], "the start of slice ", s, " in its cohort");
    dealt[slices[s].cohort] += (s + 1 < slices.size() ? slices[s + 1].start : total) - slices[s].start;
  }
  for (size_t c = 0; c < cohorts.size(); ++c)
    expect_equal(dealt[c], cohorts[c].schedule().task_count(), "the tasks of cohort ", c);
}

/// The contract's bound, on mixes that are too large to run here.
void check_workspace() {
  Random random(1);
  for (int draw = 0; draw < 200; ++draw) {
    const auto type = static_cast<Scalar>(draw % 4);
    std::vector<int> orders;
    for (int n = 16 << draw % 11; n > 0; n -= 1 + static_cast<int>(random.uniform() * n / 4))
      orders.push_back(n);
    const std::vector<Group> groups = groups_of(orders, 1 << draw % 13);
    double input = 0;
    for (const Group& group : groups)
      input += static_cast<double>(size_of(type)) * group.n * group.n * group.count;
    if (input > 1e11) continue;
    const size_t bytes = cuda::workspace_bytes(
        GroupedPotrf{{type, BD_FILL_MODE_LOWER, nullptr, view(groups)}}, nullptr, kH100);
    const double bound =
        (orders[0] <= 64 ? 0 : input + (64 << 20)) + 64.0 * static_cast<double>(groups.size());
    expect(static_cast<double>(bytes) <= bound, "draw ", draw, " takes ", bytes, " bytes");
  }
}

/// A packed class gives each of its matrices the room of the largest.
void check_solve_workspace() {
  Random random(2);
  for (int draw = 0; draw < 200; ++draw) {
    const auto type = static_cast<Scalar>(draw % 4);
    std::vector<int> orders;
    for (int n = 256 << draw % 5; n > 0; n -= 1 + random.below(n / 8 + 1)) orders.push_back(n);
    std::vector<Group> groups = groups_of(orders, 1 << draw % 7);
    double operands = 0;
    for (Group& group : groups) {
      group.nrhs = random.between(1, 64 << draw % 3);
      operands += static_cast<double>(size_of(type)) * group.n * (group.n + group.nrhs) * group.count;
    }
    if (operands > 1e9) continue;
    const size_t bytes = cuda::workspace_bytes(
        GroupedPotrs{{type, BD_FILL_MODE_LOWER, nullptr, view(groups)}}, nullptr, kH100);
    expect(static_cast<double>(bytes) <= operands + (64 << 20) + 64.0 * static_cast<double>(groups.size()),
           "draw ", draw, " takes ", bytes, " bytes");
  }
}

/// Tables of one launch and of several, whose tails repeat in runs of any length.
void check_upload() {
  Random random(3);
  for (const cuda::RowShape shape : {cuda::RowShape{7, 2}, {3, 3}}) {
    for (const auto& [rows, run] : {std::pair{33, 1}, {300, 1000}, {1100, 1}, {2900, 40}}) {
      std::vector<int> host(static_cast<size_t>(rows) * shape.words);
      for (int i = 0; i < rows * shape.words; ++i) {
        const bool repeats = i >= shape.words && i % shape.words >= shape.head && !random.one_in(run);
        host[i] = repeats ? host[i - shape.words] : random.below(1 << 30);
      }
      std::vector<int> device(host.size() + 1, -1);
      cuda::upload(device.data(), host.data(), rows, shape, {});
      host.push_back(-1);
      expect(device == host, rows, " rows of ", shape.words, " words did not arrive as they were");
    }
  }
}

const Registration registration([] {
  add_tests_of_all_types("grouped_kernels/potrf", "small", [](auto zero) {
    using T = decltype(zero);
    check_factors<T>("thread", {6, 3, 3, 1}, 2, false);
    for (const bool upper : {false, true}) check_factors<T>("lanes", {16, 11, 9, 8, 5, 1}, 3, upper);
    check_factors<T>("strips", {37, 33, 16, 2}, 1, true);
    check_factors<T>("block2", {37, 33, 16, 2}, 1, false);
  });
  add_tests_of_all_types("grouped_kernels/potrf", "tiles", [](auto zero) {
    constexpr int kParts = bd::kParts<decltype(zero)>;
    constexpr bool kDouble = sizeof(zero) == kParts * sizeof(double);
    check_factors<decltype(zero)>("", {262 / kParts, 200 / kParts, 130 / kParts, 40, 1}, 1, kDouble,
                                  kParts == 1);
  });
  add_test("grouped_kernels/potrf/s/uploaded_tables", [] {
    std::vector<int> orders(40, 3);
    orders[0] = 20;
    check_factors<float>("tiles2", orders, 1, false);
  });
  add_tests_of_all_types("grouped_kernels/potrs", "", [](auto zero) {
    using T = decltype(zero);
    for (const char* plan : {"lanes", "columns"}) {
      for (const bool upper : {false, true}) check_solves<T>(plan, {15, 13, 12, 9, 6, 1}, {1, 5, 14}, upper);
    }
    for (const char* plan : {"strips", "strips_relay", "direct64", "direct_relay"})
      check_solves<T>(plan, {100 / kParts<T>, 33, 20, 1}, {17, 35}, plan[6] == '_');
    check_solves<T>("packed", {150 / kParts<T>, 128 / kParts<T>, 33, 1}, {20, 35}, sizeof(T) == 8);
  });
  add_test("grouped_kernels/interleaving", [] {
    for (const int band : {1, 2}) {
      check_interleaving({{32, 1}, {31, 1}, {9, 3}, {4, 198}, {4, 198}, {1, 7}}, band);
      check_interleaving({{1, 1}}, band);
    }
  });
  add_test("grouped_kernels/upload", check_upload);
  add_test("grouped_kernels/workspace", check_workspace);
  add_test("grouped_kernels/solve_workspace", check_solve_workspace);
});

}  // namespace
}  // namespace bd::test
