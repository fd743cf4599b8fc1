// The eigenpairs of one tiny matrix in a thread's registers.
//
// Order 2 has a closed form, and the next few real orders go straight to Jacobi's iteration. The others are
// reduced to a real tridiagonal matrix, and go to the QL iteration, which takes a third of the rotations. A
// matrix that may have several components is arranged first, and a graded one goes to Jacobi's iteration at
// any order (components.hpp).
#pragma once

#include <algorithm>

#include "numerics/components.hpp"
#include "numerics/graded_jacobi.hpp"
#include "numerics/jacobi.hpp"
#include "numerics/order_two.hpp"
#include "numerics/ql.hpp"
#include "numerics/reflection.hpp"

namespace bd {

template <class T, int N, bool kVectors>
class RegisterSolver {
  using R = Real<T>;

 public:
  /// The rows that fit in registers. The iteration's own variables take twice as many in double precision.
  static constexpr int kHeldRows = std::min<int>(N, (sizeof(R) == 4 ? 800 : 680) / (N * sizeof(T)));

  /// The later rows are kept in their places in `spill`, an N x N matrix by columns, which on a GPU must be
  /// in shared memory.
  BD_HOST_DEVICE explicit RegisterSolver(T* spill) : spill_(spill) {}

  /// On entry the upper triangle, with a real diagonal; after solve() the eigenvectors, in no order.
  BD_HOST_DEVICE T& operator()(int row, int column) { return a(row, column); }

