#include "support/generators.hpp"

#include "support/lapack.hpp"

namespace bd::test {
namespace {

struct Rotation {
  int first;
  int second;
  double cosine;
  double sine;
};

Rotation random_rotation(int first, int second, Random& random) {
  const double angle = random.uniform(0, 2 * M_PI);
  return {first, second, std::cos(angle), std::sin(angle)};
}

/// Plane rotations cost O(n^2 log n) where a QR factorisation would cost O(n^3).
Dense similar(Dense a, const std::vector<Rotation>& rotations) {
  for (int side = 0; side < 2; ++side) {
    for (const Rotation& rotation : rotations) {
      double* x = &a(0, rotation.first);
      double* y = &a(0, rotation.second);
      const double cosine = rotation.cosine;
      const double sine = rotation.sine;
      for (int i = 0; i < a.rows; ++i) {
        const double old_x = x[i];
        x[i] = cosine * old_x + sine * y[i];
        y[i] = cosine * y[i] - sine * old_x;
      }
    }
    if (side == 0) a = transposed(a);
  }
  mirror_lower(a);
  return a;
}

double fraction(int i, int n) { return n > 1 ? static_cast<double>(i) / (n - 1) : 0; }

}  // namespace

Sequence geometric(int n, double last) {
  return [=](int i) { return std::pow(last, fraction(i, n)); };
}

Sequence evenly_spaced(int n, double last) {
  return [=](int i) { return last + (1 - last) * (1 - fraction(i, n)); };
}

Sequence with_random_signs(Sequence magnitudes, Random& random) {
  return [magnitudes = std::move(magnitudes), &random](int i) { return random.sign() * magnitudes(i); };
}

Dense symmetric(int n, const std::function<double(int, int)>& entry) {
  Dense a = tabulate<double>(n, n, [&](int i, int j) { return i >= j ? entry(i, j) : 0; });
  mirror_lower(a);
  return a;
}

Dense diagonal(int n, const Sequence& entries) {
  Dense a(n, n);
  for (int i = 0; i < n; ++i) a(i, i) = entries(i);
  return a;
}

Dense symmetric_normal(int n, Random& random) {
  return symmetric(n, [&](int, int) { return random.normal(); });
}

Dense covariance(int n, Random& random) {
  constexpr int kLargestProduct = 1200;
  const double scale = 1 / std::sqrt(n);
  if (n > kLargestProduct) {
    // The spectrum of the random part ends at -2, give or take n^(-2/3).
    return symmetric(n, [&](int i, int j) { return scale * random.normal() + (i == j ? 2.06 : 0); });
  }
  Dense a = gram(tabulate<double>(n, n, [&](int, int) { return scale * random.normal(); }));
  for (int i = 0; i < n; ++i) a(i, i) += 0.01;
  return a;
}

Dense rbf_covariance(int n, Random& random) {
  const Dense points = tabulate<double>(3, n, [&](int, int) { return random.uniform(); });
  return symmetric(n, [&](int i, int j) {
    double square = 0;
    for (int k = 0; k < 3; ++k) square += (points(k, i) - points(k, j)) * (points(k, i) - points(k, j));
    return std::exp(-2 * square) + (i == j ? 1e-4 : 0);
  });
}

Dense min_matrix(int n) {
  return tabulate<double>(n, n, [](int i, int j) { return std::min(i, j) + 1; });
}

Dense glued_wilkinson(int n, double glue) {
  Dense a = diagonal(n, [](int i) { return std::abs(i % 21 - 10); });
  for (int i = 1; i < n; ++i) a(i, i - 1) = a(i - 1, i) = i % 21 == 0 ? glue : 1;
  return a;
}

Dense scaled_both_sides(Dense a, const Sequence& d) {
  const Dense scales = tabulate<double>(a.rows, 1, [&](int i, int) { return d(i); });
  for (int j = 0; j < a.columns; ++j) {
    for (int i = 0; i < a.rows; ++i) a(i, j) *= scales(i, 0) * scales(j, 0);
  }
  return a;
}

Dense rotated(Dense a, Random& random) {
  const int n = a.rows;
  std::vector<Rotation> rotations;
  // Each layer of disjoint pairs at most doubles the nonzeros in a column of Q; six more fill and mix it.
  for (int layer = std::ilogb(n) + 6; layer > 0; --layer) {
    const std::vector<int> order = random.permutation(n);
    for (int i = 1; i < n; i += 2) rotations.push_back(random_rotation(order[i - 1], order[i], random));
  }
  return similar(std::move(a), rotations);
}

Dense rotated_in_band(Dense a, int layers, Random& random) {
  std::vector<Rotation> rotations;
  for (int layer = 0; layer < layers; ++layer) {
    for (int i = 1 + layer % 2; i < a.rows; i += 2) rotations.push_back(random_rotation(i - 1, i, random));
  }
  return similar(std::move(a), rotations);
}

}  // namespace bd::test
