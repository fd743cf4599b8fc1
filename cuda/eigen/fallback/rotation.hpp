// The rotation that diagonalises a 2 x 2 leaf.
#pragma once

#include "device/reciprocal.hpp"
#include "eigen/scaling.hpp"

namespace bd::cuda::fallback {

/// An off-diagonal entry of a scaled matrix that is taken for zero.
template <class T>
constexpr T kNegligibleEntry = Format<T>::kEpsilon / 8;

/// The rotation by at most 45 degrees that diagonalises [first off; off second].
template <class T>
class Rotation {
 public:
  BD_HOST_DEVICE Rotation(T first, T second, T off) {
    const T difference = second - first;
    const T twice = 2 * off;
    const T radius = square_root(difference * difference + twice * twice);
    const T ratio = twice * reciprocal(difference + std::copysign(radius, difference));
    const T tangent = std::abs(off) > kNegligibleEntry<T> ? ratio : T{0};
    const T cosine = inverse_root(1 + tangent * tangent);
    shift_ = tangent * off;
    sine_ = tangent * cosine;
    half_tangent_ = sine_ * rough_reciprocal(1 + cosine);
  }

  /// The eigenvalues are first - shift() and second + shift().
  [[nodiscard]] BD_HOST_DEVICE T shift() const { return shift_; }

  /// Rutishauser's form: a correction to each entry, so that small angles do not wear down orthogonality.
  BD_HOST_DEVICE void apply(T& first, T& second) const {
    const T old_first = first;
    first -= sine_ * (second + half_tangent_ * first);
    second += sine_ * (old_first - half_tangent_ * second);
  }

 private:
  T shift_, sine_, half_tangent_;
};

}  // namespace bd::cuda::fallback
