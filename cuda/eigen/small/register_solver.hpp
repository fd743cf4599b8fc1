// The eigenpairs of one tiny matrix in a thread's registers.
//
// The tiniest real ones go straight to Jacobi's iteration. The others are reduced to a real tridiagonal
// matrix, and go to the QL iteration, which takes a third of the rotations.
#pragma once

#include "eigen/reflection.hpp"
#include "eigen/small/jacobi.hpp"
#include "eigen/small/ql.hpp"

namespace bd::cuda::small {

template <class T, int N, bool kVectors>
class RegisterSolver {
  using R = Real<T>;

 public:
  /// On entry the upper triangle, with a real diagonal; after solve() the eigenvectors, in no order.
  BD_HOST_DEVICE T& operator()(int row, int column) { return a_[column][row]; }

  /// False, with NaN for every eigenvalue, if the matrix is not finite or the iteration ran out.
  BD_HOST_DEVICE bool solve() {
    int largest = 0;
    for_each_upper(N, [&](int i, int j) {
      const int exponent = exponent_field(a_[j][i]);
      largest = exponent > largest ? exponent : largest;
    });
    const Scaling<R> scaling(largest);
    for_each_upper(N, [&](int i, int j) { a_[j][i] = scaling.apply(a_[j][i]); });
    const bool solved = diagonalise() && scaling.finite();
    BD_UNROLL
    for (R& value : eigenvalues_) value = solved ? scaling.undo(value) : not_a_number<R>();
    return solved;
  }

  [[nodiscard]] BD_HOST_DEVICE R eigenvalue(int j) const { return eigenvalues_[j]; }

  /// The place of an eigenvalue in ascending order; j if they are NaN.
  [[nodiscard]] BD_HOST_DEVICE int rank(int j) const {
    int below = 0;
    BD_UNROLL
    for (int i = 0; i < N; ++i)
      below += (i < j ? !(eigenvalue(j) < eigenvalue(i)) : eigenvalue(i) < eigenvalue(j)) ? 1 : 0;
    return below;
  }

 private:
  template <class Visit>
  BD_HOST_DEVICE static void for_each_upper(int order, Visit visit) {
    BD_UNROLL
    for (int j = 0; j < order; ++j) {
      BD_UNROLL
      for (int i = 0; i <= j; ++i) visit(i, j);
    }
  }

  BD_HOST_DEVICE bool diagonalise() {
    const auto rotate = [&](int p, int q, const Rotation<R>& rotation) {
      BD_UNROLL
      for (int row = 0; kVectors && row < N; ++row) rotation.apply(a_[p][row], a_[q][row]);
    };
    bool converged = false;
    if constexpr (N <= (kVectors ? 5 : 3) && !kIsComplex<T>) {
      TinySymmetric<R, N> matrix;
      for_each_upper(N, [&](int i, int j) {
        matrix(i, j) = a_[j][i];
        a_[j][i] = a_[i][j] = i == j ? 1 : 0;
      });
      converged = matrix.diagonalise(rotate);
      BD_UNROLL
      for (int j = 0; j < N; ++j) eigenvalues_[j] = matrix(j, j);
    } else {
      reduce<N - 2>();
      if (kVectors) form_basis();
      converged = tridiagonal_.diagonalise(rotate);
      BD_UNROLL
      for (int j = 0; j < N; ++j) eigenvalues_[j] = tridiagonal_.diagonal[j];
    }
    return converged;
  }

  /// The steps from head kHead down. Each leaves its reflector where its x was, in column kHead + 1.
  template <int kHead>
  BD_HOST_DEVICE void reduce() {
    tridiagonal_.diagonal[kHead + 1] = real_part(a_[kHead + 1][kHead + 1]);
    if constexpr (kHead >= 0) {
      if constexpr (kHead > 0 || kIsComplex<T>) {
        reflect<kHead>();
      } else {
        tridiagonal_.off_diagonal[0] = a_[1][0];
        taus_[0] = 0;
      }
      reduce<kHead - 1>();
    }
  }

  template <int kHead>
  BD_HOST_DEVICE void reflect() {
    T(&x)[N] = a_[kHead + 1];
    T y[kHead + 1] = {}, w[kHead + 1];
    for_each_upper(kHead + 1, [&](int i, int j) {
      if (j < kHead) y[i] = plus_product(y[i], i == j ? T{real_part(a_[j][i])} : a_[j][i], x[j]);
      if (i < j) y[j] = plus_product(y[j], conjugate(a_[j][i]), x[i]);
    });
    StepSums<T> sums{x[kHead], 0, 0, y[kHead], real_part(a_[kHead][kHead])};
    BD_UNROLL
    for (int i = 0; i != kHead; ++i) {
      sums.xx += squared_modulus(x[i]);
      sums.xy += real_part(conjugate(x[i]) * y[i]);
    }
    const Reflection<T> reflection(sums);
    BD_UNROLL
    for (int i = 0; i != kHead; ++i) {
      const StepEntry<T> entry = reflection.entry(i, kHead, x[i], y[i], a_[kHead][i]);
      x[i] = entry.v, w[i] = entry.w, a_[kHead][i] = entry.x;
    }
    for_each_upper(kHead, [&](int i, int j) {
      a_[j][i] = plus_product(plus_product(a_[j][i], -x[i], conjugate(w[j])), -w[i], conjugate(x[j]));
    });
    a_[kHead][kHead] = reflection.diagonal();
    tridiagonal_.off_diagonal[kHead] = reflection.off_diagonal();
    taus_[kHead] = reflection.tau();
  }

  /// Replaces the reflectors by their product, which grows by a row and a column with each.
  BD_HOST_DEVICE void form_basis() {
    BD_UNROLL
    for (int head = 0; head < N - 1; ++head) {
      const T(&v)[N] = a_[head + 1];
      BD_UNROLL
      for (int j = 0; j < head; ++j) {
        T dot{};
        BD_UNROLL
        for (int i = 0; i < head; ++i) dot = plus_product(dot, conjugate(v[i]), a_[j][i]);
        a_[j][head] = -taus_[head] * dot;
        BD_UNROLL
        for (int i = 0; i < head; ++i) a_[j][i] = plus_product(a_[j][i], v[i], a_[j][head]);
        a_[head][j] = -taus_[head] * v[j];
      }
      a_[head][head] = R{1} - taus_[head];
    }
    BD_UNROLL
    for (int i = 0; i < N; ++i) a_[N - 1][i] = a_[i][N - 1] = i == N - 1 ? R{1} : R{0};
  }

  T a_[N][N]{};
  T taus_[N]{};
  R eigenvalues_[N]{};
  TinyTridiagonal<R, N> tridiagonal_{};
};

}  // namespace bd::cuda::small
