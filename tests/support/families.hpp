// Tests that repeat at orders which between them reach every kernel family.
#pragma once

#include "support/job.hpp"
#include "support/shapes.hpp"

namespace bd::test {

/// Adds ROUTINE/KIND/TYPE/RANGE, which calls `body` for the family orders in that range, up to `largest`.
void add_tests_by_order(Routine routine, const std::string& kind, int largest,
                        const std::function<void(Scalar, int)>& body, unsigned traits = 0);

/// `body` gets a zero of the type, and the order.
template <class Body>
void add_family_tests(Routine routine, const std::string& kind, int largest, Body body, unsigned traits = 0) {
  add_tests_by_order(
      routine, kind, largest,
      [body](Scalar type, int n) { with_any_scalar(type, [&](auto zero) { body(zero, n); }); }, traits);
}

/// Fast mode too, where it can run other code than the default mode.
std::vector<bdMathMode_t> distinct_modes(Scalar type);

/// The default task, and those that reach the routine's other kernels.
std::vector<Task> distinct_tasks(Routine routine, Scalar type);

/// A job on typical samples, for tests of the contract rather than of the arithmetic.
std::unique_ptr<Job> typical_job(const Task& task, const Shape& shape, const Layout& layout,
                                 uint64_t seed = 0);

}  // namespace bd::test
