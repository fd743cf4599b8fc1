// Reciprocals and roots without the branches of IEEE division. Arguments and results must be normal numbers.
#pragma once

#include <cmath>

#include "core/scalar.hpp"

namespace bd {

/// Within one unit in the last place.
BD_HOST_DEVICE float rough_reciprocal(float x) {
#ifdef __CUDA_ARCH__
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return 1 / x;
#endif
}

BD_HOST_DEVICE double rough_reciprocal(double x) {
#ifdef __CUDA_ARCH__
  double seed;  // About 20 bits, which one cubic step completes.
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(seed) : "d"(x));
  const double error = fma(-x, seed, 1.0);
  return fma(seed, fma(error, error, error), seed);
#else
  return 1 / x;
#endif
}

/// Rounded almost correctly.
template <class T>
BD_HOST_DEVICE T reciprocal(T x) {
  const T rough = rough_reciprocal(x);
  return sizeof(T) == 4 ? std::fma(rough, std::fma(-x, rough, T{1}), rough) : rough;
}

/// Rounded as a division would be, or almost, and exact if the quotient can be.
template <class T>
BD_HOST_DEVICE T normal_quotient(T dividend, T divisor) {
  const T inverse = reciprocal(divisor), rough = dividend * inverse;
  return std::fma(std::fma(-rough, divisor, dividend), inverse, rough);
}

/// Within two units in the last place.
BD_HOST_DEVICE float rough_inverse_root(float x) {
#ifdef __CUDA_ARCH__
  asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return 1 / std::sqrt(x);
#endif
}

BD_HOST_DEVICE double rough_inverse_root(double x) {
#ifdef __CUDA_ARCH__
  double seed;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(seed) : "d"(x));
  const double error = fma(-x * seed, seed, 1.0);
  return fma(seed * error, fma(0.375, error, 0.5), seed);
#else
  return 1 / std::sqrt(x);
#endif
}

template <class T>
BD_HOST_DEVICE T inverse_root(T x) {
  const T rough = rough_inverse_root(x);
  return sizeof(T) == 4 ? std::fma(rough * T{0.5}, std::fma(-x * rough, rough, T{1}), rough) : rough;
}

template <class T>
BD_HOST_DEVICE T square_root(T x) {
  const T inverse = rough_inverse_root(x);
  const T root = x * inverse;
  return std::fma(std::fma(-root, root, x), inverse * T{0.5}, root);
}

}  // namespace bd
