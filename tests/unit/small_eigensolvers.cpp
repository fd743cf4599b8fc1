// The one-launch eigensolvers on the host: a thread's solver as it is, and the columns kernel under
// emulation.
#include "emulation/block.hpp"
// The kernel needs the emulation's names.
#include "eigen/small/column_kernel.cuh"
#include "numerics/register_solver.hpp"
#include "support/generators.hpp"
#include "support/harness.hpp"
#include "support/known_spectra.hpp"
#include "support/residuals.hpp"

namespace bd::test {
namespace {

namespace small = cuda::small;

template <class T>
struct Case {
  std::string name;
  Matrix<T> a;
};

/// Scaled by 2^exponent and, if complex, by a random phase for each row and column.
template <class T>
std::vector<Case<T>> hard_cases(int n, int exponent, Random& random) {
  const Sequence repeated = [](int i) { return i % 3; };
  const Sequence clustered = [&](int) { return random.sign() + 8 * kEps<Real<T>> * random.normal(); };
  const std::vector<Case<double>> real{
      {"zero", Dense(n, n)},
      {"ones", symmetric(n, [](int, int) { return 1; })},
      {"normal", symmetric_normal(n, random)},
      {"graded", scaled_both_sides(symmetric_normal(n, random), geometric(n, 1e-12))},
      {"graded to underflow",
       scaled_both_sides(symmetric_normal(n, random), geometric(n, sizeof(Real<T>) == 4 ? 1e-20 : 1e-160))},
      // RegisterSolver's first look sees only the small entries of row 1.
      {"seemingly graded", symmetric(n,
                                     [&](int i, int j) {
                                       const bool seen = (i == 1 || j == 1) && (i + j <= 2 || i + j == n);
                                       return (seen ? 1e-6 : 1) * random.normal();
                                     })},
      {"sparse", symmetric(n, [&](int, int) { return random.one_in(3) ? random.between(-2, 2) : 0; })},
      {"repeated", with_spectrum(n, repeated, random)},
      {"clustered", with_spectrum(n, clustered, random)},
      {"geometric", with_spectrum(n, with_random_signs(geometric(n, 1e-16), random), random)},
      {"Wilkinson", glued_wilkinson(n, 1e-4)},
  };
  std::vector<Case<T>> cases;
  for (const auto& [name, dense] : real) {
    Matrix<T> a(n, n);
    std::vector<double> phases(n);
    for (double& phase : phases) phase = random.uniform(0, 7);
    for (int k = 0; k < n * n; ++k) {
      const double angle = phases[k % n] - phases[k / n];
      a.entries[k] = static_cast<Real<T>>(std::ldexp(dense.entries[k], exponent));
      if constexpr (kIsComplex<T>) a.entries[k] *= T(std::cos(angle), std::sin(angle));
    }
    cases.push_back({text(name, ", n = ", n), a});
  }
  return cases;
}

/// The real matrix that acts as `a` does, with a 2 x 2 block for each complex entry.
template <class T>
Matrix<Real<T>> real_form(const Matrix<T>& a) {
  constexpr int kParts = bd::kParts<T>;
  return tabulate<Real<T>>(kParts * a.rows, kParts * a.columns, [&](int i, int j) {
    const T entry = a(i / kParts, j / kParts);
    return i % kParts == j % kParts ? real_part(entry) : (i % 2 - j % 2) * imaginary_part(entry);
  });
}

/// `alone` are the eigenvalues as found without vectors.
template <class T, class R = Real<T>>
void expect_solved(const Case<T>& given, const Matrix<T>& q, const R* w, const R* alone) {
  const int n = q.rows;
  const Matrix<R> a = real_form(given.a);
  const Matrix<R> values = tabulate<R>(a.rows, 1, [&](int i, int) { return w[i * n / a.rows]; });
  const double residual = Ratios<R>::eigenpairs(a, real_form(q), values);
  const double orthogonality = Ratios<R>::orthogonality(real_form(q));
  const double limit = std::min(5.0, 1 + 32.0 / n);
  expect(residual < limit && orthogonality < limit, given.name, ": ratios ", residual, " and ",
         orthogonality);
  expect(std::is_sorted(w, w + n) && std::is_sorted(alone, alone + n), given.name, ": out of order");
  for (int j = 0; j < n; ++j) {
    expect(std::abs(alone[j] - w[j]) <= limit * n * kEps<R> * one_norm(a), given.name, ": ", alone[j],
           " alone");
  }
}

template <class T, int N>
void check_registers() {
  Random random(N);
  for (int draw = 0; draw < 90; ++draw) {
    for (Case<T>& given : hard_cases<T>(N, (draw % 3 - 1) * (sizeof(Real<T>) == 4 ? 100 : 900), random)) {
      T spills[3][N * N];
      RegisterSolver<T, N, true> solver(spills[0]), spoiled(spills[1]);
      RegisterSolver<T, N, false> without_vectors(spills[2]);
      for (int k = 0; k < N * N; ++k)
        solver(k % N, k / N) = spoiled(k % N, k / N) = without_vectors(k % N, k / N) = given.a.entries[k];
      spoiled(0, N - 1) = draw % 2 == 0 ? NAN : INFINITY;
      expect(solver.solve() && without_vectors.solve() && !spoiled.solve(), given.name, ": wrong verdict");
      Matrix<T> q(N, N);
      Real<T> w[N] = {}, alone[N] = {};
      for (int j = 0; j < N; ++j) {
        for (int i = 0; i < N; ++i) q(i, solver.rank(j)) = solver(i, j);
        w[solver.rank(j)] = solver.eigenvalue(j);
        alone[without_vectors.rank(j)] = without_vectors.eigenvalue(j);
        BD_EXPECT(std::isnan(spoiled.eigenvalue(j)) && spoiled.rank(j) == j);
      }
      expect_solved(given, q, w, alone);
    }
  }
}

constexpr float kUnwritten = -77;

template <class T>
struct Solved {
  Matrix<T> vectors;  ///< Side by side.
  Matrix<Real<T>> values;
  std::vector<int> info;
};

/// The cases are a size class of the first one's order, and lie in squares of that order. Whatever must not
/// be read is NaN. Odd real orders park their reflectors.
template <class Instance, class T = typename Instance::T>
Solved<T> emulate_columns(const std::vector<Case<T>>& cases, int per_block, bool upper, bool vectors,
                          Subset subset = {}) {
  const int n = cases[0].a.rows, batch = static_cast<int>(cases.size());
  const auto stored = [&](int i, int column) {
    const Matrix<T>& a = cases[column / n].a;
    const int j = column % n;
    T entry = (upper ? i <= j : i >= j) && std::max(i, j) < a.rows ? a(i, j) : T{NAN};
    if constexpr (kIsComplex<T>) entry.im = i == j ? NAN : entry.im;
    return entry;
  };
  Solved<T> out{tabulate<T>(n, n * batch, stored),
                tabulate<Real<T>>(n, batch, [](int, int) { return kUnwritten; }),
                std::vector<int>(batch, -1)};
  std::vector<Group> groups;
  groups.reserve(batch);
  for (int b = 0; b < batch; ++b) groups.push_back({cases[b].a.rows, 1, b, n, 0, 0, b});
  std::vector<cuda::SizeClass::Entry> table(batch);
  const small::ClassJob<T> job{{{nullptr, &out.vectors(0, 0), n * n, 0},
                                {nullptr, &out.values(0, 0), n, n},
                                out.info.data(),
                                n,
                                batch,
                                upper,
                                vectors,
                                subset},
                               false,
                               {{groups.data(), batch}, table.data(), {}}};
  static_assert(small::kMayPark<Instance> != kIsComplex<T>);
  const bool parks = small::kMayPark<Instance> && n % 2 == 1;
  const auto layout = parks ? small::parking_layout<Instance>(n) : small::ColumnLayout<Instance>(n);
  emulate_grid(ceil_div(batch, per_block), small::round_up(per_block * layout.order * Instance::kCopies, 32),
               per_block * layout.bytes, [&] { small::solve_by_columns<Instance>(layout, per_block, job); });
  return out;
}

/// The second matrix of the batch is not finite.
template <class T, int kMaxOrder, int kCopies, int kFewer = small::kQuad>
void check_columns(std::initializer_list<int> orders, int per_block) {
  using Instance = small::ColumnShape<T, kMaxOrder, kCopies, 384, 4, kFewer>;
  for (const int n : orders) {
    Random random(n);
    std::vector<Case<T>> cases = hard_cases<T>(n, (n % 3 - 1) * 100, random);
    cases.insert(cases.begin() + 1, cases[2]);
    cases[1].a(0, n - 1) = cases[1].a(n - 1, 0) = INFINITY;
    const Solved<T> with = emulate_columns<Instance>(cases, per_block, n % 2 == 0, true);
    const Solved<T> without = emulate_columns<Instance>(cases, per_block, n % 2 != 0, false);
    for (int j = 0; j < n; ++j) BD_EXPECT(std::isnan(with.values(j, 1)) && std::isnan(without.values(j, 1)));
    for (int b = 0; b < static_cast<int>(cases.size()); ++b) {
      expect(with.info[b] == (b == 1 ? 1 : 0) && without.info[b] == with.info[b], cases[b].name,
             ": wrong info");
      const Matrix<T> q = tabulate<T>(n, n, [&](int i, int j) { return with.vectors(i, b * n + j); });
      if (b != 1) expect_solved(cases[b], q, &with.values(0, b), &without.values(0, b));
    }
  }
}

/// Judges what `solve` makes of uncoupled and graded matrices. It takes the cases and whether to find
/// vectors.
template <class T, class Solve>
void check_small_eigenvalues(int n, int draws, Solve solve) {
  Random random(n);
  std::vector<KnownSpectrum> known = uncoupled_matrices(n, random);
  for (int i = 0; n <= kLargestGradedOrder && i < draws; ++i)
    known.push_back(graded_covariance(n, i % kGradedKinds, i % 3 == 0 ? random.uniform(1, 16) : 8, random));
  std::vector<Case<T>> cases;
  cases.reserve(known.size());
  for (const KnownSpectrum& one : known)
    cases.push_back({text(one.name, ", n = ", n), with_phases<T>(one.a, n, false)});
  const Solved<T> with = solve(cases, true), without = solve(cases, false);
  for (size_t b = 0; b < known.size(); ++b) {
    const int at = static_cast<int>(b);
    BD_EXPECT(with.info[b] == 0 && without.info[b] == 0);
    expect_solved(cases[b], tabulate<T>(n, n, [&](int i, int j) { return with.vectors(i, at * n + j); }),
                  &with.values(0, at), &without.values(0, at));
    const std::string fault = known[b].fault(&with.values(0, at)) + known[b].fault(&without.values(0, at));
    expect(fault.empty(), fault);
  }
}

template <class T, int N, bool kVectors>
Solved<T> solve_in_registers(const std::vector<Case<T>>& cases) {
  const int batch = static_cast<int>(cases.size());
  Solved<T> out{{N, N * batch}, {N, batch}, {}};
  for (int b = 0; b < batch; ++b) {
    T spill[N * N];
    RegisterSolver<T, N, kVectors> solver(spill);
    for (int k = 0; k < N * N; ++k) solver(k % N, k / N) = cases[b].a.entries[k];
    out.info.push_back(solver.solve() ? 0 : 1);
    for (int k = 0; k < N * N; ++k) out.vectors(k % N, b * N + solver.rank(k / N)) = solver(k % N, k / N);
    for (int j = 0; j < N; ++j) out.values(solver.rank(j), b) = solver.eigenvalue(j);
  }
  return out;
}

template <class T, int N>
void check_small_eigenvalues_in_registers() {
  check_small_eigenvalues<T>(N, 400, [](const auto& cases, bool vectors) {
    return vectors ? solve_in_registers<T, N, true>(cases) : solve_in_registers<T, N, false>(cases);
  });
}

template <class T, int kMaxOrder, int kCopies>
void check_small_eigenvalues_by_columns(std::initializer_list<int> orders, int per_block) {
  for (const int n : orders) {
    check_small_eigenvalues<T>(n, 24, [&](const auto& cases, bool vectors) {
      using Instance = small::ColumnShape<T, kMaxOrder, kCopies, 384, 4>;
      return emulate_columns<Instance>(cases, per_block, vectors == (n % 2 == 0), vectors);
    });
  }
}

/// A dense matrix has the same bits whether or not its neighbour sends the block through arrange().
void check_beside_arranged() {
  using Instance = small::ColumnShape<Complex<float>, 32, 1, 384, 4>;
  Random random(1);
  const Case<Complex<float>> dense{"", with_phases<Complex<float>>(symmetric_normal(9, random), 0, false)},
      graded{"", with_phases<Complex<float>>(graded_covariance(9, 7, 8, random).a, 0, false)};
  const auto alone = emulate_columns<Instance>({dense}, 1, false, true);
  const auto beside = emulate_columns<Instance>({dense, graded}, 2, false, true);
  BD_EXPECT(
      std::equal(alone.vectors.entries.begin(), alone.vectors.entries.end(), beside.vectors.entries.begin()));
  BD_EXPECT(
      std::equal(alone.values.entries.begin(), alone.values.entries.end(), beside.values.entries.begin()));
}

/// Matrices of several orders share blocks, and keep the digits of their small eigenvalues.
template <class T, int kMaxOrder, int kCopies>
void check_mixed_orders(std::initializer_list<int> orders, int per_block) {
  using Instance = small::ColumnShape<T, kMaxOrder, kCopies, 384, 4>;
  Random random(kMaxOrder);
  std::vector<KnownSpectrum> known;
  std::vector<Case<T>> cases;
  for (const int n : orders) {
    known.push_back(uncoupled_part(symmetric_normal(n, random), 1));
    known.push_back(uncoupled_matrices(n, random)[0]);
    if (n <= kLargestGradedOrder) known.push_back(graded_covariance(n, n % kGradedKinds, 8, random));
    while (cases.size() < known.size())
      cases.push_back(
          {text(known[cases.size()].name, ", n = ", n), with_phases<T>(known[cases.size()].a, n, false)});
  }
  const int top = cases[0].a.rows;
  const Solved<T> with = emulate_columns<Instance>(cases, per_block, true, true);
  const Solved<T> without = emulate_columns<Instance>(cases, per_block, false, false);
  for (int b = 0; b < static_cast<int>(cases.size()); ++b) {
    const int n = cases[b].a.rows;
    BD_EXPECT(with.info[b] == 0 && without.info[b] == 0);
    expect_solved(cases[b], tabulate<T>(n, n, [&](int i, int j) { return with.vectors(i, b * top + j); }),
                  &with.values(0, b), &without.values(0, b));
    const std::string fault = known[b].fault(&with.values(0, b)) + known[b].fault(&without.values(0, b));
    expect(fault.empty(), fault);
    for (int k = n; k < top; ++k) {
      BD_EXPECT(with.values(k, b) == kUnwritten && std::isnan(real_part(with.vectors(k, b * top))) &&
                std::isnan(real_part(with.vectors(0, b * top + k))));
    }
  }
}

/// Orders 1 and 2 come out as exact as from the closed form.
void check_tiniest_in_class() {
  const auto beside = [](int n, float diagonal, float off) {
    return Case<float>{"", tabulate<float>(n, n, [=](int i, int j) { return i == j ? diagonal : off; })};
  };
  const auto solved = emulate_columns<small::ColumnShape<float, 32, 1, 384, 4>>(
      {beside(7, 2, 1), beside(2, 3, 6), beside(2, -7, 12), beside(1, 0.1F, 0)}, 4, false, true);
  BD_EXPECT(solved.values(0, 1) == -3 && solved.values(1, 1) == 9);
  BD_EXPECT(solved.values(0, 2) == -19 && solved.values(1, 2) == 5);
  BD_EXPECT(solved.values(0, 3) == 0.1F && solved.vectors(0, 3 * 7) == 1);
}

/// A subset has the bits of the whole spectrum, and leaves the rest of W alone even if its matrix fails.
void check_subset(int n, Subset subset) {
  using Instance = small::ColumnShape<float, 32, 1, 384, 4>;
  Random random(n);
  std::vector<Case<float>> cases = hard_cases<float>(n, 0, random);
  cases[0].a(0, 0) = NAN;
  const auto all = emulate_columns<Instance>(cases, 2, false, true);
  const auto part = emulate_columns<Instance>(cases, 2, false, true, subset);
  BD_EXPECT(part.info == all.info && part.info[0] == 1);
  for (int b = 0; b < static_cast<int>(cases.size()); ++b) {
    for (int j = 0; j < n; ++j) {
      const float value = part.values(j, b);
      if (j >= subset.count(n) || b == 0) {
        BD_EXPECT(j < subset.count(n) ? std::isnan(value) : value == kUnwritten);
        continue;
      }
      BD_EXPECT(value == all.values(subset.below + j, b));
      for (int i = 0; i < n; ++i)
        BD_EXPECT(part.vectors(i, b * n + j) == all.vectors(i, b * n + subset.below + j));
    }
  }
}

const Registration registration([] {
  add_test("small_eigen/mixed_orders", [] {
    check_mixed_orders<float, 32, 1>({32, 26, 25, 18, 9, 4, 3, 2}, 4);
    check_mixed_orders<Complex<float>, 32, 1>({14, 13, 6, 2}, 3);
    check_tiniest_in_class();
    check_mixed_orders<double, 128, 2>({50, 41, 26}, 1);
  });
  add_test("small_eigen/subset", [] {
    check_subset(7, {2, 3});
    check_subset(18, {17, 0});
    check_subset(29, {0, 5});
  });
  add_test("small_eigen/digits/registers", [] {
    check_small_eigenvalues_in_registers<float, 2>();
    check_small_eigenvalues_in_registers<double, 2>();
    check_small_eigenvalues_in_registers<float, 3>();
    check_small_eigenvalues_in_registers<double, 4>();
    check_small_eigenvalues_in_registers<float, 8>();
    check_small_eigenvalues_in_registers<Complex<float>, 2>();
    check_small_eigenvalues_in_registers<Complex<float>, 4>();
    check_small_eigenvalues_in_registers<Complex<double>, 7>();
    check_small_eigenvalues_in_registers<Complex<double>, 8>();
  });
  add_test("small_eigen/digits/columns", [] {
    check_small_eigenvalues_by_columns<float, 32, 1>({3, 8, 19, 30}, 3);
    check_small_eigenvalues_by_columns<Complex<float>, 32, 1>({14}, 2);
    check_small_eigenvalues_by_columns<double, 32, 2>({24, 25}, 1);
    check_small_eigenvalues_by_columns<double, 128, 2>({41}, 1);
    check_beside_arranged();
  });
  add_test("small_eigen/jacobi", [] {
    check_registers<float, 1>();
    check_registers<float, 2>();
    check_registers<double, 2>();
    check_registers<Complex<float>, 2>();
    check_registers<float, 3>();
    check_registers<double, 4>();
  });
  add_test("small_eigen/ql", [] {
    check_registers<float, 8>();
    check_registers<double, 7>();
    check_registers<Complex<float>, 4>();
    check_registers<Complex<double>, 7>();  // Its last row is not in registers.
    check_registers<Complex<double>, 8>();  // Its detour is a call.
  });
  add_test("small_eigen/columns/s", [] { check_columns<float, 32, 1>({1, 2, 5, 12, 17, 25, 32}, 4); });
  add_test("small_eigen/columns/s/wide", [] { check_columns<float, 192, 2>({133}, 1); });
  add_test("small_eigen/columns/d", [] { check_columns<double, 96, 2>({26, 67}, 1); });
  add_test("small_eigen/columns/z", [] { check_columns<Complex<double>, 32, 2, 2>({3, 9, 16, 22, 31}, 2); });
});

}  // namespace
}  // namespace bd::test
