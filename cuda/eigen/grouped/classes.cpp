#include "eigen/grouped/classes.hpp"

#include <array>
#include <cmath>

#include "eigen/small/shapes.hpp"
#include "plan/device_part.hpp"

namespace bd::cuda {
namespace {

// Times are microseconds on an H100, fitted to the sweep with vectors. They need only be right within a half.
constexpr double kOneLaunchOverhead = 4, kPowerOverhead = 20, kPipelineOverhead = 30, kForkOverhead = 12;

/// With so many groups, each class also uploads a table.
constexpr int kManyGroups = 500;
constexpr double kUploadOverhead = 12;

/// The share of a pipeline's work that may go to padding or to copies, for the sake of fewer classes.
constexpr double kTolerated = 0.03;

/// Up to this order every instance of the columns kernel looks for grading.
constexpr int kLargestGradedClass = 32;
static_assert(small::ColumnShape<float, kLargestGradedClass, 1, 128, 1>::kGradedOrder == kLargestGradedOrder);

double slowness_of(Scalar type) { return size_of(type) == 4 ? 1 : size_of(type) == 8 ? 2.4 : 6; }

/// Of one matrix in a batch that fills the device. Kernels go by warps and tiles, and pay in part for whole
/// ones.
double work_of(int n, Scalar type) {
  const int unit = n <= 16 ? 16 : n <= 128 ? 32 : 128;
  const double order = 0.75 * n + 0.25 * unit * std::ceil(n / double{1.0 * unit});
  return slowness_of(type) * order * order * std::max(3.5e-6 * std::sqrt(order), 1.5e-7 * order);
}

double thread_work_of(int n, Scalar type) { return slowness_of(type) * (2e-5 + 1e-6 * n * n * n); }

/// Of one matrix alone, less its work.
double latency_of(int n, Scalar type) {
  return 3 + std::sqrt(slowness_of(type)) * n * (n <= 128 ? 0.8 : 1.3);
}

/// Of a matrix's way into a padded copy and back.
double copying_of(int n, Scalar type) { return 1.2e-6 * static_cast<double>(size_of(type)) * n * n; }

const Plan& plan_of(SyevdFamily family) { return syevd_plans().plans[family]; }

const Plan& plan_for(int n, int64_t count, const DeviceFacts& device, const ClassSettings& settings) {
  const Shape shape{settings.type, n, static_cast<int>(std::min<int64_t>(count, INT_MAX))};
  const Plan& plan = syevd_plan({shape, settings.jobz, BD_FILL_MODE_LOWER}, device, settings.forced);
  const SyevdFamily family = family_for(plan, n);
  return family == plan.family ? plan : plan_of(family);
}

/// The groups of one order, from `first` on.
struct Run {
  int n, size = 0, count = 0;

