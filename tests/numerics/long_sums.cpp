// The Cholesky factorisation's long sums lose no more than they must, and fast mode keeps them accurate where
// that costs little.
#include "support/job.hpp"
#include "support/lapack.hpp"
#include "support/residuals.hpp"

namespace bd::test {
namespace {

/// The error of log det (I + c ones), which is log(1 + n c), from a factor whose leading diagonal is L's.
template <class T>
double log_determinant_error(const Matrix<T>& l, int n, double c) {
  long double sum = -std::log1p(static_cast<long double>(n) * c);
  for (int i = 0; i < n; ++i) sum += 2 * std::log(static_cast<long double>(real_part(l(i, i))));
  return static_cast<double>(sum);
}

/// Every row of I + c ones is rounded alike, so the determinant gathers each error n times. One matrix may be
/// lucky, so the root mean square over several counts. LAPACK's is about n eps / 2.
template <class T>
void check_log_determinant(int n) {
  constexpr int kCount = 8;
  const auto weight = [](int k) { return 1 + k / double{kCount}; };
  const auto typical = [&](auto factor_of) {
    double squares = 0;
    for (int k = 0; k < kCount; ++k)
      squares += std::pow(log_determinant_error(factor_of(k), n, weight(k)), 2);
    return std::sqrt(squares / kCount) / (n * kEps<T>);
  };
  Samples<T> samples;
  for (int k = 0; k < kCount; ++k) {
    const Dense a = symmetric(n, [&](int i, int j) { return weight(k) + (i == j ? 1 : 0); });
    samples.push_back(sample_of(text("I + ", weight(k), " ones"), with_phases<T>(a, k, true)));
  }
  const double lapack = typical([&](int k) { return Lapack<T>::factor(samples[k]->a); });
  const auto job = make_job({Routine::potrf}, samples, layout_for(n, 0));
  for (const Variant& variant : job->variants()) {
    job->run(variant);
    const double error = typical([&](int k) { return job->output(k); });
    const bool compensated =
        sizeof(Real<T>) == sizeof(double) && n > 16 && variant.plan_for({kScalarOf<T>, n, kCount}) == "lanes";
    expect_in(variant.name(), error <= 4 * std::max(lapack, compensated ? 0.15 : 0.5), job->describe(variant),
              ": log det is off by ", error, " n eps, and LAPACK's by ", lapack);
  }
}

/// G G' / columns + shift I, with G standard normal.
Dense shifted_gram(int n, int columns, double shift, Random& random) {
  const Dense g = gram(tabulate<double>(n, columns, [&](int, int) { return random.normal(); }));
  return symmetric(n, [&](int i, int j) { return g(i, j) / columns + (i == j ? shift : 0); });
}

/// cuSOLVER's batched routine leaves 0.00056 here, and sums that run over a whole row 0.0024.
template <class T>
void check_residual() {
  if (options().small) skip_test("too large for --small");
  constexpr int kOrder = 2048;
  Random random(kOrder);
  const Samples<T> samples{sample<T>("covariance", shifted_gram(kOrder, kOrder, 0.01, random))};
  const auto job = make_job({Routine::potrf}, samples, layout_for(kOrder, 0));
  for (const Variant& variant : job->variants()) {
    job->run(variant);
    const double ratio = kParts<T> * Ratios<double>::factor(embedded(samples[0]->a), job->output(0));
    expect_in(variant.name(), ratio <= 0.0014, job->describe(variant), ": the residual is ", ratio);
  }
}

/// Products of high FP16 halves alone would fail on these.
void check_low_rank_in_fast_mode() {
  for (const auto& [n, batch] : {std::pair{256, 4}, {256, 300}, {512, 4}, {1024, 2}}) {
    if (options().small && (n > 256 || batch > 4)) continue;
    Random random(n);
    Samples<float> samples;
    for (int k = 0; k < 2; ++k)
      samples.push_back(sample<float>("rank 32", shifted_gram(n, 32, 1e-4, random)));
    check_batch({Routine::potrf, BD_MATH_FAST}, repeated(samples, batch), 1);
  }
}

const Registration registration([] {
  add_tests_of_all_types("potrf/long_sums", "log_determinant", [](auto zero) {
    for (const int n : {8, 24, 40, 64, 100, 160, 232, 500, 1024}) {
      if (n <= (on_cuda() && !options().small ? 1024 : 160)) check_log_determinant<decltype(zero)>(n);
    }
  });
  add_test("potrf/long_sums/d/residual", check_residual<double>, kCudaOnly | kSlow);
  add_test("potrf/long_sums/z/residual", check_residual<Complex<double>>, kCudaOnly | kSlow);
  add_test("potrf/long_sums/s/low_rank_in_fast_mode", check_low_rank_in_fast_mode, kCudaOnly);
});

}  // namespace
}  // namespace bd::test
