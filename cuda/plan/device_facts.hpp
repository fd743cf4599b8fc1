// What a plan may know about a GPU. Plain data, so that plans are tested without one.
#pragma once

#include <cstddef>

namespace bd::cuda {

constexpr int kLargestCluster = 16;

/// A feature counts only if the device has it and the image that it runs was compiled with it.
struct DeviceFacts {
  int multiprocessors;
  size_t shared_bytes_per_block;  ///< The most that a kernel may opt in to.
  bool wgmma;                     ///< Hopper's own. The products that are fed by bulk copies go with it.
  bool overlaps = false;          ///< A kernel can start before the one before it ends, as from 9.0 on.
  /// At [b], how many clusters of b blocks run at once, with a block to each multiprocessor. It is 0 for
  /// sizes that no kernel uses.
  int clusters[kLargestCluster + 1] = {};
  bool is_share = false;  ///< Other branches of the same call have the rest of the GPU (device_part.hpp).
};

/// About how much of a reduction's triangles a multiprocessor holds, in registers and shared memory.
constexpr double kBytesOnChip = 4.5e5;

/// The least shared memory per block of any supported GPU (compute capabilities 8.6, 8.9 and 12.0).
constexpr size_t kPortableSharedBytes = size_t{99} * 1024;

/// The same device, seen as the least capable one that the library supports.
constexpr DeviceFacts portable(const DeviceFacts& device) {
  return {device.multiprocessors, kPortableSharedBytes, false};
}

}  // namespace bd::cuda
