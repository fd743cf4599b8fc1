// A handle's own workspace: stream-ordered memory, kept between calls.
#pragma once

#include <cuda_runtime_api.h>

#include "core/workspace.hpp"

namespace bd::cuda {

class Pool {
 public:
  explicit Pool(int device);
  ~Pool();
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

  [[nodiscard]] cudaMemPool_t get() const { return pool_; }

 private:
  int device_;
  cudaMemPool_t pool_;
};

/// One call's workspace: the caller's if there is one, else the pool's until the end of the scope.
class WorkspaceLease {
 public:
  WorkspaceLease(const Workspace& callers, size_t bytes, const Pool& pool, cudaStream_t stream);
  ~WorkspaceLease();
  WorkspaceLease(const WorkspaceLease&) = delete;
  WorkspaceLease& operator=(const WorkspaceLease&) = delete;

  [[nodiscard]] void* memory() const { return memory_; }

 private:
  void* memory_;
  cudaStream_t stream_;
  bool pooled_;
};

}  // namespace bd::cuda
