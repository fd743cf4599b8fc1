// The step before cuSOLVER: screens and scales each matrix, and copies it to scratch.
#pragma once

#include "eigen/job.hpp"
#include "runtime/launch.hpp"

namespace bd::cuda {

/// Writes each matrix's largest exponent field (see Scaling), and its scaled copy: a full symmetric square of
/// order `padded` >= n, with zeros past n.
template <class T>
void prepare(const EigenJob<T>& job, int* exponents, T* copies, int padded, const Queue& queue);

}  // namespace bd::cuda
