// Picks between the single- and double-precision entries of a C library.
#pragma once

#include <type_traits>

namespace bench {

template <class T, class Single, class Double>
constexpr auto by_type([[maybe_unused]] Single for_float, [[maybe_unused]] Double for_double) {
  if constexpr (std::is_same_v<T, float>) {
    return for_float;
  } else {
    return for_double;
  }
}

}  // namespace bench
