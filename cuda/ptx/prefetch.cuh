// Hints that memory will soon be read.
#pragma once

#include <cstdint>

namespace bd::cuda {

/// One thread starts moving into L2 the aligned 16-byte pieces that lie within `count` elements. It does
/// nothing before Hopper.
template <class T>
__device__ __forceinline__ void prefetch([[maybe_unused]] const T* first, [[maybe_unused]] int count) {
#if __CUDA_ARCH__ >= 900
  const int skip = -reinterpret_cast<uintptr_t>(first) & 15, bytes = (count * int{sizeof(T)} - skip) & ~15;
  if (bytes <= 0) return;
  asm volatile(
      "cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(reinterpret_cast<const char*>(first) + skip),
      "r"(bytes));
#endif
}

/// The same for the 128 aligned bytes around an address, on every GPU.
__device__ __forceinline__ void prefetch_line([[maybe_unused]] const void* global) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" ::"l"(global));
#endif
}

}  // namespace bd::cuda
