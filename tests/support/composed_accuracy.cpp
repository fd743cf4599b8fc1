#include "support/composed_accuracy.hpp"

#include "support/harness.hpp"
#include "support/lapack.hpp"

namespace bd::test {
namespace {

Dense difference(Dense a, const Dense& b) {
  for (size_t i = 0; i < a.entries.size(); ++i) a.entries[i] -= b.entries[i];
  return a;
}

Dense identity(int n) {
  return diagonal(n, [](int) { return 1; });
}

/// An embedded complex matrix has each eigenvalue in both of its halves.
Dense columns_times(const Dense& a, const Dense& w) {
  return tabulate<double>(a.rows, a.columns, [&](int i, int j) { return a(i, j) * w(j % w.rows, 0); });
}

double largest_diagonal(const Dense& a) {
  double largest = 0;
  for (int i = 0; i < a.rows; ++i) largest = worse(largest, a(i, i));
  return largest;
}

/// An exact result passes even where the matrix is zero.
double quotient(double error, double scale) { return error == 0 ? 0 : error / scale; }

}  // namespace

std::string ComposedAccuracy::below(const char* what, double ratio, double limit, double fast_limit) const {
  const double most = fast ? fast_limit : limit;
  return ratio < most ? "" : text(what, " ratio ", ratio, " is not below ", most, ". ");
}

/// LAPACK's xTRT02, which allows 30 of an eps that is half of ours.
std::string ComposedAccuracy::of_triangular_solution(const Dense& op, const Dense& x, const Dense& b) const {
  const Dense residual = difference(product(op, x), b);
  const double norm = one_norm(op);
  double ratio = 0;
  for (int j = 0; j < x.columns; ++j)
    ratio = worse(ratio, quotient(column_norm(residual, j), eps * norm * column_norm(x, j)));
  return below("residual", ratio, 15, 20.0 * n);
}

/// xPOT03, with a limit that falls with n so that half precision cannot pass.
std::string ComposedAccuracy::of_inverse(const Dense& factor, const Dense& inverse) const {
  const Dense a = gram(factor);
  const double error = one_norm(difference(product(a, inverse), identity(a.rows)));
  return below("residual", error / (n * eps * one_norm(a) * one_norm(inverse)), std::min(15.0, 128.0 / n),
               20);
}

/// The limit falls with n, so that half precision cannot pass.
std::string ComposedAccuracy::of_generalized_values(int itype, const Dense& a, const Dense& b, const Dense& w,
                                                    int first) const {
  const Dense reference = generalized_eigenvalues(itype, a, b);
  const double largest = std::max(-reference.entries.front(), reference.entries.back());
  double error = 0;
  for (int i = 0; i < w.rows; ++i) {
    if (i > 0 && w(i - 1, 0) > w(i, 0)) return text("W(", i, ") = ", w(i, 0), " follows ", w(i - 1, 0), ". ");
    error = worse(error, std::abs(w(i, 0) - reference((first + i) * (a.rows / n), 0)));
  }
  return below("eigenvalue", quotient(error, n * eps * largest), std::min(50.0, 256.0 / n), 200);
}

/// xSGT01, which takes B to be of norm 1, and the normalisation of Z.
std::string ComposedAccuracy::of_generalized_vectors(int itype, const Dense& a, const Dense& b,
                                                     const Dense& w, const Dense& z) const {
  const Dense zw = columns_times(z, w);
  const Dense residual =
      itype == 1 ? difference(product(a, z), product(b, zw))
                 : difference(itype == 2 ? product(a, product(b, z)) : product(b, product(a, z)), zw);
  const double scale = one_norm(a) * one_norm(z) * (itype == 1 ? 1 : largest_diagonal(b));
  const Dense zt = transposed(z);
  const auto departure_in = [&](const Dense& metric) {
    return one_norm(difference(product(zt, product(metric, z)), identity(z.columns))) /
           (largest_diagonal(metric) * largest_diagonal(gram(zt)));
  };
  const double departure =
      itype != 3 ? departure_in(b)
      : z.columns == z.rows
          ? one_norm(difference(gram(z), b)) / one_norm(b)
          : departure_in(Lapack<double>::solve(Lapack<double>::factor(b), identity(b.rows)));
  return below("residual", quotient(one_norm(residual), n * eps * scale), std::min(50.0, 1024.0 / n), 200) +
         below("normalisation", departure / (n * eps), std::clamp(128.0 / n, 8.0, 50.0), 100);
}

/// An error in A of n eps norm(A) moves the result by that much times the power's steepest slope, within
/// that distance of an eigenvalue.
std::string ComposedAccuracy::of_power(const Dense& a, const Power& power, const Dense& result) const {
  if (result.entries != transposed(result).entries) return "The result is not exactly Hermitian. ";
  Dense q = a;
  Dense w = Lapack<double>::diagonalise(q, true);
  const double norm = one_norm(a), doubt = n * eps * norm;
  double sensitivity = 0;  // The greatest slope, times the norm. The slope alone may underflow.
  for (double& value : w.entries) {
    const auto base = [&](double error) { return std::max(value + error + power.shift, power.floor); };
    for (const double error : {-doubt, doubt}) {
      const double x = base(error);
      const double change =
          x != 0 ? std::pow(x, power.exponent) * (norm / x) : std::pow(x, power.exponent - 1) * norm;
      sensitivity = std::max(sensitivity, std::abs(power.exponent * change));
    }
    value = std::pow(base(0), power.exponent);
  }
  // What all powers share bypasses Q, whose own loss of orthogonality would count against the result.
  const auto [least, most] = std::minmax_element(w.entries.begin(), w.entries.end());
  const double shared = std::clamp(0.0, *least, *most);
  for (double& value : w.entries) value -= shared;
  Dense reference = product(columns_times(q, w), transposed(q));
  for (int i = 0; i < reference.rows; ++i) reference(i, i) += shared;
  const double scale = one_norm(reference) + sensitivity;
  return below("error", quotient(one_norm(difference(result, reference)), n * eps * scale),
               std::clamp(128.0 / n, 2.0, 50.0), 200);
}

}  // namespace bd::test
