// Host memory with one fixed alignment, since a BLAS may round differently at different alignments.
#pragma once

#include <cstdlib>
#include <memory>
#include <string>

#include "core/workspace.hpp"

namespace bd::host {

struct Free {
  void operator()(void* pointer) const { std::free(pointer); }
};

using Memory = std::unique_ptr<void, Free>;

inline Memory allocate_aligned(size_t bytes) {
  void* pointer = nullptr;
  if (bytes > PTRDIFF_MAX || posix_memalign(&pointer, Arena::kAlignment, bytes) != 0) {
    throw Error(BD_STATUS_ALLOC_FAILED, "out of host memory allocating bytes = " + std::to_string(bytes));
  }
  return Memory(pointer);
}

}  // namespace bd::host
