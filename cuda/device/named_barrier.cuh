// A block's barrier that its warps may reach from different places in the code.
#pragma once

namespace bd::cuda {

/// Waits for `kThreads` threads, in whole warps, at barrier `kNumber`. Number 0 is that of __syncthreads.
template <int kNumber, int kThreads>
__device__ __forceinline__ void meet_at() {
  asm volatile("barrier.sync %0, %1;" ::"n"(kNumber), "n"(kThreads) : "memory");
}

}  // namespace bd::cuda
