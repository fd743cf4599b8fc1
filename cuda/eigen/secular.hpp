// The scalar work of a divide-and-conquer merge: the eigenpairs of D + z z'.
//
// Its eigenvalues are the roots of f(x) = 1 + sum of weight / (pole - x), with D's entries as poles and z^2
// as weights. A pole with a negligible z is deflated. Close poles are not: each is moved up by its rank, in
// units so small that no sum of them is a rounding error's worth. That makes all poles distinct, which is all
// that Gu and Eisenstat's vectors need, and leaves no sequential chain of rotations. No array need be sorted.
#pragma once

#include "device/reciprocal.hpp"
#include "eigen/scaling.hpp"

namespace bd::cuda {

/// Merges work on the scaled matrix times this, so that a rank is itself the distance that a pole moves.
template <class T>
constexpr T kSecularScale = T{8192} / Format<T>::kEpsilon;

/// Where a deflated pole is parked: beyond every eigenvalue.
template <class T>
constexpr T kParked = kSecularScale<T>* T{1 << 24};

/// Whether a pole takes part in its merge. The torn entry `beta` and `norm`, a lower bound on the matrix's
/// norm, are times kSecularScale; `edge` is the entry of the pole's vector next to the tear.
template <class T>
BD_HOST_DEVICE bool is_coupled(T value, T beta, T edge, T norm) {
  return std::abs(beta * edge) > norm * (Format<T>::kEpsilon / 2) && !std::isnan(value);
}

/// How many of `keys` come before key `mine`, equal keys in order of index.
template <class T>
BD_HOST_DEVICE int rank_among(const T* keys, int count, int mine) {
  const T key = keys[mine];
  int rank = 0;
  BD_UNROLL_BY(4)
  for (int i = 0; i < count; ++i) rank += (keys[i] < key) | ((keys[i] == key) & (i < mine));
  return rank;
}

template <class T>
struct alignas(16) Pole {
  T value, rank;
  T weight;
  T coupling;  ///< The z for which the computed roots are exact.
};

/// A pole with its distances to the roots on either side; zero where there is none.
template <class T>
struct alignas(16) Spacing {
  T value, rank;
  T above, below;
};

/// A root as its nearest pole and an offset, so that its distance to every pole is accurate.
template <class T>
struct Root {
  T value, rank;
  T offset;

  [[nodiscard]] BD_HOST_DEVICE T eigenvalue() const { return value + offset; }
};

/// Both terms have the same sign, so nothing cancels.
template <class A, class B>
BD_HOST_DEVICE auto gap(const A& to, const B& from) {
  return (to.value - from.value) + (to.rank - from.rank);
}

/// f without the term of a root's own pole: its value, its derivative and half its second derivative.
template <class T>
struct SecularRest {
  T value = 1, slope = 0, curve = 0;

  BD_HOST_DEVICE void add(T weight, T inverse_distance) {
    const T term = weight * inverse_distance;
    const T derivative = term * inverse_distance;
    value += term;
    slope += derivative;
    curve += derivative * inverse_distance;
  }

  BD_HOST_DEVICE static SecularRest at(const Root<T>& root, const Pole<T>* poles, int count) {
    SecularRest rest;
    BD_UNROLL_BY(4)
    for (int i = 0; i < count; ++i) {
      const Pole<T> pole = poles[i];
      const T distance = gap(pole, root);
      const T inverse = rough_reciprocal(distance - root.offset);
      rest.add(pole.weight, distance != 0 ? inverse : T{0});
    }
    return rest;
  }
};

/// The search for a root's distance from its nearest pole. Seen from that pole, and times the distance where
/// that gives a pure number, f is `rest - pull` and rises with the distance.
template <class T>
class RootSearch {
 public:
  /// The root lies at most `limit` from the pole, above it if `side` is 1 and below it if -1.
  BD_HOST_DEVICE RootSearch(T weight, T side, T start, T limit)
      : weight_(weight), side_(side), distance_(start), high_(limit) {}

  [[nodiscard]] BD_HOST_DEVICE T offset() const { return side_ * distance_; }

  /// Moves on, given the rest at offset(); true when the root is found. `trusted` says that the rest is
  /// accurate.
  BD_HOST_DEVICE bool advance(const SecularRest<T>& at, T total_weight, bool trusted, bool bisect) {
    // Halley's step leaves the cube of this relative error.
    constexpr T kClose = sizeof(T) == 4 ? T{0x1p-8} : T{0x1p-18};
    constexpr T kEpsilon = Format<T>::kEpsilon;
    const T pull = weight_ * reciprocal(distance_);
    const T rest = side_ * at.value;
    const T slope = std::fmax(at.slope * distance_, T{0});
    const T curve = side_ * at.curve * distance_ * distance_;
    const T f = rest - pull;
    if (trusted) {
      const T inverse = rough_reciprocal(slope + pull);
      const T newton = f * inverse;
      if (std::abs(newton) <= kClose) {
        distance_ -= distance_ * newton * rough_reciprocal(1 - newton * (curve - pull) * inverse);
        return true;
      }
      (f < 0 ? low_ : high_) = distance_;
      // Either sign shows that f is down to its rounding errors, which Cauchy and Schwarz bound.
      const bool is_noise = f * f <= kEpsilon * total_weight * kEpsilon * at.slope;
      if (is_noise || high_ - low_ <= kClose / 2 * distance_) return true;
    }
    const T next = distance_ * model_root(rest, slope, curve, pull);
    distance_ = !bisect && next > low_ && next < high_ ? next : middle();
    return false;
  }

