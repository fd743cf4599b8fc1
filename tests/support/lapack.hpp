// The BLAS and LAPACK routines that make inputs, residuals and reference results.
#pragma once

#include "support/matrix.hpp"

namespace bd::test {

enum class Op { plain, transpose };

/// c += op(a) b.
void add_product(Matrix<double>& c, Op op, const Matrix<double>& a, const Matrix<double>& b);

/// g g'.
Matrix<double> gram(const Matrix<double>& g);

/// LAPACK in the precision of T, on lower triangles.
template <class T>
struct Lapack {
  /// The factor, with zeros above it; all NaN if there is none.
  static Matrix<T> factor(Matrix<T> a);
  static Matrix<T> solve(const Matrix<T>& factor, Matrix<T> b);
  /// Returns the eigenvalues as a column. With `vectors`, they overwrite `a`.
  static Matrix<T> diagonalise(Matrix<T>& a, bool vectors);
};

}  // namespace bd::test