  /// False, with NaN for every eigenvalue, if the matrix is not finite or the iteration ran out.
  BD_HOST_DEVICE bool solve() {
    int largest = 0;
    for_each_upper(N, [&](int i, int j) { largest = larger(largest, exponent_field(a(i, j))); });
    if constexpr (N == 2) {
      return by_closed_form(largest);
    } else {
      return by_iteration(largest);
    }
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
  static constexpr bool kByJacobi = N == 1 || (N <= (kVectors ? 5 : 3) && !kIsComplex<T>);

  /// A long kernel waits for its instructions if the detour's lie among them, so there the detour is a call.
  static constexpr bool kCallsDetour = N >= (kIsComplex<T> ? 9 : 11) - (sizeof(R) == 8 ? 1 : 0);

  /// What became of a matrix that may be split or graded.
  struct Outcome {
    bool arranged, graded, converged;
  };

  static BD_HOST_DEVICE int larger(int x, int y) { return x > y ? x : y; }

  BD_HOST_DEVICE T& a(int row, int column) {
    return row < kHeldRows ? held_[column][row] : spill_[column * N + row];
  }

  template <class Visit>
  BD_HOST_DEVICE static void for_each_upper(int order, Visit visit) {
    BD_UNROLL
    for (int j = 0; j < order; ++j) {
      BD_UNROLL
      for (int i = 0; i <= j; ++i) visit(i, j);
    }
  }

  /// In double precision, since this is the order that people check by hand.
  BD_HOST_DEVICE bool by_closed_form(int largest) {
    // That has the range for any square of single precision, and a diagonal matrix passes through as it is.
    const bool finite = Scaling<R>(largest).finite();
    const Scaling<R> scaling(sizeof(R) == 4 || has_zero() ? Format<R>::kBias : largest);
    const OrderTwo<T> pairs(scaling.apply(real_part(a(0, 0))), finite ? scaling.apply(a(0, 1)) : T{},
                            scaling.apply(real_part(a(1, 1))));
    BD_UNROLL
    for (int j = 0; j < N; ++j) eigenvalues_[j] = finite ? scaling.undo(pairs.values[j]) : not_a_number<R>();
    a(0, 0) = a(1, 1) = pairs.cosine;
    a(0, 1) = pairs.sine, a(1, 0) = -conjugate(pairs.sine);
    return finite;
  }

  BD_HOST_DEVICE bool by_iteration(int largest) {
    const Scaling<R> scaling(largest);
    Outcome outcome{};
    int origins[N];
    R values[N];
    if (scaling.finite() && may_be_split_or_graded(largest)) {
      if constexpr (kCallsDetour) {
        store_triangle();
        outcome = call_detour(spill_, largest, origins, values);
        fetch_triangle();
      } else {
        outcome = detour(largest, origins);
      }
    }
    if (!outcome.arranged) for_each_upper(N, [&](int i, int j) { a(i, j) = scaling.apply(a(i, j)); });
    if (kCallsDetour && outcome.graded) {
      BD_UNROLL
      for (int j = 0; j < N; ++j) eigenvalues_[j] = values[j];
      fetch_vectors();
    } else {
      outcome.converged = kByJacobi || outcome.graded ? by_jacobi() : by_reduction();
    }
    const bool solved = outcome.converged && scaling.finite();
    BD_UNROLL
    for (R& value : eigenvalues_) value = solved ? value : not_a_number<R>();
    if (outcome.arranged) {
      restore(origins);
    } else {
      BD_UNROLL
      for (R& value : eigenvalues_) value = scaling.undo(value);
    }
    return solved;
  }

  /// What few matrices need: a close look, and to be arranged if they are split or graded.
  BD_HOST_DEVICE Outcome detour(int largest, int (&origins)[N]) {
    int fields[N] = {}, labels[N];  // The fields are the largest of each row.
    bool definite = true;
    for_each_upper(N, [&](int i, int j) {
      const int field = exponent_field(a(i, j));
      fields[i] = larger(fields[i], field), fields[j] = larger(fields[j], field);
      definite &= is_definite_at(i, j, Scaling<R>(largest));
    });
    if (!has_zero() && !is_graded(fields, definite, [&](int) { return largest; })) return {};
    find_components(fields, labels);
    const bool graded = is_graded(fields, definite, [&](int i) { return ComponentLabel::field(labels[i]); });
    arrange(labels, origins);
    return {true, graded, false};
  }

  /// detour() on the triangle in `spill`. It also solves a graded matrix, whose eigenvectors it leaves
  /// there.
  BD_NOT_INLINED static Outcome call_detour(T* spill, int largest, int (&origins)[N], R (&values)[N]) {
#ifdef __CUDA_ARCH__
    __builtin_assume(__isShared(spill));
#endif
    RegisterSolver copy(spill);
    copy.fetch_triangle();
    Outcome outcome = copy.detour(largest, origins);
    if (outcome.graded) {
      outcome.converged = copy.by_jacobi();
      BD_UNROLL
      for (int j = 0; j < N; ++j) values[j] = copy.eigenvalue(j);
    } else {
      copy.store_triangle();
    }
    return outcome;
  }

  BD_HOST_DEVICE void store_triangle() {
    for_each_upper(N, [&](int i, int j) { spill_[j * N + i] = a(i, j); });
  }

  BD_HOST_DEVICE void fetch_triangle() {
    for_each_upper(N, [&](int i, int j) { a(i, j) = spill_[j * N + i]; });
  }

  BD_HOST_DEVICE void fetch_vectors() {
    BD_UNROLL
    for (int j = 0; j < N; ++j) {
      BD_UNROLL
      for (int i = 0; kVectors && i < kHeldRows; ++i) a(i, j) = spill_[j * N + i];
    }
  }

  BD_HOST_DEVICE int diagonal_field(int i) { return exponent_field(real_part(a(i, i))); }

  BD_HOST_DEVICE bool is_definite_at(int i, int j, const Scaling<R>& scaling) {
    return i == j || may_be_definite(scaling.apply(real_part(a(i, i))), scaling.apply(a(i, j)),
                                     scaling.apply(real_part(a(j, j))));
  }

  /// Without a zero in its last column, a matrix has one component.
  BD_HOST_DEVICE bool has_zero() {
    bool found = false;
    BD_UNROLL
    for (int i = 0; i != N - 1; ++i) found |= is_zero(a(i, N - 1));
    return found;
  }

  /// `component(i)` is the field of the component of row i. The tiniest orders need no other method.
  template <class Field>
  BD_HOST_DEVICE bool is_graded(const int (&fields)[N], bool definite, Field component) {
    bool graded = false;
    BD_UNROLL
    for (int i = 0; i < N; ++i) graded |= is_small_row(diagonal_field(i), fields[i], component(i), definite);
    return !kByJacobi && graded;
  }

  /// The diagonal, the first row and the last column clear nearly all matrices that are neither.
  BD_HOST_DEVICE bool may_be_split_or_graded(int largest) {
    int fields[N];
    bool definite = true;
    BD_UNROLL
    for (int i = 0; i < N; ++i) {
      const int inner = exponent_field(i == 0 ? a(0, N / 2) : i == N - 1 ? a(N / 2, i) : T{});
      fields[i] = larger(larger(diagonal_field(i), inner),
                         larger(exponent_field(a(0, i)), exponent_field(a(i, N - 1))));
      definite &= is_definite_at(i, N - 1, Scaling<R>(largest));
    }
    return has_zero() || is_graded(fields, definite, [&](int) { return largest; });
  }

  BD_HOST_DEVICE void find_components(const int (&fields)[N], int (&labels)[N]) {
    BD_UNROLL
    for (int i = 0; i < N; ++i) labels[i] = ComponentLabel::of(fields[i], i);
    for (bool changed = true; changed;) {
      changed = false;
      for_each_upper(N, [&](int i, int j) {
        if (i == j || is_zero(a(i, j))) return;
        changed |= labels[i] != labels[j];
        labels[i] = labels[j] = larger(labels[i], labels[j]);
      });
    }
  }

  /// Scales each component and makes it contiguous. Each new index gets an origin: a ComponentLabel with its
  /// component's field and its old index. Registers cannot be indexed at run time, so the entries move by way
  /// of the lower triangle of `spill_`, which is not yet in use.
  BD_HOST_DEVICE void arrange(const int (&labels)[N], int (&origins)[N]) {
    int places[N] = {};
    T diagonal[N];
    BD_UNROLL
    for (int i = 0; i < N; ++i) diagonal[i] = a(i, i);
    for_each_upper(N, [&](int i, int j) {
      if (i != j) places[i] += labels[j] < labels[i] ? 1 : 0, places[j] += labels[j] < labels[i] ? 0 : 1;
    });
    for_each_upper(N, [&](int i, int j) {
      const int field = ComponentLabel::field(labels[j]), p = places[i], q = places[j];
      const T entry = Scaling<R>(field).apply(i == j ? diagonal[i] : a(i, j));
      spill_[p < q ? p * N + q : q * N + p] = p < q ? entry : conjugate(entry);
      if (i == j) origins[q] = ComponentLabel::of(field, j);
    });
    for_each_upper(N, [&](int i, int j) { a(i, j) = spill_[i * N + j]; });
  }

  /// Undoes arrange() on the eigenvalues and on the rows of the eigenvectors.
  BD_HOST_DEVICE void restore(const int (&origins)[N]) {
    BD_UNROLL
    for (int j = 0; j < N; ++j) {
      eigenvalues_[j] = Scaling<R>(ComponentLabel::field(origins[j])).undo(eigenvalues_[j]);
      if constexpr (kVectors) {
        T column[N];
        BD_UNROLL
        for (int i = 0; i < N; ++i) column[i] = a(i, j);
        BD_UNROLL
        for (int i = 0; i < N; ++i) spill_[j * N + ComponentLabel::index(origins[i])] = column[i];
        BD_UNROLL
        for (int i = 0; i < kHeldRows; ++i) a(i, j) = spill_[j * N + i];
      }
    }
  }

  BD_HOST_DEVICE auto rotate_vectors() {
    return [this](int p, int q, const Rotation<R>& rotation) {
      // Or else the compiler may carry the later rows from one sweep to the next, in registers that it lacks.
      if (kHeldRows < N && q == N - 1) asm volatile("" ::: "memory");
      BD_UNROLL
      for (int row = 0; kVectors && row < N; ++row) rotation.apply(a(row, p), a(row, q));
    };
  }

  BD_HOST_DEVICE bool by_jacobi() {
    constexpr R kUp = kHeadroom<R>, kDown = 1 / kUp;
    bool converged = true;
    if constexpr (N <= 6 && !kIsComplex<T>) {
      TinySymmetric<R, N> matrix;
      for_each_upper(N, [&](int i, int j) {
        matrix(i, j) = kUp * a(i, j);
        a(i, j) = a(j, i) = i == j ? 1 : 0;
      });
      converged = matrix.diagonalise(kUp, rotate_vectors());
      BD_UNROLL
      for (int j = 0; j < N; ++j) eigenvalues_[j] = kDown * matrix(j, j);
    } else {
      GradedJacobi<T, N, kVectors> matrix(spill_);
      for_each_upper(N, [&](int i, int j) { matrix(i, j) = kUp * a(i, j); });
      converged = matrix.diagonalise(eigenvalues_);
      BD_UNROLL
      for (R& value : eigenvalues_) value *= kDown;
      fetch_vectors();
    }
    return converged;
  }

  BD_HOST_DEVICE bool by_reduction() {
    reduce<N - 2>();
    if (kVectors) form_basis();
    const bool converged = tridiagonal_.diagonalise(rotate_vectors());
    BD_UNROLL
    for (int j = 0; j < N; ++j) eigenvalues_[j] = tridiagonal_.diagonal[j];
    return converged;
  }

  /// The steps from head kHead down. Each leaves its reflector where its x was, in column kHead + 1.
  template <int kHead>
  BD_HOST_DEVICE void reduce() {
    tridiagonal_.diagonal[kHead + 1] = real_part(a(kHead + 1, kHead + 1));
    if constexpr (kHead >= 0) {
      if constexpr (kHead > 0 || kIsComplex<T>) {
        reflect<kHead>();
      } else {
        tridiagonal_.off_diagonal[0] = a(0, 1);
        taus_[0] = 0;
      }
      reduce<kHead - 1>();
    }
  }

  template <int kHead>
  BD_HOST_DEVICE void reflect() {
    const auto x = [&](int i) -> T& { return a(i, kHead + 1); };
    T y[kHead + 1] = {}, w[kHead + 1];
    for_each_upper(kHead + 1, [&](int i, int j) {
      if (j < kHead) y[i] = plus_product(y[i], i == j ? T{real_part(a(i, j))} : a(i, j), x(j));
      if (i < j) y[j] = plus_product(y[j], conjugate(a(i, j)), x(i));
    });
    StepSums<T> sums{x(kHead), 0, 0, y[kHead], real_part(a(kHead, kHead))};
    BD_UNROLL
    for (int i = 0; i != kHead; ++i) {
      sums.xx += squared_modulus(x(i));
      sums.xy += real_part(conjugate(x(i)) * y[i]);
    }
    const Reflection<T> reflection(sums);
    BD_UNROLL
    for (int i = 0; i != kHead; ++i) {
      const StepEntry<T> entry = reflection.entry(i, kHead, x(i), y[i], a(i, kHead));
      x(i) = entry.v, w[i] = entry.w, a(i, kHead) = entry.x;
    }
    for_each_upper(kHead, [&](int i, int j) {
      a(i, j) = plus_product(plus_product(a(i, j), -x(i), conjugate(w[j])), -w[i], conjugate(x(j)));
    });
    a(kHead, kHead) = reflection.diagonal();
    tridiagonal_.off_diagonal[kHead] = reflection.off_diagonal();
    taus_[kHead] = reflection.tau();
  }

  /// Replaces the reflectors by their product, which grows by a row and a column with each.
  BD_HOST_DEVICE void form_basis() {
    BD_UNROLL
    for (int head = 0; head < N - 1; ++head) {
      const auto v = [&](int i) { return a(i, head + 1); };
      BD_UNROLL
      for (int j = 0; j < head; ++j) {
        T dot{};
        BD_UNROLL
        for (int i = 0; i < head; ++i) dot = plus_product(dot, conjugate(v(i)), a(i, j));
        a(head, j) = -taus_[head] * dot;
        BD_UNROLL
        for (int i = 0; i < head; ++i) a(i, j) = plus_product(a(i, j), v(i), a(head, j));
        a(j, head) = -taus_[head] * v(j);
      }
      a(head, head) = R{1} - taus_[head];
    }
    BD_UNROLL
    for (int i = 0; i < N; ++i) a(i, N - 1) = a(N - 1, i) = i == N - 1 ? R{1} : R{0};
  }

  T* spill_;
  T held_[N][kHeldRows]{};
  T taus_[N]{};
  R eigenvalues_[N]{};
  TinyTridiagonal<R, N> tridiagonal_{};
};

}  // namespace bd
