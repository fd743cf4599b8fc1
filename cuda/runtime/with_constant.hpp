// From a run-time size to the kernel that was compiled for it.
#pragma once

#include <type_traits>

namespace bd::cuda {

/// Calls `body` with `value`, which lies in [kFirst, kLast], as a std::integral_constant.
template <int kFirst, int kLast, class Body>
void with_constant(int value, Body&& body) {
  if constexpr (kFirst < kLast) {
    if (value > kFirst) return with_constant<kFirst + 1, kLast>(value, body);
  }
  body(std::integral_constant<int, kFirst>{});
}

}  // namespace bd::cuda
