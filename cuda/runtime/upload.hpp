// Gets a table from the host to the device in the parameters of kernels. So it only enqueues, needs no pinned
// memory, and leaves nothing on the host that a captured graph would depend on.
#pragma once

#include "runtime/launch.hpp"

namespace bd::cuda {

/// A table's rows, in words of 4 bytes. A row's *tail*, the words after its `head`, does not travel if it
/// repeats that of the row before.
struct RowShape {
  int words;
  int head;
};

/// `host` is read at once. It takes a launch for each 32 KB that travel.
void upload(void* device, const void* host, int rows, RowShape shape, cudaStream_t stream);

}  // namespace bd::cuda
