// The host's SIMD Cholesky with each instruction set; the public entries reach only the widest.
#include "host/interleaved_cholesky.hpp"

#include <cfenv>

#include "support/accuracy.hpp"
#include "support/harness.hpp"
#include "support/recipes.hpp"

namespace bd::test {
namespace {

template <class T>
void check_samples(host::Simd simd, const Samples<T>& samples, bdFillMode_t uplo) {
  const int n = samples[0]->a.rows;
  const int batch = static_cast<int>(samples.size());
  std::vector<Matrix<T>> matrices(batch);
  std::vector<T*> pointers(batch);
  for (int m = 0; m < batch; ++m) pointers[m] = (matrices[m] = samples[m]->a).entries.data();
  std::vector<int> info(batch, -1);
  host::factor_interleaved({{kScalarOf<T>, n, batch}, uplo, pointer_array(pointers.data(), n), info.data()},
                           simd);
  for (int m = 0; m < batch; ++m) {
    Sample<T>& input = *samples[m];
    if (!expect_equal(info[m], input.failing_pivot, "info of ", input.name)) continue;
    const int order = info[m] == 0 ? n : info[m] - 1;
    const Matrix<T> l = tabulate<T>(order, order, [&](int i, int j) {
      return i < j ? T{0} : (uplo == BD_FILL_MODE_UPPER ? conjugate(matrices[m](j, i)) : matrices[m](i, j));
    });
    expect_equal(Accuracy<T>::of_factor(input, l, false), "", "the fault in ", input.name, " at n=", n);
  }
}

template <class T>
void check_instruction_set(host::Simd simd) {
  if (simd > host::widest_simd()) skip_test("this CPU lacks these instructions");
  for (int n = 1; n <= host::kLargestInterleaved; ++n) {
    Samples<T> samples = cook_all<T>(lapack_definite_types, n);
    for (const auto& hard : cook_all<T>(hard_definite_matrices, n)) samples.push_back(hard);
    for (const double value : {std::nan(""), HUGE_VAL, -HUGE_VAL, -9.0})
      samples.push_back(spoiled(*samples[1], n - 1, n / 2, value));
    for (const bdFillMode_t uplo : {BD_FILL_MODE_LOWER, BD_FILL_MODE_UPPER})
      check_samples(simd, samples, uplo);
  }

  // A program that traps floating-point exceptions must survive spare lanes and a pivot that is not positive.
  Matrix<T> a = converted<T>(diagonal(3, [](int i) { return 1 - i; }));
  int info = 0;
  std::feclearexcept(FE_ALL_EXCEPT);
  host::factor_interleaved({{kScalarOf<T>, 3, 1}, BD_FILL_MODE_LOWER, strided(a.entries.data(), 3, 0), &info},
                           simd);
  BD_EXPECT(std::fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW) == 0 && info == 2);
}

const Registration registration([] {
  for (const host::Simd simd : {host::Simd::portable, host::Simd::avx2, host::Simd::avx512}) {
    add_tests_of_all_types("host/interleaved", name_of(simd),
                           [=](auto zero) { check_instruction_set<decltype(zero)>(simd); });
  }
});

}  // namespace
}  // namespace bd::test
