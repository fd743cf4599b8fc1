// The eigenpairs of a matrix of order 2, in closed form as LAPACK's laev2, computed in double precision.
#pragma once

#include <cmath>

#include "core/scalar.hpp"
#include "numerics/reciprocal.hpp"

namespace bd {

/// Of [first off; off' last], which in double precision must be scaled or diagonal. The eigenvectors are
/// (cosine, -sine') and (sine, cosine).
template <class T>
struct OrderTwo {
  Real<T> values[2];
  Real<T> cosine;
  T sine;

  BD_HOST_DEVICE OrderTwo(double first, T off, double last) {
    using R = Real<T>;
    const double re = real_part(off), im = imaginary_part(off);
    const double square = kIsComplex<T> ? re * re + im * im : re * re, half = (last - first) / 2;
    // square_root() takes no subnormal number.
    const double root = square_root((half * half + square) * 0x1p100) * 0x1p-50;
    const double sum = half + std::copysign(root, half);
    const double shift = square > 0 ? normal_quotient(square, sum) : 0;
    const double inverse = square > 0 ? reciprocal(sum) : 0;
    values[0] = static_cast<R>(first - shift);
    values[1] = static_cast<R>(last + shift);
    // From the tangent as it was rounded, so that the vectors are orthogonal even if the square is subnormal.
    const double tangent_re = re * inverse, tangent_im = im * inverse;
    const double secant_square = 1 + tangent_re * tangent_re + (kIsComplex<T> ? tangent_im * tangent_im : 0);
    const double wide_cosine = inverse_root(secant_square);
    cosine = static_cast<R>(wide_cosine);
    sine = static_cast<R>(tangent_re * wide_cosine);
    if constexpr (kIsComplex<T>) sine.im = static_cast<R>(tangent_im * wide_cosine);
  }
};

}  // namespace bd
