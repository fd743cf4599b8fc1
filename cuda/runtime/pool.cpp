#include "runtime/pool.hpp"

#include "runtime/check.hpp"

namespace bd::cuda {

Pool::Pool(int device) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device};
  check(cudaMemPoolCreate(&pool_, &properties), "cudaMemPoolCreate");
  // By default a pool returns its memory at every synchronisation, and mapping it again takes milliseconds.
  uint64_t keep_all = UINT64_MAX;
  cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &keep_all);
}

Pool::~Pool() { cudaMemPoolDestroy(pool_); }

WorkspaceLease::WorkspaceLease(const Workspace& callers, size_t bytes, const Pool& pool, cudaStream_t stream)
    : memory_(callers.memory), stream_(stream), pooled_(callers.memory == nullptr && bytes > 0) {
  if (!pooled_) return;
  const cudaError_t error = cudaMallocFromPoolAsync(&memory_, bytes, pool.get(), stream);
  if (error != cudaSuccess)
    check(error, ("allocating " + std::to_string(bytes) + " bytes of workspace").c_str());
}

WorkspaceLease::~WorkspaceLease() {
  if (pooled_) cudaFreeAsync(memory_, stream_);
}

}  // namespace bd::cuda
