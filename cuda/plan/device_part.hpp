// A share of a GPU, for work that runs beside other work of the same call.
#pragma once

#include <algorithm>

#include "plan/device_facts.hpp"

namespace bd::cuda {

/// What a branch plans for if it is to keep to so many multiprocessors.
constexpr DeviceFacts part_of(DeviceFacts device, int multiprocessors) {
  device.multiprocessors = multiprocessors;
  device.is_share = true;
  for (int blocks = 2; blocks <= kLargestCluster; ++blocks)
    device.clusters[blocks] = std::min(device.clusters[blocks], multiprocessors / blocks);
  return device;
}

}  // namespace bd::cuda
