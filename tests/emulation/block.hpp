// Enough of CUDA to run a kernel's own source on the host, a fiber for each thread of a block.
//
// A warp runs as far ahead of the others as the barriers let it, and every other block runs in reverse order,
// so a missing barrier shows as a wrong result. Shared memory starts as NaN. Include this before the kernel;
// the headers in device/ beside it stand in for those that hold PTX.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>

namespace bd::test {

/// Throws if the threads deadlock or write past `shared_bytes`. Blocks run in teams of `together`, in which
/// each goes as far as it can and then gives way to the next.
void emulate_grid(int blocks, int threads, size_t shared_bytes, const std::function<void()>& kernel,
                  int together = 1);

/// For a thread that polls: it goes on after the team's other blocks have had a turn.
void give_way();

/// The shared memory of a block of the running team.
unsigned char* shared_memory_of(int rank);

void await_block();

/// Waits for the warp's live lanes, and returns the 32 values that they gave; zero for the others.
const uint64_t* exchange_in_warp(uint64_t value);

struct Index {
  unsigned x;
};

}  // namespace bd::test

// NOLINTBEGIN(bugprone-reserved-identifier): CUDA's own names
#define __device__
#define __global__
#define __shared__
#define __grid_constant__
#define __forceinline__ inline
#define __align__(bytes)
#define __launch_bounds__(...)
#define __builtin_assume(fact)

using std::max;
using std::min;

inline bd::test::Index threadIdx, blockIdx;

size_t __cvta_generic_to_shared(const void* pointer);
void* __cvta_shared_to_generic(size_t address);

inline void __syncthreads() { bd::test::await_block(); }
inline void __syncwarp() { bd::test::exchange_in_warp(0); }
inline int __clz(int bits) { return bits == 0 ? 32 : __builtin_clz(bits); }
inline void atomicMax(int* place, int value) { *place = max(*place, value); }

template <class T>
T __shfl_sync(unsigned /*lanes*/, T value, unsigned lane) {
  uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(T));
  std::memcpy(&value, bd::test::exchange_in_warp(bits) + lane, sizeof(T));
  return value;
}

template <class T>
T __shfl_xor_sync(unsigned lanes, T value, int mask) {
  return __shfl_sync(lanes, value, (threadIdx.x ^ mask) % 32);
}

inline bool __any_sync(unsigned /*lanes*/, bool vote) {
  const uint64_t* const votes = bd::test::exchange_in_warp(vote);
  return std::count(votes, votes + 32, 1) > 0;
}

inline unsigned __ballot_sync(unsigned /*lanes*/, bool vote) {
  const uint64_t* const votes = bd::test::exchange_in_warp(vote);
  unsigned bits = 0;
  for (int lane = 0; lane < 32; ++lane) bits |= votes[lane] << lane;
  return bits;
}

inline int __popc(unsigned bits) { return __builtin_popcount(bits); }

inline int __syncthreads_or(int vote) {
  static int any;
  any |= vote;
  __syncthreads();
  const int result = any;
  __syncthreads();
  any = 0;
  __syncthreads();
  return result;
}
// NOLINTEND(bugprone-reserved-identifier)
