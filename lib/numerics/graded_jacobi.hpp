// Jacobi's iteration for a graded matrix (components.hpp), real or complex.
//
// It stops only when every entry is negligible beside its own two diagonal entries. If the matrix is D C D
// with C definite, each eigenvalue's relative error then depends on the condition of C alone. No reduction to
// tridiagonal form can promise that, in whatever order it takes the rows.
//
// It goes in the odd-even order. A round rotates neighbours, (0, 1), (2, 3) and so on or (1, 2), (3, 4) and
// so on, and each pair then trades places. In n rounds every index meets every other, and yet the code of two
// rounds is all there is, so it can keep entries in registers.
#pragma once

#include "numerics/components.hpp"
#include "numerics/reciprocal.hpp"

namespace bd {

constexpr int kMostGradedSweeps = 40;

/// Whether `off` is worth a rotation in [first off; off' last].
template <class T>
BD_HOST_DEVICE bool needs_rotation(Real<T> first, T off, Real<T> last) {
  constexpr Real<T> kEpsilon = Format<Real<T>>::kEpsilon;
  constexpr Real<T> kFloor =
      sizeof(Real<T>) == 4 ? Real<T>(0x1p-120) : Real<T>(0x1p-1000);  // Just above underflow.
  return squared_modulus(off) > std::abs(first * last) * (kEpsilon * kEpsilon / 4) + kFloor;
}

/// A rotation of two neighbours, which then trade places. All zero, it only trades them.
template <class T>
struct JacobiRotation {
  T sine, half_tangent;

  /// Finds the rotation for [first off; off' last], and applies it to those three.
  static BD_HOST_DEVICE JacobiRotation pivot(T& first, T& off, T& last) {
    using R = Real<T>;
    const R upper = real_part(first), lower = real_part(last);
    JacobiRotation rotation{};
    R shift = 0;
    if (needs_rotation(upper, off, lower)) {
      const R half = (lower - upper) / 2, square = squared_modulus(off);
      const R sum = half + std::copysign(square_root(half * half + square), half), inverse = reciprocal(sum);
      const T tangent = inverse * off;
      const R cosine = inverse_root(1 + squared_modulus(tangent));
      rotation.sine = cosine * tangent;
      rotation.half_tangent = rough_reciprocal(1 + cosine) * rotation.sine;
      shift = normal_quotient(square, sum);
      off = T{};
    }
    first = lower + shift, last = upper - shift, off = conjugate(off);
    return rotation;
  }

  /// For two entries of a column.
  [[nodiscard]] BD_HOST_DEVICE JacobiRotation conjugated() const {
    return {conjugate(sine), conjugate(half_tangent)};
  }

  /// For two entries of a row. As three shears, so that many small rotations keep the vectors' lengths.
  BD_HOST_DEVICE void apply(T& first, T& second) const {
    const T between = plus_product(first, -conjugate(half_tangent), second);
    first = plus_product(second, sine, between);
    second = plus_product(between, -conjugate(half_tangent), first);
  }
};

/// The iteration in one thread. The matrix is in registers. If `kVectors`, the eigenvectors are in an N x N
/// matrix in memory, whose columns do not trade places.
template <class T, int N, bool kVectors>
class GradedJacobi {
 public:
  BD_HOST_DEVICE explicit GradedJacobi(T* vectors) : vectors_(vectors) {}

  /// The upper triangle.
  BD_HOST_DEVICE T& operator()(int i, int j) { return a_[j * (j + 1) / 2 + i]; }

  /// False if the sweeps ran out.
  BD_HOST_DEVICE bool diagonalise(Real<T> (&eigenvalues)[N]) {
    BD_UNROLL
    for (int k = 0; k < N; ++k) origins_[k] = k;
    BD_UNROLL
    for (int k = 0; kVectors && k < N * N; ++k) vectors_[k] = Real<T>(k % (N + 1) == 0);
    int quiet = 0;  // Rounds since the last rotation.
    BD_UNROLL_BY(1)
    for (int rounds = 0; quiet < N && rounds < kMostGradedSweeps * N; rounds += 2) {
      quiet = run_round<0>() ? 0 : quiet + 1;
      quiet = run_round<1>() ? 0 : quiet + 1;
    }
    Real<T> by_origin[N];
    BD_UNROLL
    for (int k = 0; k < N; ++k) by_origin[origins_[k]] = real_part((*this)(k, k));
    BD_UNROLL
    for (int k = 0; k < N; ++k) eigenvalues[k] = by_origin[k];
    return quiet >= N;
  }

 private:
  /// Returns whether it has rotated any pair.
  template <int kFirst>
  BD_HOST_DEVICE bool run_round() {
    GradedJacobi& a = *this;
    JacobiRotation<T> rotations[(N + 1) / 2];
    bool rotated = false;
    BD_UNROLL
    for (int p = kFirst; p + 1 < N; p += 2) {
      const auto rotation = rotations[p / 2] =
          JacobiRotation<T>::pivot(a(p, p), a(p, p + 1), a(p + 1, p + 1));
      rotated |= !is_zero(rotation.sine);
      BD_UNROLL
      for (int i = 0; i < N; ++i) {
        if (i < p) rotation.apply(a(i, p), a(i, p + 1));
        if (i > p + 1) rotation.conjugated().apply(a(p, i), a(p + 1, i));
      }
      const int origin = origins_[p];
      origins_[p] = origins_[p + 1], origins_[p + 1] = origin;
    }
    BD_UNROLL_BY(1)
    for (int i = 0; kVectors && rotated && i < N; ++i) {
      // All loads come before the stores, so that they overlap.
      T row[N];
      BD_UNROLL
      for (int p = kFirst; p + 1 < N; p += 2) row[p] = vector(i, p + 1), row[p + 1] = vector(i, p);
      BD_UNROLL
      for (int p = kFirst; p + 1 < N; p += 2) {
        rotations[p / 2].apply(row[p], row[p + 1]);
        vector(i, p) = row[p], vector(i, p + 1) = row[p + 1];
      }
    }
    return rotated;
  }

  BD_HOST_DEVICE T& vector(int row, int place) { return vectors_[origins_[place] * N + row]; }

  T* vectors_;
  T a_[N * (N + 1) / 2]{};
  int origins_[N]{};  ///< The index that has come to each place.
};

}  // namespace bd
