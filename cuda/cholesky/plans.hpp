// The Cholesky kernel families, the sizes that each takes, and the workspace of a plan.
#pragma once

#include "plan/plan.hpp"

namespace bd::cuda {

enum PotrfFamily { kPotrfThread, kPotrfLanes, kPotrfBlock, kPotrfTiles };

constexpr int kThreadMaxOrder = 8;

/// The lanes kernel keeps a matrix in the registers of eight lanes.
constexpr int lanes_max_order(size_t scalar_bytes) { return scalar_bytes <= 4 ? 48 : 32; }

size_t workspace_bytes(const Plan& plan, const PotrfProblem& problem, const DeviceFacts& device);

}  // namespace bd::cuda
