// Whether the pipeline takes a batch whole, or as two halves side by side.
//
// A phase of the one-stage reduction runs in waves. Its last wave leaves multiprocessors idle, and so do
// clusters that do not divide the GPU. The other half's kernels fill those gaps.
#pragma once

#include "eigen/pipeline_layout.hpp"
#include "plan/device_part.hpp"

namespace bd::cuda {

template <class T>
struct PipelineBranches {
  int count;
  DeviceFacts device;  ///< The share for which each is planned.
  SyevdProblem first;  ///< The second has the rest of the batch, which is no more.
  Method method;

  PipelineBranches(const SyevdProblem& problem, const DeviceFacts& whole, Method method)
      : count(method == Method::one_stage && halves_pay(problem, whole) ? 2 : 1),
        device(count == 1 ? whole : part_of(whole, whole.multiprocessors / 2)),
        first(problem),
        method(method) {
    first.batch = ceil_div(problem.batch, count);
  }

  [[nodiscard]] PipelineLayout<T> layout(const Arena& arena) const {
    return PipelineLayout<T>::of(arena, first, device, method, count);
  }

  [[nodiscard]] size_t bytes() const { return count * layout(Arena()).bytes(); }

 private:
  /// They do once the GPU cannot hold all the matrices at once. Without vectors there is too little to fill
  /// the gaps with, and in a grouped call the other branches fill them.
  static bool halves_pay(const SyevdProblem& problem, const DeviceFacts& device) {
    constexpr int kLeastBatch = 32;
    constexpr int kLargestOrder = 513;  // Beyond it, half a GPU has too little choice of teams.
    const double triangles = 0.5 * problem.n * problem.n * sizeof(T) * problem.batch;
    return problem.vectors() && problem.n <= kLargestOrder && problem.batch >= kLeastBatch &&
           !device.is_share && device.multiprocessors > 1 &&
           (problem.batch > device.multiprocessors || triangles > kBytesOnChip * device.multiprocessors) &&
           can_reduce(problem, part_of(device, device.multiprocessors / 2));
  }
};

}  // namespace bd::cuda
