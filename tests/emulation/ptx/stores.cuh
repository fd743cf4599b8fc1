// The stores that the kernels spell in PTX, in plain C++.
#pragma once

namespace bd::cuda {

enum class Space { shared, global, streamed };

template <Space = Space::shared, class T>
void store_if(bool wanted, T* to, T value) {
  if (wanted) *to = value;
}

template <class R>
void store_pair(R* global, const R (&pair)[2]) {
  global[0] = pair[0];
  global[1] = pair[1];
}

}  // namespace bd::cuda
