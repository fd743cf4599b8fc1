// Launches run at once, under emulation.
#pragma once

#include "emulation/block.hpp"
#include "plan/device_facts.hpp"

namespace bd::cuda {

using dim3 = int;

struct Queue {
  int stream;
  DeviceFacts device;
};

struct Grid {
  int blocks;
  int threads;
  size_t shared_bytes = 0;
  bool overlaps = false;
};

template <class Kernel, class... Arguments>
void launch(Kernel kernel, const Grid& grid, int /*stream*/, const Arguments&... arguments) {
  test::emulate_grid(grid.blocks, grid.threads, grid.shared_bytes, [&] { kernel(arguments...); });
}

}  // namespace bd::cuda
