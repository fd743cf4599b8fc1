// Scratch memory, and the arena that both sizes and carves it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/error.hpp"

namespace bd {

/// Memory lent by the caller. Null means that the back end finds its own.
struct Workspace {
  void* memory = nullptr;
  size_t bytes = 0;
};

/// Batches go in chunks, so only the order can cause this. The C entries, which know its value, add that.
class WorkspaceOverflow : public Error {
 public:
  static constexpr const char* kRule = "is too large: the size of the workspace overflows";

  WorkspaceOverflow() : Error(BD_STATUS_INVALID_VALUE, std::string("n ") + kRule) {}
};

/// The product of two sizes; one that does not fit is refused.
inline size_t checked_product(size_t a, size_t b) {
  size_t product = 0;
  if (__builtin_mul_overflow(a, b, &product) || product > PTRDIFF_MAX) throw WorkspaceOverflow();
  return product;
}

/// Hands out aligned pieces of a workspace. Without memory it only counts, so running one layout function on
/// both kinds of arena keeps the size query and the call in step.
class Arena {
 public:
  static constexpr size_t kAlignment = 256;

  Arena() = default;
  explicit Arena(void* memory)
      : base_(static_cast<char*>(memory) + (-reinterpret_cast<uintptr_t>(memory) & (kAlignment - 1))) {}

  template <class T>
  T* take(size_t count) {
    const size_t start = used_;
    const size_t lines = (checked_product(count, sizeof(T)) + kAlignment - 1) / kAlignment;
    used_ = checked_product(start / kAlignment + lines, kAlignment);
    return base_ != nullptr ? reinterpret_cast<T*>(base_ + start) : nullptr;
  }

  /// What the pieces taken so far need from memory of any alignment.
  [[nodiscard]] size_t bytes() const { return used_ == 0 ? 0 : used_ + kAlignment - 1; }

 private:
  char* base_ = nullptr;
  size_t used_ = 0;
};

}  // namespace bd
