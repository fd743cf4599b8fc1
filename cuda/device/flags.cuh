// Counters in global memory by which blocks of one launch hand results to each other.
#pragma once

namespace bd::cuda {

/// One thread calls it after a barrier; whoever then reads the value also sees the whole block's writes.
__device__ __forceinline__ void publish(int* counter, int value) {
  asm volatile("st.release.gpu.global.s32 [%0], %1;" ::"l"(counter), "r"(value) : "memory");
}

__device__ __forceinline__ int read_published(const int* counter) {
  int value;
  asm volatile("ld.acquire.gpu.global.s32 %0, [%1];" : "=r"(value) : "l"(counter) : "memory");
  return value;
}

}  // namespace bd::cuda
