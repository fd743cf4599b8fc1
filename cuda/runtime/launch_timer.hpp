// With BDSOLVE_PROFILE=1, every launch is waited for and its time printed, which gives the time per stage.
#pragma once

#include "runtime/launch.hpp"

namespace bd::cuda {

/// Times what the stream is given during its life. It does nothing unless asked, or during a capture.
class LaunchTimer {
 public:
  LaunchTimer(const void* kernel, const Grid& grid, cudaStream_t stream);
  ~LaunchTimer();
  LaunchTimer(const LaunchTimer&) = delete;
  LaunchTimer& operator=(const LaunchTimer&) = delete;

 private:
  const void* kernel_;
  unsigned blocks_;
  cudaStream_t stream_;
  cudaEvent_t start_ = nullptr;
};

}  // namespace bd::cuda
