// The Cholesky kernel families, the sizes that each takes, and the workspace of a plan.
#pragma once

#include "plan/plan.hpp"

namespace bd::cuda {

enum PotrfFamily { kPotrfThread, kPotrfLanes, kPotrfStrips, kPotrfBlock, kPotrfTiles, kPotrfDual };

/// The dual family is the tile kernel with two blocks on each multiprocessor.
inline bool is_tiled(const Plan& plan) { return plan.family == kPotrfTiles || plan.family == kPotrfDual; }

/// A warp stages 32 matrices in static shared memory.
constexpr int potrf_thread_max_order(size_t scalar_bytes) { return scalar_bytes <= 8 ? 8 : 6; }

/// The lanes kernel keeps a matrix in the registers of 8 or 16 lanes.
constexpr int lanes_max_order(Scalar type) {
  return is_complex(type) ? 32 : type == Scalar::real32 ? 48 : 40;
}

/// The family's first plan.
const Plan& plan_of(PotrfFamily family);

size_t workspace_bytes(const Plan& plan, const PotrfProblem& problem, const DeviceFacts& device);

}  // namespace bd::cuda
