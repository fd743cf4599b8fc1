// A barrier in shared memory that can count copies: PTX's mbarrier.
#pragma once

#include "ptx/cp_async.cuh"
#include "warp/warp.cuh"

namespace bd::cuda {

class Mbarrier {
 public:
  __device__ __forceinline__ void init(int arrivals) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared_address(this)), "r"(arrivals) : "memory");
  }

  /// Arrives once this thread's copies so far (cp_async.cuh) have landed.
  __device__ __forceinline__ void arrive_after_copies() {
    asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(shared_address(this)) : "memory");
  }

  __device__ __forceinline__ void arrive() {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_address(this)) : "memory");
  }

  /// Arrives, and keeps the phase open until `bytes` more have been copied in bulk. Needs sm_90.
  __device__ __forceinline__ void arrive_expecting(int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(this)),
                 "r"(bytes)
                 : "memory");
  }

  /// Waits for the end of the phase with the given number, counted from 0. Phase -1 is over from the start.
  /// A warp's lanes wait together, and for the same.
  __device__ __forceinline__ void wait(unsigned phase) {
    asm volatile(
        "{ .reg .pred done;\n"
#if __CUDA_ARCH__ >= 900
        "waiting: mbarrier.try_wait.parity.shared.b64 done, [%0], %1;\n"
#else
        "waiting: mbarrier.test_wait.parity.shared.b64 done, [%0], %1;\n"
#endif
        "@!done bra.uni waiting; }" ::"r"(shared_address(this)),
        "r"(phase % 2)
        : "memory");
  }

  /// The same, and also acquires what other blocks of the cluster wrote before they counted. Needs sm_90.
  __device__ __forceinline__ void wait_cluster(unsigned phase) {
    asm volatile(
        "{ .reg .pred done;\n"
        "waiting: mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 done, [%0], %1;\n"
        "@!done bra.uni waiting; }" ::"r"(shared_address(this)),
        "r"(phase % 2)
        : "memory");
  }

 private:
  uint64_t state_;
};

}  // namespace bd::cuda