  Run(Groups groups, int first) : n(groups[first].n) {
    for (; first + size < groups.size && groups[first + size].n == n; ++size)
      count += groups[first + size].count;
  }
};

/// A class that starts with `run`, and takes the lower orders that are worth it.
EigenClass grow_class(Groups groups, int first, Run run, double all_work, const ClassSettings& settings) {
  // Beside other classes, a batch fills the device sooner.
  constexpr int64_t kCrowding = 4;
  const int top = run.n;
  const double each = work_of(top, settings.type);
  EigenClass grown{groups.part(first, run.size), run.count, each * run.count,
                   &plan_for(top, kCrowding * run.count, settings.device, settings)};
  // The thread kernel takes only one order. A few matrices rather share a launch of the columns kernel.
  constexpr int kFewPerMultiprocessor = 8;
  const bool by_thread = grown.plan->family == kSyevdThread;
  if (by_thread &&
      (settings.forced != nullptr || run.count > kFewPerMultiprocessor * settings.device.multiprocessors)) {
    grown.work = run.count * thread_work_of(top, settings.type);
    return grown;
  }

  const int least = top <= kLargestGradedClass && grown.in_one_launch() ? 1 : kLargestGradedOrder + 1;
  const double overhead = (grown.in_one_launch() ? kOneLaunchOverhead : kPipelineOverhead) +
                          (settings.powers ? kPowerOverhead : 0) +
                          (groups.size > kManyGroups ? kUploadOverhead : 0);
  const double tolerated = grown.in_one_launch() ? 0 : kTolerated;
  double padding = 0;
  for (int end = first + run.size; end < groups.size && groups[end].n >= least; end += run.size) {
    run = Run(groups, end);
    padding += run.count * (each - work_of(run.n, settings.type));
    // Kernels with different needs for shared memory seldom share a multiprocessor. So in a call of a wave or
    // two, one more launch also costs its latency.
    const double wait = grown.in_one_launch() ? 1.5 * latency_of(run.n, settings.type) - all_work / 4 : 0;
    if (padding > std::max(overhead, wait) + tolerated * grown.work) break;
    grown.groups.size += run.size, grown.count += run.count, grown.work += each * run.count;
  }
  if (by_thread && grown.least_order() < top) grown.plan = &plan_of(kSyevdColumns);
  return grown;
}

/// About `share` of the device, or as much more as the class's order needs.
DeviceFacts share_for(const EigenClass& one, double share, const ClassSettings& settings) {
  const int all = settings.device.multiprocessors;
  constexpr double kNearlyAll = 0.9;
  if (share > kNearlyAll) return settings.device;
  for (int count = std::max(1, static_cast<int>(std::lround(share * all))); count < all; count *= 2) {
    const DeviceFacts part = part_of(settings.device, count);
    if (one.plan->fits({settings.type, one.order(), one.count}, part)) return part;
  }
  return settings.device;
}

/// The table's plan for the share, with two exceptions. The thread kernel takes only one order. And a share
/// cannot hold a large matrix on chip, as the reduction in one stage must to be the faster.
const Plan& plan_on_share(const EigenClass& one, const ClassSettings& settings) {
  constexpr int kLargestInClusters = 1024;
  if (one.plan->family == kSyevdThread) return *one.plan;
  const int n = one.order(), share = one.device.multiprocessors;
  const Plan& plan = plan_for(n, one.count, one.device, settings);
  if (plan.family == kSyevdThread && one.least_order() < n) return plan_of(kSyevdColumns);
  const double triangles = 0.5 * n * n * static_cast<double>(size_of(settings.type)) * one.count;
  if (settings.forced != nullptr || !one.device.is_share || n <= kLargestInClusters ||
      triangles <= kBytesOnChip * share)
    return plan;
  static const Plan* const two_stage = forced_plan(syevd_plans(), "syevd=two_stage");
  return *two_stage;
}

}  // namespace

std::vector<EigenClass> cut_into_classes(Groups groups, const ClassSettings& settings, bool frugal) {
  double all_work = 0;
  for (int first = 0; first < groups.size;) {
    const Run run(groups, first);
    all_work += run.count * work_of(run.n, settings.type), first += run.size;
  }
  std::vector<EigenClass> classes;
  for (int first = 0; first < groups.size;) {
    const EigenClass grown = grow_class(groups, first, Run(groups, first), all_work, settings);
    first += grown.groups.size;
    // The pipeline solves a single group where it is.
    const double copying = grown.count * copying_of(grown.order(), settings.type);
    const bool pays = copying < kPipelineOverhead * grown.groups.size + kTolerated * grown.work;
    const bool spared = frugal && grown.groups.size <= kMostBranches && copying > kPipelineOverhead;
    if (grown.in_one_launch() || settings.powers || (pays && !spared)) {
      classes.push_back(grown);
      continue;
    }
    for (const Group& group : grown.groups)
      classes.push_back(
          {{&group, 1}, group.count, group.count * work_of(group.n, settings.type), grown.plan});
  }
  return classes;
}

int deal_to_branches(std::vector<EigenClass>& classes, int most_branches, const ClassSettings& settings) {
  const auto time_of = [&](const EigenClass& one) {
    return latency_of(one.order(), settings.type) + one.work;
  };
  double longest = 0, all_work = 0;
  for (const EigenClass& one : classes) longest = std::max(longest, time_of(one)), all_work += one.work;

  // A new branch is opened only for a class that would otherwise end after the longest.
  std::array<double, kMostBranches> times{}, works{};
  int branches = 1;
  for (EigenClass& one : classes) {
    one.branch = static_cast<int>(std::min_element(times.begin(), times.begin() + branches) - times.begin());
    if (branches < most_branches && times[one.branch] + time_of(one) > longest + kForkOverhead)
      one.branch = branches++;
    times[one.branch] += time_of(one);
    works[one.branch] += one.work;
  }
  for (EigenClass& one : classes) {
    one.device = share_for(one, works[one.branch] / all_work, settings);
    one.plan = &plan_on_share(one, settings);
  }
  return branches;
}

}  // namespace bd::cuda
