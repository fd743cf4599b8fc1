// A test matrix, with what is known about its results.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <unordered_set>

#include "core/scalar.hpp"
#include "support/generators.hpp"

namespace bd::test {

template <class T>
struct Sample {
  std::string name;
  Matrix<T> a;
  int failing_pivot = 0;   ///< potrf's info.
  bool finite = true;      ///< Decides syevd's info.
  bool graded = false;     ///< Its factor must also be accurate relative to sqrt(a_ii a_jj).
  bool overflows = false;  ///< Some eigenvalue is too large for T.
  /// Its entries are equal, so rounding errors add up or cancel all together. LAPACK's ratio then differs
  /// over fourfold between its own two triangles, so the worse of them is the yardstick.
  bool coherent = false;
  std::shared_ptr<Sample> partner;  ///< B of a generalized problem.

  // The rest fills up as results are checked, so that no reference work is done twice.
  std::unordered_set<uint64_t> accepted;  ///< Digests of results that have passed.
  std::map<std::string, double> lapack_ratios;
  Matrix<double> eigenvalues;  ///< From a result whose vectors have passed, or else from LAPACK.
  Matrix<T> factor;            ///< LAPACK's, as the input of potrs.
  Matrix<T> right_hand_sides;
};

/// A batch. The same sample may stand in it many times.
template <class T>
using Samples = std::vector<std::shared_ptr<Sample<T>>>;

template <class T>
std::shared_ptr<Sample<T>> sample_of(const std::string& name, Matrix<T> a, int failing_pivot = 0) {
  auto made = std::make_shared<Sample<T>>();
  made->name = name;
  made->finite = std::all_of(a.entries.begin(), a.entries.end(), is_finite<T>);
  made->a = std::move(a);
  made->failing_pivot = failing_pivot;
  return made;
}

/// Rounds `a` times `scale` to T. For a complex T it is D A D' with a random unitary diagonal D, which keeps
/// the pivots and the eigenvalues; if `exact`, D holds quarter turns and adds no rounding.
template <class T>
Matrix<T> with_phases(const Dense& a, uint64_t seed, bool exact, double scale = 1) {
  if constexpr (kIsComplex<T>) {
    Random random(seed);
    const auto d = tabulate<Complex<double>>(a.rows, 1, [&](int, int) {
      const double angle = exact ? random.below(4) * M_PI / 2 : random.uniform(0, 2 * M_PI);
      const Complex<double> phase(std::cos(angle), std::sin(angle));
      return exact ? Complex<double>(std::round(phase.re), std::round(phase.im)) : phase;
    });
    Matrix<T> turned = tabulate<T>(a.rows, a.rows, [&](int i, int j) {
      return i == j ? Complex<double>(a(i, i) * scale) : d(i, 0) * conjugate(d(j, 0)) * (a(i, j) * scale);
    });
    mirror_lower(turned);
    return turned;
  } else {
    return converted<T>(a, scale);
  }
}

template <class T>
std::shared_ptr<Sample<T>> sample(const std::string& name, const Dense& a, int failing_pivot = 0,
                                  double scale = 1) {
  return sample_of(name, with_phases<T>(a, 0, failing_pivot != 0, scale), failing_pivot);
}

/// A definite matrix with `value` at (i, j) and (j, i), where i >= j. It must make pivot i fail.
template <class T>
std::shared_ptr<Sample<T>> spoiled(const Sample<T>& good, int i, int j, double value) {
  Matrix<T> a = good.a;
  a(i, j) = static_cast<T>(value);
  if constexpr (kIsComplex<T>) {
    if ((i + j) % 2 == 1) a(i, j) = T(0, static_cast<Real<T>>(value));
  }
  a(j, i) = conjugate(a(i, j));
  return sample_of(good.name + " with " + std::to_string(value) + " at (" + std::to_string(i) + ", " +
                       std::to_string(j) + ")",
                   a, i + 1);
}

/// Each of `distinct` in turn, and then random ones of them, in no period that a wrong index could share.
template <class T>
Samples<T> repeated(const Samples<T>& distinct, int batch) {
  Random random(batch);
  const int count = static_cast<int>(distinct.size());
  Samples<T> samples(batch);
  for (int i = 0; i < batch; ++i) samples[i] = distinct[i < count ? i : random.below(count)];
  return samples;
}

}  // namespace bd::test
