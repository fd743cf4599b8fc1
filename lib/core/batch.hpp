// Where matrix i of a batch is, for pointer arrays and for strides alike.
#pragma once

#include "core/scalar.hpp"

namespace bd {

template <class T>
struct Batch {
  T* const* pointers;  ///< Null in the strided form.
  T* base;
  int64_t stride;
  int ld;

  BD_HOST_DEVICE T* operator[](int64_t i) const {
    T* const matrix = pointers ? pointers[i] : base + i * stride;
#ifdef __CUDA_ARCH__
    __builtin_assume(__isGlobal(matrix));  // A pointer read from memory would get slower, generic accesses.
#endif
    return matrix;
  }

  /// The batch that starts at matrix `first`.
  BD_HOST_DEVICE Batch from(int64_t first) const {
    return pointers ? Batch{pointers + first, nullptr, 0, ld}
                    : Batch{nullptr, base + first * stride, stride, ld};
  }
};

/// A batch as the caller passed it, before its scalar type is restored.
struct Operand {
  const void* data = nullptr;
  bool is_pointer_array = false;
  int64_t stride = 0;
  int ld = 0;

  template <class T>
  [[nodiscard]] Batch<T> as() const {
    if (is_pointer_array) return {static_cast<T* const*>(data), nullptr, 0, ld};
    return {nullptr, static_cast<T*>(const_cast<void*>(data)), stride, ld};
  }
};

inline Operand pointer_array(const void* pointers, int ld) { return {pointers, true, 0, ld}; }

inline Operand strided(const void* base, int ld, int64_t stride) { return {base, false, stride, ld}; }

}  // namespace bd
