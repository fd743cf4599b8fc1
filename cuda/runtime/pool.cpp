#include "runtime/pool.hpp"

#include <map>
#include <mutex>

#include "runtime/check.hpp"

namespace bd::cuda {
namespace {

/// Pools are reused rather than destroyed: a handle may go while a free from its pool is still enqueued, and
/// waiting for that free would block the caller or break a capture.
struct IdlePools {
  std::mutex mutex;
  std::multimap<int, cudaMemPool_t> by_device;
};

IdlePools& idle_pools() {
  static auto* const pools = new IdlePools;  // A handle may be destroyed after this file's statics are.
  return *pools;
}

cudaMemPool_t take_pool(int device) {
  IdlePools& idle = idle_pools();
  const std::lock_guard lock(idle.mutex);
  if (const auto found = idle.by_device.extract(device)) return found.mapped();
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device};
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &properties), "cudaMemPoolCreate");
  return pool;
}

/// The pool returns what it holds beyond `bytes` at every synchronisation.
void keep_at_most(cudaMemPool_t pool, uint64_t bytes) {
  cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &bytes);
}

}  // namespace

// Mapping memory again takes milliseconds, so a handle keeps all that it has used.
Pool::Pool(int device) : device_(device), pool_(take_pool(device)) { keep_at_most(pool_, UINT64_MAX); }

Pool::~Pool() {
  keep_at_most(pool_, 0);
  cudaMemPoolTrimTo(pool_, 0);
  IdlePools& idle = idle_pools();
  const std::lock_guard lock(idle.mutex);
  idle.by_device.emplace(device_, pool_);
}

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
