// Stores in the form that they need to have, which the compiler does not always keep.
#pragma once

#include <cstring>

#include "ptx/cp_async.cuh"

namespace bd::cuda {

/// Where a store goes. `streamed` is global memory that the kernel will not read, and L2 may drop first.
enum class Space { shared, global, streamed };

/// A predicated store, aligned to the value's size. The compiler would branch around the value's arithmetic
/// instead, which keeps that from overlapping with anything else. The thread may read a global one only after
/// a barrier.
template <Space kSpace = Space::shared, class T>
__device__ __forceinline__ void store_if(bool wanted, T* to, T value) {
  uint32_t words[4] = {};
  memcpy(words, &value, sizeof(T));
#define BD_STORE_IF(space, operands, address, clobbers)                                              \
  asm volatile("{.reg .pred p; setp.ne.b32 p, %0, 0; @p st." space operands ";}" ::"r"(int{wanted}), \
               address, "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3])clobbers)
#define BD_STORE_WORDS(operands)                                                      \
  if constexpr (kSpace == Space::shared)                                              \
    BD_STORE_IF("shared.", operands, "r"(shared_address(to)), : "memory");            \
  if constexpr (kSpace == Space::global) BD_STORE_IF("global.", operands, "l"(to), ); \
  if constexpr (kSpace == Space::streamed) BD_STORE_IF("global.cs.", operands, "l"(to), )
  if constexpr (sizeof(T) == 4) {
    BD_STORE_WORDS("b32 [%1], %2");
  } else if constexpr (sizeof(T) == 8) {
    BD_STORE_WORDS("v2.b32 [%1], {%2, %3}");
  } else {
    static_assert(sizeof(T) == 16);
    BD_STORE_WORDS("v4.b32 [%1], {%2, %3, %4, %5}");
  }
#undef BD_STORE_WORDS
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

}  // namespace bd::cuda
