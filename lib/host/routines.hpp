// The host's routines, on checked problems that are not empty.
#pragma once

#include "core/backend.hpp"

namespace bd::host {

void compute(const PotrfProblem& problem);
void compute(const PotrsProblem& problem);
void compute(const SyevdProblem& problem);
void compute(const TransferStep& step);
void compute(const ProductStep& step);
void compute(const ScanStep& step);

/// Refuses an order whose workspace LAPACK cannot index.
void check_supported(const SyevdProblem& problem);

}  // namespace bd::host
