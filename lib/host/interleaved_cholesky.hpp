// Cholesky for tiny matrices, with one matrix in each SIMD lane.
#pragma once

#include "core/problems.hpp"

namespace bd::host {

constexpr int kLargestInterleaved = 16;

/// Ascending; a CPU that has one has those before it.
enum class Simd { portable, avx2, avx512 };

Simd widest_simd();

/// The name of the route, for BDSOLVE_LOG.
const char* name_of(Simd simd);

/// For n up to kLargestInterleaved.
void factor_interleaved(const PotrfProblem& problem, Simd simd);

}  // namespace bd::host
