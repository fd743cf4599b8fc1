// Telling the compiler that a warp stays together.
#pragma once

#include "warp/warp.cuh"

namespace bd::cuda {

/// A value of up to 32 bits that all lanes share; the whole warp calls it. If one loop around a barrier
/// depends on a value that is not known to be shared, the compiler guards every later shuffle and compiles it
/// twice.
template <class T>
__device__ __forceinline__ T uniform(T value) {
  return static_cast<T>(from_lane(static_cast<int>(value), 0));
}

}  // namespace bd::cuda
