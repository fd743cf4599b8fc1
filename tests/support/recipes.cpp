#include "support/recipes.hpp"

namespace bd::test {
namespace {

using Maker = std::function<Dense(Random&)>;

Maker dense_with(int n, const Sequence& spectrum) {
  return [=](Random& random) { return with_spectrum(n, spectrum, random); };
}

/// Eigenvalue i is `value(i, random)`.
Maker dense_drawing(int n, const std::function<double(int, Random&)>& value) {
  return [=](Random& random) {
    const Sequence spectrum = [&](int i) { return value(i, random); };
    return with_spectrum(n, spectrum, random);
  };
}

Maker signed_diagonal(int n, const Sequence& magnitudes) {
  return [=](Random& random) { return diagonal(n, with_random_signs(magnitudes, random)); };
}

Maker signed_dense(int n, const Sequence& magnitudes) {
  return [=](Random& random) { return rotated(signed_diagonal(n, magnitudes)(random), random); };
}

Maker entrywise(int n, const std::function<double(int, int, Random&)>& entry) {
  return [=](Random& random) { return symmetric(n, [&](int i, int j) { return entry(i, j, random); }); };
}

Recipe with_zero_row(const char* name, int n, int row) {
  const Maker make = [=](Random& random) {
    return scaled_both_sides(with_spectrum(n, geometric(n, 0.5), random), [=](int i) { return i != row; });
  };
  return {name, make, 1, row + 1};
}

/// A well-conditioned core whose diagonal entry i is scaled by 10^`exponent`(i).
Recipe graded(const char* name, int n, const std::function<double(int, Random&)>& exponent) {
  const Maker make = [=](Random& random) {
    return scaled_both_sides(with_spectrum(n, geometric(n, 0.1), random),
                             [&](int i) { return std::pow(10, exponent(i, random) / 2); });
  };
  return {name, make, 1, 0, true};
}

Maker normal_over(int n, double last) {
  return [=](Random& random) { return scaled_both_sides(symmetric_normal(n, random), geometric(n, last)); };
}

Dense rank_one_over_six_decades(int n, Random& random) {
  return scaled_both_sides(symmetric(n, [](int, int) { return 1; }),
                           [&](int) { return random.sign() * std::pow(10, random.uniform(-3, 0)); });
}

Dense seven_nonzeros(int n, Random& random) {
  const std::vector<int> order = random.permutation(n);
  return diagonal(n, [&](int i) { return order[i] < 7 ? random.normal() : 0; });
}

}  // namespace

Recipes lapack_definite_types(int n, const Precision& precision) {
  const double tiny = 0.25 * precision.least / precision.eps;
  const Maker benign = dense_with(n, geometric(n, 0.5));
  return {
      {"1, diagonal", [=](Random&) { return diagonal(n, geometric(n, 0.5)); }},
      {"2, condition 2", benign},
      with_zero_row("3, first row zero", n, 0),
      with_zero_row("4, last row zero", n, n - 1),
      with_zero_row("5, middle row zero", n, n / 2),
      {"6, condition sqrt(0.1 / eps)", dense_with(n, geometric(n, std::sqrt(10 * precision.eps)))},
      {"7, condition 0.1 / eps", dense_with(n, geometric(n, 10 * precision.eps))},
      {"8, near underflow", benign, tiny},
      {"9, near overflow", benign, 1 / tiny},
  };
}

Recipes hard_definite_matrices(int n, const Precision& precision) {
  const Sequence descending = [=](int i) { return 60 * evenly_spaced(n, 0)(i) - 30; };
  const Maker extremes = [=](Random&) {
    return diagonal(n, [&](int i) { return i % 2 == 0 ? precision.least / 64 : precision.most; });
  };
  return {
      {"RBF covariance", [=](Random& random) { return rbf_covariance(n, random); }},
      graded("60 decades, falling", n, [=](int i, Random&) { return descending(i); }),
      graded("60 decades, rising", n, [=](int i, Random&) { return -descending(i); }),
      graded("60 decades, shuffled", n, [](int, Random& random) { return random.uniform(-30, 30); }),
      {"subnormal and largest pivots", extremes, 1, 0, true},
      {"min(i, j)", [=](Random&) { return min_matrix(n); }},
      // Every product has the same sign, so a sum that is truncated instead of rounded drifts.
      {"all correlations near 0.7",
       entrywise(n, [=](int i, int j, Random& r) { return i == j ? 1 : 0.7 + r.uniform(0, 0.1 / n); })},
      {"correlations 0.5^distance", entrywise(n, [](int i, int j, Random&) { return std::pow(0.5, i - j); })},
  };
}

Recipes lapack_symmetric_types(int n, const Precision& precision) {
  const double large = std::sqrt(precision.most);
  const double small = std::sqrt(precision.least);
  const Sequence even = evenly_spaced(n, precision.eps);
  const Sequence falling = geometric(n, precision.eps);
  const Sequence clustered = [=](int i) { return i == 0 ? 1 : precision.eps; };
  const Maker uniform = entrywise(n, [](int, int, Random& random) { return random.uniform(-1, 1); });
  const Maker band = [=](Random& random) {
    return rotated_in_band(signed_diagonal(n, even)(random), random.between(1, 1 + std::min(n / 4, 15)),
                           random);
  };
  return {
      {"1, zero", [=](Random&) { return Dense(n, n); }},
      {"2, identity", [=](Random&) { return diagonal(n, [](int) { return 1; }); }},
      {"3, even diagonal", signed_diagonal(n, even)},
      {"4, geometric diagonal", signed_diagonal(n, falling)},
      {"5, clustered diagonal", signed_diagonal(n, clustered)},
      {"6, large diagonal", signed_diagonal(n, falling), large},
      {"7, small diagonal", signed_diagonal(n, falling), small},
      {"8, even", signed_dense(n, even)},
      {"9, geometric", signed_dense(n, falling)},
      {"10, clustered", signed_dense(n, clustered)},
      {"11, large even", signed_dense(n, even), large},
      {"12, small even", signed_dense(n, even), small},
      {"13, uniform entries", uniform},
      {"14, large uniform entries", uniform, large},
      {"15, small uniform entries", uniform, small},
      {"16, band", band},
      {"17, large band", band, large},
      {"18, small band", band, small},
  };
}

Recipes benchmark_spectra(int n, const Precision& precision) {
  const auto quarter_below = [=](double bound) {
    return dense_drawing(
        n, [=](int i, Random& r) { return i < n / 4 ? r.uniform(0, bound) : r.uniform(0.1, 1); });
  };
  return {
      {"dense", normal_over(n, 0.1)},
      {"graded", normal_over(n, 0.01)},
      {"even", signed_dense(n, evenly_spaced(n, 2 * precision.eps))},
      {"geometric", signed_dense(n, geometric(n, 2 * precision.eps))},
      {"a quarter zero", quarter_below(0)},
      {"a quarter below 1e-6", quarter_below(1e-6)},
      {"clustered", dense_drawing(n, [](int, Random& r) { return r.sign() + r.uniform(-1e-5, 1e-5); })},
  };
}

Recipes hard_spectra(int n, const Precision& precision) {
  const double glue = std::sqrt(precision.eps);
  // Squares of entries of this size underflow, though the matrix as a whole needs no scaling.
  const double faint = std::sqrt(precision.least) / 16;
  return {
      {"rank one over six decades", [=](Random& random) { return rank_one_over_six_decades(n, random); }},
      {"seven nonzeros", [=](Random& random) { return seven_nonzeros(n, random); }},
      {"16 repeated values", dense_with(n, [](int i) { return i % 16 - 5; })},
      {"two clusters", dense_drawing(n, [](int i, Random& r) { return 1 + i % 2 + r.uniform(0, 1e-6); })},
      {"glued Wilkinson", [=](Random&) { return glued_wilkinson(n, glue); }},
      {"rotated glued Wilkinson", [=](Random& random) { return rotated(glued_wilkinson(n, glue), random); }},
      {"all ones", entrywise(n, [](int, int, Random&) { return 1; }), 1, 0, false, true},
      {"second differences", entrywise(n, [](int i, int j, Random&) { return i == j ? 2 : -(i == j + 1); })},
      {"zero diagonal", entrywise(n, [](int i, int j, Random& r) { return i == j + 1 ? r.normal() : 0; })},
      {"blocks of five",
       entrywise(n, [](int i, int j, Random& r) { return i / 5 == j / 5 ? r.normal() : 0; })},
      {"faint off the diagonal",
       entrywise(n, [=](int i, int j, Random& r) { return (i == j ? 1 : faint) * r.normal(); })},
      {"graded down to underflow", normal_over(n, faint)},
  };
}

}  // namespace bd::test
