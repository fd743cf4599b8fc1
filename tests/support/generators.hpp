// Symmetric test matrices, in double precision and with both triangles filled.
#pragma once

#include <functional>

#include "support/matrix.hpp"
#include "support/random.hpp"

namespace bd::test {

using Dense = Matrix<double>;

/// Entry i of n, or of a spectrum.
using Sequence = std::function<double(int)>;

/// From 1 down to `last`, in equal ratios or equal steps.
Sequence geometric(int n, double last);
Sequence evenly_spaced(int n, double last);
Sequence with_random_signs(Sequence magnitudes, Random& random);

/// Calls `entry` for the lower triangle.
Dense symmetric(int n, const std::function<double(int, int)>& entry);
Dense diagonal(int n, const Sequence& entries);
Dense symmetric_normal(int n, Random& random);

/// G G' / n + 0.01 I with G standard normal. Where that product would take long, a shifted symmetric normal
/// matrix of about the same condition.
Dense covariance(int n, Random& random);

/// exp(-2 d^2) of uniform points in the unit cube, plus 1e-4 I.
Dense rbf_covariance(int n, Random& random);

/// Entries min(i, j), counted from 1. Its Cholesky factor is all ones.
Dense min_matrix(int n);

/// Copies of Wilkinson's W21+ along the diagonal, joined by `glue`.
Dense glued_wilkinson(int n, double glue);

/// D A D.
Dense scaled_both_sides(Dense a, const Sequence& d);

/// Q A Q' with a dense random orthogonal Q.
Dense rotated(Dense a, Random& random);

/// Q A Q' with a random orthogonal Q of half-bandwidth `layers`.
Dense rotated_in_band(Dense a, int layers, Random& random);

inline Dense with_spectrum(int n, const Sequence& values, Random& random) {
  return rotated(diagonal(n, values), random);
}

}  // namespace bd::test
