// Finding the GPU, and making it current for the length of a call.
#pragma once

#include <optional>

#include "plan/device_facts.hpp"

namespace bd::cuda {

/// The calling thread's device; none on a machine with no driver or no GPU. Throws if CUDA cannot start.
std::optional<int> current_device();

/// Throws ARCH_MISMATCH if this build has no code for the device, which must be current.
DeviceFacts query_device(int device);

/// Makes a device current, and restores the caller's afterwards.
class DeviceScope {
 public:
  explicit DeviceScope(int device);
  ~DeviceScope();
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;

 private:
  int device_;
  int previous_ = 0;
};

}  // namespace bd::cuda
