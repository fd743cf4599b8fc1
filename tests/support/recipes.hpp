// Catalogues of test matrices. A recipe makes its matrix only when asked, so that a test can draw a few.
#pragma once

#include "support/sample.hpp"

namespace bd::test {

struct Recipe {
  std::string name;
  std::function<Dense(Random&)> make;
  double scale = 1;
  int failing_pivot = 0;
  bool graded = false;
  bool coherent = false;
};

using Recipes = std::vector<Recipe>;

/// What a catalogue needs to know of the type that its matrices will be rounded to.
struct Precision {
  double eps;
  double least;  ///< The smallest normal number.
  double most;
};

template <class T>
constexpr Precision kPrecision{kEps<T>, std::numeric_limits<Real<T>>::min(),
                               std::numeric_limits<Real<T>>::max()};

using Catalogue = Recipes (*)(int n, const Precision&);

/// The 9 types of LAPACK's Cholesky tests; three of them are singular.
Recipes lapack_definite_types(int n, const Precision& precision);

/// Definite matrices that are ill-conditioned, badly scaled or sparse.
Recipes hard_definite_matrices(int n, const Precision& precision);

/// The 18 types of LAPACK's symmetric eigenproblem tests.
Recipes lapack_symmetric_types(int n, const Precision& precision);

/// The spectra of the benchmark's grids, on which fast mode has its limits.
Recipes benchmark_spectra(int n, const Precision& precision);

/// Low ranks, repeated and clustered eigenvalues, and structures that make a reflector or a merge degenerate.
Recipes hard_spectra(int n, const Precision& precision);

template <class T>
std::shared_ptr<Sample<T>> cook(const Recipe& recipe, Random& random) {
  auto made = sample<T>(recipe.name, recipe.make(random), recipe.failing_pivot, recipe.scale);
  made->graded = recipe.graded;
  made->coherent = recipe.coherent;
  return made;
}

template <class T>
Samples<T> cook_all(Catalogue catalogue, int n) {
  Random random(n);
  Samples<T> samples;
  for (const Recipe& recipe : catalogue(n, kPrecision<T>)) samples.push_back(cook<T>(recipe, random));
  return samples;
}

}  // namespace bd::test
