#include "cholesky/grouped.hpp"

#include "cholesky/dispatch.hpp"
#include "cholesky/tile_chunks.hpp"
#include "runtime/fork.hpp"

namespace bd::cuda {
namespace {

/// What one more class costs the host, in nanoseconds.
constexpr double kLaunchTime = 8000;

/// The end of one class's kernel overlaps the start of the next.
constexpr int kBranches = 2;

/// A class of one group is a plain call.
struct PotrfClass {
  const Plan* plan;
  Groups groups;
  Shape shape;  ///< The largest order, and all its matrices.

  [[nodiscard]] bool is(PotrfFamily family) const { return plan->family == family; }

  /// Roughly the nanoseconds of a busy H100 that the kernel spends on one matrix of another shape.
  [[nodiscard]] double time_for(const Shape& other) const {
    const auto edge = static_cast<double>(shape.n) * (is_complex(shape.type) ? 1.5 : 1);
    const double single = is_tiled(*plan) ? 100 * triangular<double>(tile_rows(other)) : 0.003 * edge * edge;
    return real_type(shape.type) == Scalar::real64 ? 2 * single : single;
  }

  /// Whether the class that follows had better be a part of this one.
  [[nodiscard]] bool absorbs(const PotrfClass& next) const {
    if (is(kPotrfThread)) return false;
    return is_tiled(*next.plan) ||
           next.shape.batch * (time_for(next.shape) - next.time_for(next.shape)) < kLaunchTime;
  }
};

/// Equal for the orders that one kernel serves about as well as its own.
int size_step(Scalar type, int n) {
  constexpr int kAllTiles = 256;
  if (n <= lanes_max_order(type)) return ceil_div(n, kFragmentEdge) * kFragmentEdge;
  const int step = square_order(type);
  return ceil_div(std::min(n, kAllTiles + 1), step) * step;
}

std::vector<PotrfClass> classes_of(const GroupedPotrf& problem, const Plan* forced,
                                   const DeviceFacts& device) {
  std::vector<PotrfClass> classes;
  const auto class_of = [&](Groups groups) {
    const Shape shape{problem.type, groups[0].n, matrices_in(groups)};
    return PotrfClass{&choose_plan(potrf_plans(), shape, device, forced), groups, shape};
  };
  const auto add = [&](const PotrfClass& next) {
    if (classes.empty() || !classes.back().absorbs(next)) return classes.push_back(next);
    classes.back().groups.size += next.groups.size;
    classes.back().shape.batch += next.shape.batch;
  };
  // The thread kernel has one order, so only a group that is worth a launch of its own can have it.
  const auto stands_alone = [&](const Group& group) {
    constexpr int kWorthALaunch = 32768;
    return group.n <= potrf_thread_max_order(size_of(problem.type)) &&
           (group.count >= kWorthALaunch || forced != nullptr) && class_of({&group, 1}).is(kPotrfThread);
  };
  const auto key = [&](const Group& group) {
    return std::pair(size_step(problem.type, group.n), stands_alone(group) ? &group : nullptr);
  };
  for (const Groups groups : cut_by(problem.groups, key)) {
    PotrfClass next = class_of(groups);
    if (next.is(kPotrfThread) && groups.size > 1) next.plan = &plan_of(kPotrfLanes);
    add(next);
  }
  return classes;
}

GroupedPotrf with_groups(GroupedPotrf problem, Groups groups) {
  problem.groups = groups;
  return problem;
}

struct ClassMemory {
  SizeClass::Entry* table;
  void* workspace;
};

ClassMemory lay_out(Arena& arena, const GroupedPotrf& problem, const PotrfClass& part, const Plan* forced,
                    const DeviceFacts& device) {
  size_t bytes = 0;
  if (part.groups.size == 1) {
    bytes = workspace_bytes(*part.plan, problem.of(part.groups[0]), device);
  } else if (is_tiled(*part.plan)) {
    bytes = tiles_bytes(with_groups(problem, part.groups), forced, device);
  }
  return {SizeClass::take(arena, part.groups), arena.take<char>(bytes)};
}

void enqueue_class(const GroupedPotrf& problem, const PotrfClass& part, const Plan* forced,
                   ClassMemory memory, Queue queue) {
  queue.workspace = memory.workspace;
  if (part.groups.size == 1) return enqueue(*part.plan, problem.of(part.groups[0]), queue);
  const SizeClass members(part.groups, memory.table, queue.stream);
  if (is_tiled(*part.plan)) return enqueue_tiles(with_groups(problem, part.groups), forced, members, queue);
  enqueue(*part.plan, {part.shape, problem.uplo, pointer_array(problem.a, 0), problem.info}, members, queue);
}

}  // namespace

size_t workspace_bytes(const GroupedPotrf& problem, const Plan* forced, const DeviceFacts& device) {
  Arena counter;
  for (const PotrfClass& part : classes_of(problem, forced, device))
    lay_out(counter, problem, part, forced, device);
  return counter.bytes();
}

void enqueue(const GroupedPotrf& problem, const Plan* forced, const Queue& queue) {
  const std::vector<PotrfClass> classes = classes_of(problem, forced, queue.device);
  const int count = static_cast<int>(classes.size()), branches = std::min(count, kBranches);
  Arena arena(queue.workspace);
  std::vector<ClassMemory> memory;
  memory.reserve(count);
  for (const PotrfClass& part : classes)
    memory.push_back(lay_out(arena, problem, part, forced, queue.device));
  fork_join(queue, branches, [&](int branch, const Queue& on) {
    for (int c = branch; c < count; c += branches) enqueue_class(problem, classes[c], forced, memory[c], on);
  });
}

}  // namespace bd::cuda
