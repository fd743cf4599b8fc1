// The reflectors of bulge chasing: B = Q T Q' with T real tridiagonal.
//
// Sweep s, from 0 to n - 2, folds column n - 1 - s into its entry beside the diagonal, and then chases the
// bulge up the band. Its reflector k has its *head* in row n - 2 - s - 32 k, and also changes the 31 rows
// above. Q is the product of all in that order, the first leftmost.
//
// A reflector is I - gamma w w'. The vector w is the folded one, with the norm added at the head, and is not
// scaled. It determines gamma, and is zero if nothing was folded.
//
// The 32 sweeps whose first head lies in the same 32 rows are a *group*. Those of a group's reflectors whose
// heads lie in rows 32 c to 32 c + 31 are its *rhombus* c, which changes these rows and the 32 above.
#pragma once

#include "eigen/band.hpp"
#include "eigen/store.hpp"
#include "numerics/reciprocal.hpp"

namespace bd::cuda {

/// Also the number of reflectors in the first sweep.
BD_HOST_DEVICE int groups_of(int n) { return ceil_div(n - 1, kBandwidth); }

/// Group g has the rhombi 0 to g, and they lie in that order.
BD_HOST_DEVICE int64_t rhombi_before(int group) { return int64_t{group} * (group + 1) / 2; }

/// The gamma of a w that is not zero, from its head and the sum of its squares. The reflector is unitary if
/// the real part of 1 / gamma is half that sum, so that part takes few roundings.
template <class T>
BD_HOST_DEVICE T gamma_of(T head, Real<T> squares) {
  const Real<T> half = Real<T>{0.5} * squares;
  if constexpr (kIsComplex<T>) {
    const Real<T> slope = head.im * reciprocal(head.re),
                  real = reciprocal(std::fma(half * slope, slope, half));
    return {real, real * slope};
  } else {
    return reciprocal(half);
  }
}

/// For one chunk of the batch.
template <class T>
struct ChaseReflectors {
  static constexpr int kRhombusElements = kBandwidth * kBandwidth;

  Store<T> rhombi;
  int n;

  ChaseReflectors(Arena& arena, int n, int chunk)
      : rhombi(Store<T>::take(arena, checked_product(rhombi_before(groups_of(n)), kRhombusElements), chunk)),
        n(n) {}

  /// Reflector k of a sweep lies at `vectors_of(matrix, k) + offset_of(sweep)`. Its entry i is that of the
  /// row i above the head, and zero above row 0.
  [[nodiscard]] BD_HOST_DEVICE T* vectors_of(int64_t matrix, int k) const {
    return rhombi[matrix] - int64_t{k} * kRhombusElements;
  }

  [[nodiscard]] BD_HOST_DEVICE size_t offset_of(int sweep) const {
    const unsigned first_head = n - 2 - sweep, group = first_head / kBandwidth;
    return size_t{group * (group + 3) * (kBandwidth / 2) + first_head % kBandwidth} * kBandwidth;
  }
};

}  // namespace bd::cuda
