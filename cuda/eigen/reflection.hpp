// One step of the Householder reduction to tridiagonal form, arranged to need one pass over the matrix and
// one round of sums.
//
// The reduction runs from the last column to the first. At the step whose head is h, the active matrix A is
// rows and columns 0..h, and the column that left it last is (x, alpha), with alpha at the head. The
// reflector I - tau v v', v = (scale x, 1), folds x into alpha. Since A v = c + scale A x, where c is column
// h, the product y = A x need not wait for the norm of x. Then A becomes A - v w' - w v', and its column h
// leaves.
#pragma once

#include "device/reciprocal.hpp"
#include "eigen/scaling.hpp"

namespace bd::cuda {

/// What a step needs from the whole matrix.
template <class T>
struct StepSums {
  T alpha;
  T xx;
  T xy;
  T y_head;
  T c_head;
};

/// One index of a step's vectors; x is the next step's.
template <class T>
struct StepEntry {
  T v, w, x;
};

template <class T>
class Reflection {
 public:
  /// If x is negligible, v and w are zero.
  BD_HOST_DEVICE explicit Reflection(const StepSums<T>& sums) {
    // Far below the rounding of a scaled matrix, and far above the underflow of squares.
    constexpr T kFloor = Format<T>::kEpsilon * Format<T>::kEpsilon * Format<T>::kEpsilon;
    const bool reflects = sums.xx > kFloor;
    const T norm = std::copysign(square_root(sums.alpha * sums.alpha + sums.xx), sums.alpha);
    scale_ = reflects ? reciprocal(sums.alpha + norm) : T{0};
    // From v as it was rounded, which keeps the reflector orthogonal.
    tau_ = reflects ? 2 * reciprocal(1 + scale_ * sums.xx * scale_) : T{0};
    const T av_head = sums.c_head + scale_ * sums.y_head;
    gamma_ = T{0.5} * tau_ * (av_head + scale_ * (sums.y_head + scale_ * sums.xy));
    head_ = {reflects ? T{1} : T{0}, tau_ * (av_head - gamma_), 0};
    off_diagonal_ = reflects ? -norm : sums.alpha;
    diagonal_ = sums.c_head - 2 * head_.w;
  }

  [[nodiscard]] BD_HOST_DEVICE T tau() const { return tau_; }
  [[nodiscard]] BD_HOST_DEVICE T scale() const { return scale_; }

  /// The tridiagonal matrix's entries (h, h) and (h, h + 1).
  [[nodiscard]] BD_HOST_DEVICE T diagonal() const { return diagonal_; }
  [[nodiscard]] BD_HOST_DEVICE T off_diagonal() const { return off_diagonal_; }

  /// The entry at `index`, from the same entries of x, y and c. It is zero past the head.
  [[nodiscard]] BD_HOST_DEVICE StepEntry<T> entry(int index, int head, T x, T y, T c) const {
    if (index >= head) return index == head ? head_ : StepEntry<T>{};
    const T v = scale_ * x;
    const T w = tau_ * (c + scale_ * y - gamma_ * v);
    return {v, w, c - v * head_.w - w};
  }

 private:
  T scale_, tau_, gamma_, diagonal_, off_diagonal_;
  StepEntry<T> head_;
};

}  // namespace bd::cuda
