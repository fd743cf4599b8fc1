// Batches too large to copy to the host, which are made and checked where they lie.
//
// Matrix b is D M D, where M has entries min(i, j) and the diagonal D depends on b. Its factor is D times a
// triangle of ones, and where D has one magnitude its eigenvalues are known too. M is too exact to reveal
// lost precision; this finds indices that overflow and matrices that are skipped or mixed up.
#pragma once

#include <cmath>

#include "core/scalar.hpp"
#include "support/routines.hpp"

namespace bd::test {

enum class Phase { fill, check };

template <class T>
struct ClosedForm {
  Routine routine;
  int n;
  int batch;
  bool upper;
  T* a;
  int lda;
  int64_t stride_a;
  T* b;  ///< One right-hand side, or W.
  int64_t stride_b;
  int* info;
  int* wrong;  ///< Receives the index of some wrong matrix, if there is one.

  /// A task is one column of one matrix.
  [[nodiscard]] BD_HOST_DEVICE int64_t task_count() const { return int64_t{batch} * n; }

  BD_HOST_DEVICE void run(Phase phase, int64_t task) const {
    const auto matrix = static_cast<int>(task / n);
    const auto j = static_cast<int>(task % n);
    if (phase == Phase::fill) {
      fill(matrix, j);
    } else if (info[routine == Routine::potrs ? 0 : matrix] != 0 || !is_right(matrix, j)) {
      *wrong = matrix;
    }
  }

 private:
  static constexpr double kEps = sizeof(T) == 4 ? 0x1p-23 : 0x1p-52;

  static BD_HOST_DEVICE uint32_t hash(uint32_t matrix, uint32_t i) {
    const uint32_t mixed = matrix * 0x9E3779B1U + i * 0x85EBCA6BU;
    return (mixed ^ (mixed >> 15U)) * 0x2C1B3C6DU >> 16U;
  }

  [[nodiscard]] BD_HOST_DEVICE double d(int matrix, int i) const {
    if (routine != Routine::syevd) return 1U << hash(matrix, i) % 8;
    return (hash(matrix, i) % 2 == 0 ? 1.0 : -1.0) * (1U << hash(matrix, n) % 8);
  }

  [[nodiscard]] BD_HOST_DEVICE T* column(int matrix, int j) const {
    return a + matrix * stride_a + int64_t{j} * lda;
  }
  [[nodiscard]] BD_HOST_DEVICE int first_row(int j) const { return upper ? 0 : j; }
  [[nodiscard]] BD_HOST_DEVICE int end_row(int j) const { return upper ? j + 1 : n; }
  [[nodiscard]] BD_HOST_DEVICE double factor(int matrix, int i, int j) const {
    return d(matrix, i > j ? i : j);
  }

  BD_HOST_DEVICE void fill(int matrix, int j) const {
    const bool solve = routine == Routine::potrs;
    for (int i = first_row(j); i < end_row(j); ++i) {
      column(matrix, j)[i] =
          solve ? factor(matrix, i, j) : d(matrix, i) * d(matrix, j) * ((i < j ? i : j) + 1);
    }
    // The solution is inverse(D) times ones.
    if (solve) b[matrix * stride_b + j] = d(matrix, j) * (j + 1) * (n - 0.5 * j);
    if (j == 0) info[matrix] = -1;
  }

  [[nodiscard]] BD_HOST_DEVICE bool is_right(int matrix, int j) const {
    if (routine == Routine::syevd) return is_eigenpair(matrix, j);
    if (routine == Routine::potrs) return fabs(b[matrix * stride_b + j] * d(matrix, j) - 1) < 0.25;
    bool right = true;
    for (int i = first_row(j); i < end_row(j); ++i) {
      right &= fabs(column(matrix, j)[i] - factor(matrix, i, j)) <= 15 * n * kEps * factor(matrix, i, j);
    }
    return right;
  }

  [[nodiscard]] BD_HOST_DEVICE bool is_eigenpair(int matrix, int j) const {
    const double sine = sin((2 * (n - j) - 1) * M_PI / (4 * n + 2));
    const double unit = 1 / (d(matrix, 0) * d(matrix, 0));
    const double value = b[matrix * stride_b + j] * unit;
    const auto entry = [&](int i) { return column(matrix, j)[i] * copysign(1.0, d(matrix, i)); };
    // M is a triangle of ones times its transpose, so a product with it is two running sums.
    double tail = 0;
    double square = 0;
    for (int i = 0; i < n; ++i) {
      tail += entry(i);
      square += entry(i) * entry(i);
    }
    double product = 0;
    double residual = 0;
    for (int i = 0; i < n; ++i) {
      product += tail;
      tail -= entry(i);
      residual += fabs(product - value * entry(i));
    }
    const double limit = 50 * n * kEps;
    const double norm = 0.5 * n * (n + 1);
    return fabs(value - 0.25 / (sine * sine)) < limit * norm && residual < limit * norm &&
           fabs(square - 1) < limit;
  }
};

/// Enqueues every task on the default stream.
template <class T>
void run_on_gpu(const ClosedForm<T>& form, Phase phase);

}  // namespace bd::test
