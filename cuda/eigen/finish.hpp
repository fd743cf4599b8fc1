// The second half of the eigensolver: from a tridiagonal matrix and its reflectors to the caller's results.
#pragma once

#include "eigen/finish_layout.hpp"
#include "eigen/job.hpp"
#include "eigen/reduced.hpp"
#include "runtime/launch.hpp"

namespace bd::cuda {

/// Writes W, info and, if wanted, the eigenvectors of at most the layout's chunk of matrices.
template <class T>
void finish(const EigenJob<T>& job, const Reduced<T>& reduced, const FinishLayout<T>& layout,
            const Queue& queue);

}  // namespace bd::cuda
