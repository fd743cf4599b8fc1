// The checks themselves: each passes LAPACK's result, and refuses it with one entry slightly off.
#include "support/accuracy.hpp"
#include "support/harness.hpp"
#include "support/lapack.hpp"
#include "support/residuals.hpp"

namespace bd::test {
namespace {

template <class T>
Matrix<T> nudged(Matrix<T> a, int i, int j, double amount) {
  a(i, j) += static_cast<Real<T>>(amount);
  return a;
}

template <class T>
void check_judges(int n) {
  using Judge = Accuracy<T>;
  Random random(n);
  const auto input = sample<T>("covariance", covariance(n, random));
  const Matrix<T> l = input->factor = Lapack<T>::factor(input->a);
  input->right_hand_sides = tabulate<T>(n, 2, std::cref(input->a));
  const Matrix<T> x = Lapack<T>::solve(l, input->right_hand_sides);
  Matrix<T> q = input->a;
  const Matrix<Real<T>> w = Lapack<T>::diagonalise(q, true);
  BD_EXPECT(Judge::of_factor(*input, l, false).empty() && Judge::of_solution(*input, l, x, false).empty());
  BD_EXPECT(Judge::of_eigenpairs(*input, w, q, false).empty() &&
            Judge::of_eigenvalues(*input, w, false).empty());

  for (const double error : {20'000 * kEps<T>, std::nan("")}) {
    BD_EXPECT(!Judge::of_factor(*input, nudged(l, n - 2, 3, error), false).empty());
    BD_EXPECT(!Judge::of_solution(*input, l, nudged(x, n - 2, 1, error), false).empty());
    BD_EXPECT(!Judge::of_eigenpairs(*input, w, nudged(q, n - 2, 3, error), false).empty());
    BD_EXPECT(!Judge::of_eigenpairs(*input, nudged(w, n - 1, 0, error), q, false).empty());
    BD_EXPECT(!Judge::of_eigenvalues(*input, nudged(w, n - 1, 0, error), false).empty());
  }
}

const Registration registration([] {
  add_tests_of_all_types("judges", "full", [](auto zero) { check_judges<decltype(zero)>(30); });
  add_tests_of_all_types("judges", "probed", [](auto zero) {
    check_judges<decltype(zero)>(kLargestFullResidual / (kIsComplex<decltype(zero)> ? 2 : 1) + 1);
  });
});

}  // namespace
}  // namespace bd::test
