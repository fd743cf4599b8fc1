// Whether the pipeline takes a batch whole, or as two branches side by side.
//
// A phase of the one-stage reduction runs in waves. Its last wave leaves multiprocessors idle, and so do
// clusters that do not divide the GPU. A large batch is cut into halves, whose kernels fill each other's
// gaps. A small one may instead shed its *remainder*: the few matrices that would take a wave of their own.
// They get larger teams, on the multiprocessors that the later stages of the others leave free.
#pragma once

#include <vector>

#include "eigen/pipeline_layout.hpp"
#include "plan/device_part.hpp"

namespace bd::cuda {

template <class T>
class PipelineBranches {
 public:
  struct Branch {
    int start;
    SyevdProblem problem;
    DeviceFacts device;  ///< The share for which it is planned.
  };

  /// The reduction in 16 bits has other waves, so a call that may take it sheds no remainder.
  PipelineBranches(const SyevdProblem& problem, const DeviceFacts& whole, Method method, bool fast_math)
      : method_(method) {
    const auto add = [&](int start, int end, const DeviceFacts& device) {
      branches_.push_back({start, problem, device});
      branches_.back().problem.batch = end - start;
    };
    const DeviceFacts half = part_of(whole, whole.multiprocessors / 2);
    // In a grouped call the other branches fill the gaps.
    const bool may_fork = method == Method::one_stage && !whole.is_share && half.multiprocessors > 0 &&
                          can_reduce(problem, half);
    const int remainder =
        may_fork && !(fast_math && kHasFastReduction) ? remainder_of(problem, whole, half) : 0;
    if (remainder > 0) {
      add(0, problem.batch - remainder, whole);
      add(problem.batch - remainder, problem.batch, half);
    } else if (may_fork && halves_pay(problem, whole)) {
      add(0, ceil_div(problem.batch, 2), half);
      add(ceil_div(problem.batch, 2), problem.batch, half);
    } else {
      add(0, problem.batch, whole);
    }
  }

  /// Enough for either math mode.
  static size_t most_bytes(const SyevdProblem& problem, const DeviceFacts& device, Method method) {
    const PipelineBranches usual(problem, device, method, false);
    const bool differs = kHasFastReduction && usual.count() > 1 && !usual[0].device.is_share;
    return std::max(usual.bytes(), differs ? PipelineBranches(problem, device, method, true).bytes() : 0);
  }

  [[nodiscard]] int count() const { return static_cast<int>(branches_.size()); }
  const Branch& operator[](int number) const { return branches_[number]; }

  [[nodiscard]] PipelineLayout<T> layout(const Branch& branch, const Arena& arena) const {
    return PipelineLayout<T>::of(arena, branch.problem, branch.device, method_, count());
  }

  [[nodiscard]] size_t bytes() const {
    size_t sum = 0;
    for (const Branch& branch : branches_) sum += layout(branch, Arena()).bytes();
    return sum;
  }

 private:
  static constexpr bool kHasFastReduction = std::is_same_v<T, float>;

  /// The matrices past the last whole wave of the smallest clusters, or 0 if they had better stay.
  static int remainder_of(const Shape& shape, const DeviceFacts& whole, const DeviceFacts& half) {
    const int wave = whole.clusters[Team{TeamKind::cluster, 2}.blocks()];
    if (wave == 0) return 0;
    const int waves = shape.batch / wave, remainder = shape.batch % wave;
    if (waves == 0 || waves * wave > half.multiprocessors || remainder == 0 || 3 * remainder > wave) return 0;
    const auto time = [&](int batch, const DeviceFacts& device) {
      return schedule_phases({shape.type, shape.n, batch}, device).time;
    };
    // Of the remainder's own time, so much shows behind one wave. More waves hide more of it.
    constexpr double kExposed = 0.7;
    const double saved = time(shape.batch, whole) - time(waves * wave, whole);
    return saved > kExposed / waves * time(remainder, half) ? remainder : 0;
  }

  /// They do once the GPU cannot hold all the matrices at once. Without vectors there is too little to fill
  /// the gaps with.
  static bool halves_pay(const SyevdProblem& problem, const DeviceFacts& device) {
    constexpr int kLeastBatch = 32;
    constexpr int kLargestOrder = 513;  // Beyond it, half a GPU has too little choice of teams.
    const double triangles = 0.5 * problem.n * problem.n * sizeof(T) * problem.batch;
    return problem.vectors() && problem.n <= kLargestOrder && problem.batch >= kLeastBatch &&
           (problem.batch > device.multiprocessors || triangles > kBytesOnChip * device.multiprocessors);
  }

  std::vector<Branch> branches_;
  Method method_;
};

}  // namespace bd::cuda
