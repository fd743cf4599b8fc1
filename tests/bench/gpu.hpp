// The benchmark's own use of the CUDA runtime: errors, its stream and device memory.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <stdexcept>
#include <string>

namespace bench {

inline void check(cudaError_t error, const std::string& action) {
  if (error == cudaSuccess) return;
  cudaGetLastError();  // Clears it, so that the next row starts afresh.
  throw std::runtime_error(action + " failed: " + cudaGetErrorString(error));
}

inline cudaStream_t make_stream() {
  cudaStream_t made = nullptr;
  check(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking), "cudaStreamCreate");
  return made;
}

/// All work goes to this stream, which lasts as long as the process.
inline cudaStream_t stream() {
  static auto* const only = make_stream();
  return only;
}

/// Blocks.
inline void copy(void* to, const void* from, size_t bytes) {
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()), "cudaMemcpyAsync");
  check(cudaStreamSynchronize(stream()), "cudaStreamSynchronize");
}

class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(size_t bytes) : bytes_(bytes) {
    void* memory = nullptr;
    if (bytes > 0) check(cudaMalloc(&memory, bytes), "allocating " + std::to_string(bytes) + " bytes");
    memory_.reset(memory);
  }

  template <class T = void>
  [[nodiscard]] T* data() const {
    return static_cast<T*>(memory_.get());
  }
  [[nodiscard]] size_t bytes() const { return bytes_; }

  void fill(int byte) const {
    if (bytes_ > 0) check(cudaMemsetAsync(data(), byte, bytes_, stream()), "cudaMemsetAsync");
  }

  void assign(const Buffer& from) const {
    check(cudaMemcpyAsync(data(), from.data(), bytes_, cudaMemcpyDeviceToDevice, stream()),
          "cudaMemcpyAsync");
  }

 private:
  struct Free {
    void operator()(void* memory) const { cudaFree(memory); }
  };
  std::unique_ptr<void, Free> memory_;
  size_t bytes_ = 0;
};

}  // namespace bench