 private:
  /// The root, as a multiple of the distance, when the rest is replaced by a constant and one pole that match
  /// it to second order. That is exact if one other pole dominates, on whichever side.
  BD_HOST_DEVICE static T model_root(T rest, T slope, T curve, T pull) {
    const T bend = std::fmin(std::fmax(curve * rough_reciprocal(slope), T{-1}), T{1});
    const T bent = slope > 0 ? bend : T{0};
    const T a = slope - bent * rest;
    const T b = rest * (1 + bent) - slope + pull * bent;
    const T c = pull * (1 + bent);
    const T discriminant = b * b + 4 * a * c;
    const T sum = std::abs(b) + discriminant * rough_inverse_root(discriminant);
    return (b > 0 ? 2 * c : sum) * rough_reciprocal(b > 0 ? sum : 2 * a);
  }

  [[nodiscard]] BD_HOST_DEVICE T middle() const {
    if (low_ == 0) return high_ * (sizeof(T) == 4 ? T{0x1p-10} : T{0x1p-20});
    return high_ * low_ * rough_inverse_root(low_) * rough_inverse_root(high_);
  }

  T weight_, side_, distance_, low_ = 0, high_;
};

/// The root between `own` and `next`, or above `own` if `next` is null. Its offset is NaN if the search ran
/// out, which the bisections rule out.
template <class T>
BD_HOST_DEVICE Root<T> secular_root(const Pole<T>* poles, int count, const Pole<T>& own, const Pole<T>* next,
                                    T total_weight) {
  constexpr int kFreeSteps = 12;
  constexpr int kMostSteps = 100;
  const T start = next != nullptr ? gap(*next, own) / 2 : total_weight;
  // The limit is a little generous, since the root may lie at the very middle.
  const T limit = start * T{1.125};
  Root<T> root{own.value, own.rank, start};
  RootSearch<T> search(own.weight, 1, start, limit);
  for (int step = 0; step < kMostSteps; ++step) {
    SecularRest<T> rest = SecularRest<T>::at(root, poles, count);
    const bool turns = step == 0 && next != nullptr && rest.value * start < own.weight;
    if (turns) {
      // The root is nearer to the next pole. Taking that pole's term out may cancel, but only spoils a guess.
      const T inverse = rough_reciprocal(start);
      rest.add(-next->weight, inverse);
      rest.add(own.weight, -inverse);
      root = {next->value, next->rank, 0};
      search = RootSearch<T>(next->weight, -1, start, limit);
    }
    const bool found = search.advance(rest, total_weight, !turns, step >= kFreeSteps && step % 2 == 0);
    root.offset = search.offset();
    if (found) return root;
  }
  return {own.value, own.rank, not_a_number<T>()};
}

/// Notes a root's distances to the poles on either side of it. `next` is null for the last root.
template <class T>
BD_HOST_DEVICE void record_spacing(const Root<T>& root, const Pole<T>& own, const Pole<T>* next,
                                   Spacing<T>& own_spacing, Spacing<T>* next_spacing) {
  own_spacing.value = own.value;
  own_spacing.rank = own.rank;
  own_spacing.above = gap(root, own) + root.offset;
  if (own.rank == 0) own_spacing.below = 0;
  if (next != nullptr) next_spacing->below = gap(*next, root) - root.offset;
}

/// The |z| of a pole for which the computed roots are exact (Loewner's formula). Each root is paired with its
/// pole on the side of `own`, so that every factor is one plus a positive number and costs a single rounding.
template <class T>
BD_HOST_DEVICE T exact_coupling(const Spacing<T>* spacings, int count, const Spacing<T>& own,
                                const Spacing<T>& lowest) {
  T product = 1;
  BD_UNROLL_BY(4)
  for (int i = 0; i < count; ++i) {
    const Spacing<T> other = spacings[i];
    const T distance = gap(other, own);
    const T excess = (distance > 0 ? other.above : other.below) * rough_reciprocal(std::abs(distance));
    product += product * (distance != 0 ? excess : T{0});
  }
  product *= own.above;
  if (own.rank != 0) product *= own.below * reciprocal(gap(own, lowest));
  return square_root(product);
}

/// A pole's entry in a root's eigenvector, before that is normalised.
template <class T>
BD_HOST_DEVICE T vector_entry(const Pole<T>& pole, const Root<T>& root) {
  return pole.coupling * rough_reciprocal(gap(pole, root) - root.offset);
}

}  // namespace bd::cuda
