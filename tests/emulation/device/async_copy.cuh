// The emulated copies land at once.
#pragma once

namespace bd::cuda {

template <class T>
void copy_async(T* shared, const T* global, bool wanted) {
  *shared = wanted ? *global : T{};
}

inline void wait_copies() {}

}  // namespace bd::cuda
