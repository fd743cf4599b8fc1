// The tests' own use of the GPU.
#pragma once

#include <cuda_runtime_api.h>

#include "support/harness.hpp"

namespace bd::test {

inline void require_cuda(cudaError_t error, const std::string& action) {
  if (error != cudaSuccess) abandon_test(action + ": " + cudaGetErrorString(error));
}

/// Enqueues a kernel whose blocks each hold all the shared memory of a multiprocessor, for between half of
/// `microseconds` and all of it.
void occupy(cudaStream_t stream, int blocks, int microseconds);

}  // namespace bd::test
