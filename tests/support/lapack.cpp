#include "support/lapack.hpp"

#include "support/harness.hpp"

namespace {

// Fortran passes the length of each character argument after the others.
template <class T>
using Potrf = void(const char*, const int*, T*, const int*, int*, size_t);
template <class T>
using Potrs = void(const char*, const int*, const int*, const T*, const int*, T*, const int*, int*, size_t);
template <class T>
using Syevd = void(const char*, const char*, const int*, T*, const int*, T*, T*, const int*, int*, const int*,
                   int*, size_t, size_t);

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
Potrf<float> spotrf_;
Potrf<double> dpotrf_;
Potrs<float> spotrs_;
Potrs<double> dpotrs_;
Syevd<float> ssyevd_;
Syevd<double> dsyevd_;
void dgemm_(const char*, const char*, const int*, const int*, const int*, const double*, const double*,
            const int*, const double*, const int*, const double*, double*, const int*, size_t, size_t);
void dsyrk_(const char*, const char*, const int*, const int*, const double*, const double*, const int*,
            const double*, double*, const int*, size_t, size_t);
}
// NOLINTEND(readability-identifier-naming)

namespace bd::test {
namespace {

constexpr double kOne = 1;

template <class T>
struct Fortran;

template <>
struct Fortran<float> {
  static constexpr auto potrf = spotrf_;
  static constexpr auto potrs = spotrs_;
  static constexpr auto syevd = ssyevd_;
};

template <>
struct Fortran<double> {
  static constexpr auto potrf = dpotrf_;
  static constexpr auto potrs = dpotrs_;
  static constexpr auto syevd = dsyevd_;
};

}  // namespace

void add_product(Matrix<double>& c, Op op, const Matrix<double>& a, const Matrix<double>& b) {
  dgemm_(op == Op::plain ? "N" : "T", "N", &c.rows, &c.columns, &b.rows, &kOne, a.entries.data(), &a.rows,
         b.entries.data(), &b.rows, &kOne, c.entries.data(), &c.rows, 1, 1);
}

Matrix<double> gram(const Matrix<double>& g) {
  Matrix<double> c(g.rows, g.rows);
  dsyrk_("L", "N", &g.rows, &g.columns, &kOne, g.entries.data(), &g.rows, &kOne, c.entries.data(), &c.rows, 1,
         1);
  mirror_lower(c);
  return c;
}

template <class T>
Matrix<T> Lapack<T>::factor(Matrix<T> a) {
  int info = 0;
  Fortran<T>::potrf("L", &a.rows, a.entries.data(), &a.rows, &info, 1);
  for (int j = 1; j < a.columns; ++j) std::fill_n(&a(0, j), j, T{});
  if (info != 0) std::fill(a.entries.begin(), a.entries.end(), std::numeric_limits<T>::quiet_NaN());
  return a;
}

template <class T>
Matrix<T> Lapack<T>::solve(const Matrix<T>& factor, Matrix<T> b) {
  int info = 0;
  Fortran<T>::potrs("L", &b.rows, &b.columns, factor.entries.data(), &b.rows, b.entries.data(), &b.rows,
                    &info, 1);
  return b;
}

template <class T>
Matrix<T> Lapack<T>::diagonalise(Matrix<T>& a, bool vectors) {
  const int n = a.rows;
  const int work_count = 1 + 128 * n + (vectors ? 2 * n * n : 0);
  const int index_count = 3 + 5 * n;
  std::vector<T> work(work_count);
  std::vector<int> indices(index_count);
  Matrix<T> w(n, 1);
  int info = 0;
  Fortran<T>::syevd(vectors ? "V" : "N", "L", &n, a.entries.data(), &n, w.entries.data(), work.data(),
                    &work_count, indices.data(), &index_count, &info, 1, 1);
  if (info != 0) abandon_test(text("the reference syevd failed with info = ", info));
  return w;
}

template struct Lapack<float>;
template struct Lapack<double>;

}  // namespace bd::test
