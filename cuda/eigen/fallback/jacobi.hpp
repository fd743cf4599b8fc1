// Cyclic Jacobi on one tiny matrix, every index known at compile time so that it lives in registers.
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

template <class T, int N, bool kVectors>
class Jacobi {
 public:
  /// The matrix, whose entries must be scaled (see Scaling). After solve() its diagonal holds the
  /// eigenvalues.
  BD_HOST_DEVICE T& entry(int i, int j) { return i < j ? a_[j][i] : a_[i][j]; }

  [[nodiscard]] BD_HOST_DEVICE T vector_entry(int row, int column) const { return q_[row][column]; }

  /// False if the sweeps ran out.
  BD_HOST_DEVICE bool solve() {
    BD_UNROLL
    for (int i = 0; i < N * N; ++i) q_[i / N][i % N] = i / N == i % N ? 1 : 0;
    for (int sweeps = 0; sweeps < kMostSweeps; ++sweeps) {
      if (is_diagonal()) return true;
      sweep();
    }
    return false;
  }

  /// The place of an eigenvalue in ascending order.
  [[nodiscard]] BD_HOST_DEVICE int rank(int j) const {
    int below = 0;
    BD_UNROLL
    for (int i = 0; i < N; ++i) below += (i < j ? a_[i][i] <= a_[j][j] : a_[i][i] < a_[j][j]) ? 1 : 0;
    return below;
  }

 private:
  static constexpr int kMostSweeps = 40;

  [[nodiscard]] BD_HOST_DEVICE bool is_diagonal() const {
    bool diagonal = true;
    BD_UNROLL
    for (int i = 0; i < N * N; ++i) {
      if (i / N > i % N) diagonal &= std::abs(a_[i / N][i % N]) <= kNegligibleEntry<T>;
    }
    return diagonal;
  }

  /// A round-robin tournament: the rotations of a round are independent, so their roots overlap in time.
  BD_HOST_DEVICE void sweep() {
    constexpr int kRounds = N - 1 + N % 2;
    BD_UNROLL
    for (int round = 0; round < kRounds; ++round) {
      if (N % 2 == 0) rotate(round, N - 1);
      BD_UNROLL
      for (int k = 1; k <= kRounds / 2; ++k) rotate((round + k) % kRounds, (round + kRounds - k) % kRounds);
    }
  }

  BD_HOST_DEVICE void rotate(int p, int q) {
    const Rotation<T> rotation(entry(p, p), entry(q, q), entry(p, q));
    entry(p, p) -= rotation.shift();
    entry(q, q) += rotation.shift();
    entry(p, q) = 0;
    BD_UNROLL
    for (int i = 0; i < N; ++i) {
      if (i != p && i != q) rotation.apply(entry(i, p), entry(i, q));
      if (kVectors) rotation.apply(q_[i][p], q_[i][q]);
    }
  }

  T a_[N][N]{};
  T q_[N][N]{};
};

}  // namespace bd::cuda::fallback
