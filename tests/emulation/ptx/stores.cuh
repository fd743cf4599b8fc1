// The stores that the kernels spell in PTX, in plain C++.
#pragma once

namespace bd::cuda {

template <class T>
void store_if(bool wanted, T* shared, T value) {
  if (wanted) *shared = value;
}

template <class R>
void store_pair(R* global, const R (&pair)[2]) {
  global[0] = pair[0];
  global[1] = pair[1];
}

template <class T>
void stream_if(bool wanted, T* global, const T& value) {
  store_if(wanted, global, value);
}

}  // namespace bd::cuda
