// A dense column-major matrix on the host.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include "core/scalar.hpp"

namespace bd::test {

template <class T>
constexpr double kEps = std::numeric_limits<Real<T>>::epsilon();

/// T in double precision.
template <class T>
using Double = std::conditional_t<kIsComplex<T>, Complex<double>, double>;

template <class T>
double modulus(T x) {
  if constexpr (kIsComplex<T>) {
    return std::hypot(double{x.re}, double{x.im});
  } else {
    return std::abs(static_cast<double>(x));
  }
}

template <class T>
bool is_finite(T x) {
  return std::isfinite(real_part(x)) && std::isfinite(imaginary_part(x));
}

template <class T>
struct Matrix {
  int rows = 0;
  int columns = 0;
  std::vector<T> entries;

  Matrix() = default;
  Matrix(int rows, int columns)
      : rows(rows), columns(columns), entries(static_cast<size_t>(rows) * columns) {}

  T& operator()(int i, int j) { return entries[i + static_cast<size_t>(j) * rows]; }
  const T& operator()(int i, int j) const { return entries[i + static_cast<size_t>(j) * rows]; }
};

template <class T, class Entry>
Matrix<T> tabulate(int rows, int columns, Entry entry) {
  Matrix<T> a(rows, columns);
  for (int j = 0; j < columns; ++j) {
    for (int i = 0; i < rows; ++i) a(i, j) = static_cast<T>(entry(i, j));
  }
  return a;
}

/// `a` times `scale`, rounded to another type.
template <class To, class From>
Matrix<To> converted(const Matrix<From>& a, double scale = 1) {
  return tabulate<To>(a.rows, a.columns,
                      [&](int i, int j) { return static_cast<Double<From>>(a(i, j)) * scale; });
}

template <class T>
Matrix<T> transposed(const Matrix<T>& a) {
  constexpr int kStrip = 16;  // Few enough columns to stay in the cache at any leading dimension.
  Matrix<T> result(a.columns, a.rows);
  for (int first = 0; first < a.columns; first += kStrip) {
    const int last = std::min(first + kStrip, a.columns);
    for (int i = 0; i < a.rows; ++i) {
      for (int j = first; j < last; ++j) result(j, i) = a(i, j);
    }
  }
  return result;
}

template <class T>
Matrix<T> adjoint(const Matrix<T>& a) {
  Matrix<T> result = transposed(a);
  for (T& entry : result.entries) entry = conjugate(entry);
  return result;
}

/// The real parts above the imaginary parts, if there are any.
template <class R = double, class T>
Matrix<R> stacked(const Matrix<T>& x) {
  const int n = x.rows;
  return tabulate<R>(kIsComplex<T> ? 2 * n : n, x.columns,
                     [&](int i, int j) { return i < n ? real_part(x(i, j)) : imaginary_part(x(i - n, j)); });
}

template <class T>
Matrix<T> unstacked(const Matrix<double>& x) {
  if constexpr (kIsComplex<T>) {
    const int n = x.rows / 2;
    return tabulate<T>(n, x.columns, [&](int i, int j) { return Complex<double>(x(i, j), x(n + i, j)); });
  } else {
    return converted<T>(x);
  }
}

/// The real matrix that acts on stacked columns as `a` does on its own: [Re -Im; Im Re]. Products and
/// adjoints carry over, so real code can check a complex result.
template <class R = double, class T>
Matrix<R> embedded(const Matrix<T>& a) {
  Matrix<R> result = stacked<R>(a);
  if constexpr (kIsComplex<T>) {
    const Matrix<R> right =
        stacked<R>(tabulate<T>(a.rows, a.columns, [&](int i, int j) { return T(-a(i, j).im, a(i, j).re); }));
    result.entries.insert(result.entries.end(), right.entries.begin(), right.entries.end());
    result.columns *= 2;
  }
  return result;
}

/// Makes the upper triangle the adjoint of the lower.
template <class T>
void mirror_lower(Matrix<T>& a) {
  const Matrix<T> mirror = adjoint(a);
  for (int j = 1; j < a.columns; ++j) std::copy_n(&mirror(0, j), j, &a(0, j));
}

/// The larger of two errors, where NaN is the largest.
inline double worse(double a, double b) { return std::isnan(a) || a > b ? a : b; }

template <class T>
double column_norm(const Matrix<T>& a, int j) {
  double sum = 0;
  for (int i = 0; i < a.rows; ++i) sum += modulus(a(i, j));
  return sum;
}

template <class T>
double one_norm(const Matrix<T>& a) {
  double norm = 0;
  for (int j = 0; j < a.columns; ++j) norm = worse(norm, column_norm(a, j));
  return norm;
}

}  // namespace bd::test
