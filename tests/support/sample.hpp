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
  /// over fourfold between its own two triangles and is no yardstick; the limits of LAPACK's suite still
  /// hold.
  bool coherent = false;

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

/// Rounds `a` times `scale` to T.
template <class T>
std::shared_ptr<Sample<T>> sample(const std::string& name, const Dense& a, int failing_pivot = 0,
                                  double scale = 1) {
  auto made = std::make_shared<Sample<T>>();
  made->name = name;
  made->a = converted<T>(a, scale);
  made->failing_pivot = failing_pivot;
  made->finite =
      std::all_of(made->a.entries.begin(), made->a.entries.end(), [](T x) { return std::isfinite(x); });
  return made;
}

/// A definite matrix with `value` at (i, j) and (j, i), where i >= j. It must make pivot i fail.
template <class T>
std::shared_ptr<Sample<T>> spoiled(const Sample<T>& good, int i, int j, double value) {
  Dense a = converted<double>(good.a);
  a(i, j) = a(j, i) = value;
  return sample<T>(good.name + " with " + std::to_string(value) + " at (" + std::to_string(i) + ", " +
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
