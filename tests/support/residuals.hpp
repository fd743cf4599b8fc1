// LAPACK's test ratios, in 1-norms, computed in a higher precision than T. NaN in a result gives NaN.
//
// Up to kLargestFullResidual every column of a residual is formed. Above it, products with random signs rank
// all columns by size and the largest are formed, so that a check costs O(n^2) and no wrong entry goes
// unseen.
#pragma once

#include "support/matrix.hpp"

namespace bd::test {

constexpr int kLargestFullResidual = 520;

template <class T>
struct Ratios {
  /// norm(L L' - A) / (n eps norm(A)).
  static double factor(const Matrix<T>& a, const Matrix<T>& l);
  /// The worst column's norm(L L' x - b) / (eps norm(A) norm(x)), where L is the factor of A.
  static double solution(const Matrix<T>& a, const Matrix<T>& l, const Matrix<T>& x, const Matrix<T>& b);
  /// norm(A Q - Q W) / (n eps norm(A)).
  static double eigenpairs(const Matrix<T>& a, const Matrix<T>& q, const Matrix<T>& w);
  /// norm(Q' Q - I) / (n eps).
  static double orthogonality(const Matrix<T>& q);
  /// max |w - reference| / (n eps norm(A)).
  static double eigenvalues(const Matrix<T>& a, const Matrix<T>& w, const Matrix<double>& reference);
};

}  // namespace bd::test
