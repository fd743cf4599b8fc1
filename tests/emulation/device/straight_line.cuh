// What the kernels spell in PTX to keep branches away, in plain C++.
#pragma once

#include "emulation/block.hpp"

namespace bd::cuda {

inline void block_barrier() { test::await_block(); }

template <class T>
void store_if(bool wanted, T* shared, T value) {
  if (wanted) *shared = value;
}

}  // namespace bd::cuda
