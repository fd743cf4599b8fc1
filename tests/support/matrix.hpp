// A dense column-major matrix on the host.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

namespace bd::test {

template <class T>
constexpr double kEps = std::numeric_limits<T>::epsilon();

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
  return tabulate<To>(a.rows, a.columns, [&](int i, int j) { return a(i, j) * scale; });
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

/// Copies the lower triangle to the upper.
template <class T>
void mirror_lower(Matrix<T>& a) {
  const Matrix<T> mirror = transposed(a);
  for (int j = 1; j < a.columns; ++j) std::copy_n(&mirror(0, j), j, &a(0, j));
}

/// The larger of two errors, where NaN is the largest.
inline double worse(double a, double b) { return std::isnan(a) || a > b ? a : b; }

template <class T>
double column_norm(const Matrix<T>& a, int j) {
  double sum = 0;
  for (int i = 0; i < a.rows; ++i) sum += std::abs(static_cast<double>(a(i, j)));
  return sum;
}

template <class T>
double one_norm(const Matrix<T>& a) {
  double norm = 0;
  for (int j = 0; j < a.columns; ++j) norm = worse(norm, column_norm(a, j));
  return norm;
}

}  // namespace bd::test
