// The eigensolver's kernel families, the sizes that each takes, and the workspace of a plan.
#pragma once

#include <algorithm>

#include "core/workspace.hpp"
#include "plan/plan.hpp"

namespace bd::cuda {

enum SyevdFamily { kSyevdThread, kSyevdColumns, kSyevdPipeline, kSyevdCusolver };

/// The scratch copies on which cuSOLVER solves one chunk of the batch.
template <class T>
struct CusolverLayout {
  int chunk;
  T* matrices;
  Real<T>* values;
  int* info;

  CusolverLayout(Arena& arena, int n, int batch) {
    // cuSOLVER indexes a batch with 32 bits, and asks for about 270 KB a matrix of its own.
    constexpr size_t kMostElements = size_t{1} << 28;
    constexpr size_t kMostMatrices = 8192;
    const size_t elements = checked_product(n, n);
    const size_t fitting = kMostElements / std::max<size_t>(elements, 1);
    chunk = std::min(batch, static_cast<int>(std::clamp<size_t>(fitting, 1, kMostMatrices)));
    matrices = arena.take<T>(checked_product(elements, chunk));
    values = arena.take<Real<T>>(checked_product(n, chunk));
    info = arena.take<int>(chunk);
  }
};

/// A `lean` plan is for a caller who lends less workspace than the best asks. Above n = 4096 that is
/// cuSOLVER, which needs one copy.
const Plan& syevd_plan(const SyevdProblem& problem, const DeviceFacts& device, const Plan* forced = nullptr,
                       bool lean = false);

/// What fast mode takes in place of the table's `plan`. It never needs more workspace.
const Plan& in_fast_mode(const Plan& plan, const SyevdProblem& problem, const DeviceFacts& device);

/// Only the one-launch kernels have a method for order 2 and for graded matrices, so a forced plan yields to
/// them there.
SyevdFamily family_for(const Plan& plan, int n);

size_t workspace_bytes(const Plan& plan, const SyevdProblem& problem, const DeviceFacts& device);

}  // namespace bd::cuda
