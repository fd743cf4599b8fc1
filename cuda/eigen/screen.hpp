// The first pass over the caller's matrices, which finds NaN and Inf, and each matrix's scale.
#pragma once

#include "eigen/job.hpp"
#include "runtime/launch.hpp"

namespace bd::cuda {

/// Writes each matrix's largest exponent field, from which its Scaling is made.
template <class T>
void screen(const EigenJob<T>& job, int* exponents, const Queue& queue);

}  // namespace bd::cuda
