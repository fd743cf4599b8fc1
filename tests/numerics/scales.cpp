// Results do not depend on the scale of the input, up to the ends of the type's range.
#include "support/families.hpp"
#include "support/recipes.hpp"

namespace bd::test {
namespace {

/// The largest difference between `a` and `b` times 2^-exponent, relative to the largest entry of `a`.
double departure(const Dense& a, const Dense& b, int exponent) {
  double difference = 0;
  double largest = 0;
  for (size_t i = 0; i < a.entries.size(); ++i) {
    difference = worse(difference, std::abs(a.entries[i] - std::ldexp(b.entries[i], -exponent)));
    largest = std::max(largest, std::abs(a.entries[i]));
  }
  return difference / largest;
}

template <class T>
void check_powers_of_two(Routine routine, int n) {
  std::vector<int> exponents{0, 100, -100};
  if (n <= 400 && !options().small) exponents.insert(exponents.end(), {20, -20, 60, -60});
  if (sizeof(Real<T>) == sizeof(double)) exponents.insert(exponents.end(), {900, -900});
  Random random(n);
  const Dense a = routine == Routine::syevd ? symmetric_normal(n, random) : covariance(n, random);
  Samples<T> samples;
  for (const int k : exponents) samples.push_back(sample<T>(text("times 2^", k), a, 0, std::ldexp(1.0, k)));

  for (const Task& task : distinct_tasks(routine, kScalarOf<T>)) {
    const auto job = make_job(task, samples, layout_for(n, task.mode));
    for (const Variant& variant : job->variants()) {
      job->run(variant);
      if (routine == Routine::potrs || task.mode == BD_MATH_FAST) continue;
      // Not to the bit, since a product that underflows may tip a later rounding.
      const Dense unscaled = job->output(0);
      for (int i = 1; i < static_cast<int>(exponents.size()); ++i) {
        const int k = exponents[i];
        const double error = departure(unscaled, job->output(i), routine == Routine::potrf ? k / 2 : k);
        expect_in(variant.name(), error <= 64 * kEps<T>, job->describe(variant), ": scaling by 2^", k,
                  " changes the result by ", error);
      }
    }
  }
}

template <class T>
void check_ends_of_range(int n) {
  constexpr Precision kType = kPrecision<T>;
  Random random(n);
  const Dense uniform = symmetric(n, [&](int, int) { return random.uniform(-0.7, 0.7); });
  const Dense ones = symmetric(n, [](int, int) { return 0.7; });
  const Samples<T> samples{
      sample<T>("overflowing upwards", ones, 0, kType.most),
      sample<T>("overflowing downwards", ones, 0, -kType.most),
      sample<T>("norm near the largest number", with_spectrum(n, evenly_spaced(n, -1), random), 0,
                0.99 * kType.most),
      sample<T>("partly subnormal", uniform, 0, 4 * kType.least),
      sample<T>("subnormal", uniform, 0, kType.least / 1024),
  };
  samples[0]->overflows = samples[1]->overflows = true;
  for (const bdEigMode_t jobz : {BD_EIG_MODE_VECTOR, BD_EIG_MODE_NOVECTOR}) {
    const auto job = make_job({Routine::syevd, BD_MATH_DEFAULT, {jobz}}, samples, layout_for(n, jobz));
    for (const Variant& variant : job->variants()) {
      job->run(variant);
      // Each has rank one, and so one eigenvalue of 0.7 n times the largest number.
      const Dense up = job->output(0);
      const Dense down = job->output(1);
      expect_in(variant.name(),
                up(n - 1, 0) == HUGE_VAL && down(0, 0) == -HUGE_VAL && std::isfinite(up(n - 2, 0)) &&
                    std::isfinite(down(1, 0)),
                job->describe(variant), ": just the eigenvalue that overflows must be infinite");
    }
  }
}

const Registration registration([] {
  for (const Routine routine : kRoutines) {
    add_family_tests(routine, "scaled", 520,
                     [=](auto zero, int n) { check_powers_of_two<decltype(zero)>(routine, n); });
  }
  add_family_tests(Routine::syevd, "extremes", 300, [](auto zero, int n) {
    if (n > 1) check_ends_of_range<decltype(zero)>(n);
  });
});

}  // namespace
}  // namespace bd::test
