// What the kernels spell in PTX to keep a branch away, in plain C++.
#pragma once

namespace bd::cuda {

template <class T>
void store_if(bool wanted, T* shared, T value) {
  if (wanted) *shared = value;
}

}  // namespace bd::cuda
