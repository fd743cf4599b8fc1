// A table that the host makes for a kernel, such as a list of groups. A short one lies in the kernel's own
// parameters, and so costs no launch and no workspace. A longer one is uploaded.
#pragma once

#include <algorithm>

#include "core/host_device.hpp"
#include "core/workspace.hpp"
#include "runtime/upload.hpp"

namespace bd::cuda {

/// Declare the parameter `const __grid_constant__`, or each thread copies it. All of a kernel's parameters
/// should stay within 4 KB, above which a launch is slower.
/// Neighbouring entries often agree after their first kHead bytes.
template <class Entry, int kShort, int kHead = sizeof(Entry)>
struct Table {
  static_assert(sizeof(Entry) % 4 == 0);

  const Entry* uploaded;  ///< Null if it is short.
  int size;
  Entry entries[kShort];

  BD_HOST_DEVICE Entry operator[](int index) const {
    if (uploaded != nullptr) return uploaded[index];
    return entries[index];
  }

  /// The memory for a table of `size` entries: none if it is short.
  static Entry* take(Arena& arena, int size) { return size > kShort ? arena.take<Entry>(size) : nullptr; }

  /// For the kernels that follow on `stream`. `memory` is from take(), and `host` is read at once.
  static Table send(const Entry* host, int size, Entry* memory, cudaStream_t stream) {
    Table table{size > kShort ? memory : nullptr, size, {}};
    if (size > kShort) {
      upload(memory, host, size, {sizeof(Entry) / 4, kHead / 4}, stream);
    } else {
      std::copy_n(host, size, table.entries);
    }
    return table;
  }
};

}  // namespace bd::cuda
