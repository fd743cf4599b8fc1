// A loop whose index is a constant in each turn. A plain loop with a long body is not reliably unrolled.
#pragma once

#include <type_traits>

namespace bd::cuda {

/// Calls `body` with each of kFirst..kLast as a std::integral_constant, downwards if `kDown`.
template <int kFirst, int kLast, bool kDown = false, class Body>
__device__ __forceinline__ void for_each_constant(Body body) {
  if constexpr (kFirst <= kLast) {
    body(std::integral_constant<int, kFirst + (kLast - kFirst) * int{kDown}>{});
    for_each_constant<kFirst + !kDown, kLast - kDown, kDown>(body);
  }
}

}  // namespace bd::cuda
