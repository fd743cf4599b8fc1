// A complex number for host and device code.
#pragma once

#include "core/host_device.hpp"

namespace bd {

/// Laid out as the ABI's pairs, and like them aligned only as R is. Like R, it is left uninitialised by
/// default, so it can live in shared memory. There is no division by a complex number, since every pivot is
/// real.
template <class R>
struct Complex {
  R re;
  R im;

  Complex() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): generic code assigns reals to scalars
  BD_HOST_DEVICE constexpr Complex(R real, R imaginary = 0) : re(real), im(imaginary) {}
  template <class Other>
  BD_HOST_DEVICE constexpr explicit Complex(Complex<Other> z)
      : re(static_cast<R>(z.re)), im(static_cast<R>(z.im)) {}

  friend BD_HOST_DEVICE Complex operator-(Complex a) { return {-a.re, -a.im}; }
  friend BD_HOST_DEVICE Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
  friend BD_HOST_DEVICE Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
  friend BD_HOST_DEVICE Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  friend BD_HOST_DEVICE Complex operator*(Complex a, R b) { return {a.re * b, a.im * b}; }
  friend BD_HOST_DEVICE Complex operator*(R a, Complex b) { return b * a; }
  friend BD_HOST_DEVICE Complex operator/(Complex a, R b) { return {a.re / b, a.im / b}; }
  friend BD_HOST_DEVICE bool operator==(Complex a, Complex b) { return a.re == b.re && a.im == b.im; }
  friend BD_HOST_DEVICE bool operator!=(Complex a, Complex b) { return !(a == b); }

  BD_HOST_DEVICE Complex& operator+=(Complex b) { return *this = *this + b; }
  BD_HOST_DEVICE Complex& operator-=(Complex b) { return *this = *this - b; }
  BD_HOST_DEVICE Complex& operator*=(Complex b) { return *this = *this * b; }
  BD_HOST_DEVICE Complex& operator*=(R b) { return *this = *this * b; }
  BD_HOST_DEVICE Complex& operator/=(R b) { return *this = *this / b; }
};

}  // namespace bd
