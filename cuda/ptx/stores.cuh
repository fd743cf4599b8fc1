// Stores in the form that they need to have, which the compiler does not always keep.
#pragma once

#include <cstring>

#include "ptx/cp_async.cuh"

namespace bd::cuda {

/// A predicated store to shared memory, aligned to the value's size. The compiler would branch around the
/// value's arithmetic instead, which keeps that from overlapping with anything else.
template <class T>
__device__ __forceinline__ void store_if(bool wanted, T* shared, T value) {
  uint32_t words[4] = {};
  memcpy(words, &value, sizeof(T));
#define BD_STORE_IF(store)                                                                             \
  asm volatile("{.reg .pred p; setp.ne.b32 p, %0, 0; @p st.shared." store ";}" ::"r"(int{wanted}),     \
               "r"(shared_address(shared)), "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3]) \
               : "memory")
  if constexpr (sizeof(T) == 4) BD_STORE_IF("b32 [%1], %2");
  if constexpr (sizeof(T) == 8) BD_STORE_IF("v2.b32 [%1], {%2, %3}");
  if constexpr (sizeof(T) == 16) BD_STORE_IF("v4.b32 [%1], {%2, %3, %4, %5}");
#undef BD_STORE_IF
}

/// Two neighbours in global memory, by one store. Split in two, each would write half of every sector.
/// The thread may read them only after a barrier.
__device__ __forceinline__ void store_pair(float* global, const float (&pair)[2]) {
  asm volatile("st.global.v2.f32 [%0], {%1, %2};" ::"l"(__cvta_generic_to_global(global)), "f"(pair[0]),
               "f"(pair[1]));
}

__device__ __forceinline__ void store_pair(double* global, const double (&pair)[2]) {
  asm volatile("st.global.v2.f64 [%0], {%1, %2};" ::"l"(__cvta_generic_to_global(global)), "d"(pair[0]),
               "d"(pair[1]));
}

/// A predicated store of a result that the kernel will not read, which L2 may therefore drop first. It is
/// aligned to the value's size.
template <class T>
__device__ __forceinline__ void stream_if(bool wanted, T* global, const T& value) {
  uint32_t words[4] = {};
  memcpy(words, &value, sizeof(T));
#define BD_STREAM_IF(store)                                                                           \
  asm volatile("{.reg .pred p; setp.ne.b32 p, %0, 0; @p st.global.cs." store ";}" ::"r"(int{wanted}), \
               "l"(global), "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3]))
  if constexpr (sizeof(T) == 4) BD_STREAM_IF("b32 [%1], %2");
  if constexpr (sizeof(T) == 8) BD_STREAM_IF("v2.b32 [%1], {%2, %3}");
  if constexpr (sizeof(T) == 16) BD_STREAM_IF("v4.b32 [%1], {%2, %3, %4, %5}");
#undef BD_STREAM_IF
}

}  // namespace bd::cuda
