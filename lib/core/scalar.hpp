// The scalar types: a run-time tag for problems and plans, and the traits that kernels are written over.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/complex.hpp"
#include "core/error.hpp"

namespace bd {

/// Named by their size in bits.
enum class Scalar { real32, real64, complex64, complex128 };

constexpr bool is_complex(Scalar type) { return type == Scalar::complex64 || type == Scalar::complex128; }

/// The type of its parts.
constexpr Scalar real_type(Scalar type) {
  return type == Scalar::real32 || type == Scalar::complex64 ? Scalar::real32 : Scalar::real64;
}

/// Calls `body` with a zero of the C++ type that `type` names, for code that takes only real types.
template <class Body>
constexpr decltype(auto) with_scalar(Scalar type, Body&& body) {
  if (is_complex(type)) throw Error(BD_STATUS_NOT_SUPPORTED, "this kernel takes no complex matrices");
  if (type == Scalar::real32) return body(float{});
  return body(double{});
}

/// The same for code that takes all four.
template <class Body>
constexpr decltype(auto) with_any_scalar(Scalar type, Body&& body) {
  if (type == Scalar::complex64) return body(Complex<float>{0});
  if (type == Scalar::complex128) return body(Complex<double>{0});
  return with_scalar(type, body);
}

constexpr size_t size_of(Scalar type) {
  return with_any_scalar(type, [](auto zero) { return sizeof(zero); });
}

template <class T>
struct ScalarTraits {
  using Real = T;
};

template <class R>
struct ScalarTraits<Complex<R>> {
  using Real = R;
};

/// The type of a scalar's modulus, and so of pivots and eigenvalues.
template <class T>
using Real = typename ScalarTraits<T>::Real;

template <class T>
constexpr bool kIsComplex = !std::is_same_v<T, Real<T>>;

/// The real numbers in a scalar.
template <class T>
constexpr int kParts = kIsComplex<T> ? 2 : 1;

template <class T>
constexpr Scalar kScalarOf = sizeof(Real<T>) == 4 ? (kIsComplex<T> ? Scalar::complex64 : Scalar::real32)
                                                  : (kIsComplex<T> ? Scalar::complex128 : Scalar::real64);

/// Picks among the S, D, C and Z entries of a C library.
template <class T, class S, class D, class C, class Z>
constexpr auto by_scalar([[maybe_unused]] S s, [[maybe_unused]] D d, [[maybe_unused]] C c,
                         [[maybe_unused]] Z z) {
  if constexpr (kScalarOf<T> == Scalar::real32) {
    return s;
  } else if constexpr (kScalarOf<T> == Scalar::real64) {
    return d;
  } else if constexpr (kScalarOf<T> == Scalar::complex64) {
    return c;
  } else {
    return z;
  }
}

template <class T>
BD_HOST_DEVICE T conjugate(T x) {
  return x;
}

template <class R>
BD_HOST_DEVICE Complex<R> conjugate(Complex<R> z) {
  return {z.re, -z.im};
}

template <class T>
BD_HOST_DEVICE Real<T> real_part(T x) {
  return x;
}

template <class R>
BD_HOST_DEVICE R real_part(Complex<R> z) {
  return z.re;
}

template <class T>
BD_HOST_DEVICE T imaginary_part(T /*x*/) {
  return 0;
}

template <class R>
BD_HOST_DEVICE R imaginary_part(Complex<R> z) {
  return z.im;
}

template <class T>
BD_HOST_DEVICE T squared_modulus(T x) {
  return x * x;
}

template <class R>
BD_HOST_DEVICE R squared_modulus(Complex<R> z) {
  return z.re * z.re + z.im * z.im;
}

/// sum + a b.
template <class T>
BD_HOST_DEVICE T plus_product(T sum, T a, T b) {
  return sum + a * b;
}

/// Grouped so that it contracts to four fused operations, where the operators would give six.
template <class R>
BD_HOST_DEVICE Complex<R> plus_product(Complex<R> sum, Complex<R> a, Complex<R> b) {
  return {sum.re + a.re * b.re - a.im * b.im, sum.im + a.re * b.im + a.im * b.re};
}

/// Written so that it holds up to the largest value of the type.
template <class Integer>
BD_HOST_DEVICE constexpr Integer ceil_div(Integer count, Integer unit) {
  return count / unit + (count % unit != 0 ? 1 : 0);
}

}  // namespace bd
