// A thread's place in its warp and block, and the block's dynamic shared memory.
#pragma once

#include "core/scalar.hpp"
#include "ptx/address.cuh"

namespace bd::cuda {

constexpr int kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffffU;

__device__ __forceinline__ int lane_index() { return threadIdx.x % kWarpSize; }

/// Passed through a shuffle so that the compiler knows it to be the same in every lane.
__device__ __forceinline__ int warp_index() { return __shfl_sync(kAllLanes, threadIdx.x / kWarpSize, 0); }

/// The value of lane `source` in each group of `width` lanes; the whole warp calls it.
template <class T>
__device__ __forceinline__ T from_lane(T value, int source, int width = kWarpSize) {
  if constexpr (kIsComplex<T>) {
    return {from_lane(value.re, source, width), from_lane(value.im, source, width)};
  } else {
    return __shfl_sync(kAllLanes, value, source, width);
  }
}

/// The same value, passed through a shuffle so that the compiler forgets where it came from; the whole warp
/// calls it. The result stays in a register instead of being recomputed, and what is derived from it is
/// derived afresh: otherwise the addresses of a load stay in registers until the matching store.
__device__ __forceinline__ int opaque(int value) {
  return __shfl_sync(kAllLanes, value ^ lane_index(), lane_index()) ^ lane_index();
}

/// Aligned to 1024 bytes in a kernel with no static shared memory.
template <class T>
__device__ __forceinline__ T* dynamic_shared() {
  extern __shared__ __align__(1024) unsigned char dynamic_shared_bytes[];
  return reinterpret_cast<T*>(dynamic_shared_bytes);
}

/// The same shared-memory pointer, held in a register; the whole warp calls it. Otherwise Hopper code
/// rebuilds the address from a slow special register in every basic block.
template <class T>
__device__ __forceinline__ T* held_in_register(T* shared) {
  const unsigned address = opaque(static_cast<int>(__cvta_generic_to_shared(shared)));
  return static_cast<T*>(__cvta_shared_to_generic(address));
}

/// N neighbouring elements, moved with the widest accesses.
template <class T, int N>
struct alignas(sizeof(T) * N < 16 ? sizeof(T) * N : 16) Pack {
  T at[N];
};

template <int N, class T>
__device__ __forceinline__ Pack<T, N> load_pack(const T* from) {
  return *reinterpret_cast<const Pack<T, N>*>(from);
}

template <int N, class T>
__device__ __forceinline__ void store_pack(T* to, const Pack<T, N>& pack) {
  *reinterpret_cast<Pack<T, N>*>(to) = pack;
}

/// A caller's complex numbers may be aligned only as their parts are. Calls `body(as)`, where `as(pointer)`
/// is the pointer in the type that moves such an element in the fewest accesses.
template <class T, class Body>
__device__ __forceinline__ void with_alignment_of(const T* elements, Body body) {
  if (kIsComplex<T> && reinterpret_cast<uintptr_t>(elements) % sizeof(T) == 0) {
    body([](T* element) { return reinterpret_cast<Pack<T, 1>*>(element); });
  } else {
    body([](T* element) { return element; });
  }
}

}  // namespace bd::cuda
