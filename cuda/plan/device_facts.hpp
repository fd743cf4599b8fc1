// What a plan may know about a GPU. Plain data, so that plans are tested without one.
#pragma once

#include <cstddef>

namespace bd::cuda {

constexpr int kLargestClusterSide = 4;

struct DeviceFacts {
  int multiprocessors;
  size_t shared_bytes_per_block;  ///< The most that a kernel may opt in to.
  bool hopper;                    ///< Clusters, bulk copies and wgmma are both present and compiled in.
  /// At [s], how many clusters of s x s blocks run at once, with a block to each multiprocessor.
  int square_clusters[kLargestClusterSide + 1] = {};
};

/// The least shared memory per block of any supported GPU (compute capabilities 8.6, 8.9 and 12.0).
constexpr size_t kPortableSharedBytes = size_t{99} * 1024;

/// The same device, seen as the least capable one that the library supports.
constexpr DeviceFacts portable(const DeviceFacts& device) {
  return {device.multiprocessors, kPortableSharedBytes, false};
}

}  // namespace bd::cuda
