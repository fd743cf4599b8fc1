// The scalar types: a run-time tag for problems and plans, and the traits that kernels are written over.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define BD_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define BD_HOST_DEVICE inline
#endif

#ifdef __CUDA_ARCH__
#define BD_PRAGMA(text) _Pragma(#text)
#define BD_UNROLL _Pragma("unroll")
#define BD_UNROLL_BY(count) BD_PRAGMA(unroll count)
#else
#define BD_UNROLL
#define BD_UNROLL_BY(count)
#endif

namespace bd {

enum class Scalar { real32, real64 };

/// Calls `body` with a zero of the C++ type that `type` names.
template <class Body>
constexpr decltype(auto) with_scalar(Scalar type, Body&& body) {
  if (type == Scalar::real32) return body(float{});
  return body(double{});
}

constexpr size_t size_of(Scalar type) {
  return with_scalar(type, [](auto zero) { return sizeof(zero); });
}

template <class T>
struct ScalarTraits {
  using Real = T;
};

/// The type of a scalar's modulus, and so of pivots and eigenvalues.
template <class T>
using Real = typename ScalarTraits<T>::Real;

template <class T>
BD_HOST_DEVICE T conjugate(T x) {
  return x;
}

template <class T>
BD_HOST_DEVICE Real<T> real_part(T x) {
  return x;
}

/// Written so that it holds up to the largest value of the type.
template <class Integer>
BD_HOST_DEVICE constexpr Integer ceil_div(Integer count, Integer unit) {
  return count / unit + (count % unit != 0 ? 1 : 0);
}

}  // namespace bd
