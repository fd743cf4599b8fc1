#include "solve/grouped.hpp"

#include <array>

#include "runtime/fork.hpp"
#include "solve/dispatch.hpp"
#include "solve/own_sizes.hpp"

namespace bd::cuda {
namespace {

constexpr int kSolveBranches = 3;

/// The least k for which count <= 2^k.
int log2_above(int count) { return count > 1 ? 32 - __builtin_clz(count - 1) : 0; }

double bytes_of(Scalar type, const Group& group) {
  return static_cast<double>(size_of(type)) * group.count * group.n * (group.n + 1.0 * group.nrhs);
}

/// Whether a group keeps the whole of an H100 busy for some tens of microseconds. It then gains more from the
/// best kernel for its sizes than from sharing a launch.
bool is_worth_a_call(Scalar type, const Group& group, const DeviceFacts& device) {
  constexpr double kBytes = 6e7, kProducts = 1e9;
  constexpr int kChainsPerMultiprocessor = 4;
  const double n = group.n, parts = is_complex(type) ? 2 : 1;
  return int64_t{group.count} * ceil_div(group.nrhs, kTileEdge) >=
             int64_t{kChainsPerMultiprocessor} * device.multiprocessors &&
         (bytes_of(type, group) >= kBytes || parts * parts * group.count * n * n * group.nrhs >= kProducts);
}

struct SolveClass {
  Groups groups;
  SolveProblem largest;  ///< With the largest order, the most right-hand sides, and all the matrices.
  SolveRoute route;

  [[nodiscard]] bool packed() const { return route.is(kSolvePacked); }
  [[nodiscard]] size_t packed_bytes() const {
    return PackedLayout::bytes(packed_shape(largest, largest.nrhs), largest.batch);
  }
};

/// The groups that get plain calls, and the classes of the others. Within a class, orders are within a factor
/// of 2 and the numbers of right-hand sides within one of 4, except that a few small matrices join larger
/// ones, and that the packed kernel takes any orders together.
class SolveClasses {
 public:
  SolveClasses(const GroupedPotrs& problem, const SolveSettings& settings)
      : problem_(problem), settings_(settings) {
    for (const Group& group : problem.groups) {
      std::vector<Group>& list = is_worth_a_call(problem.type, group, settings.device)
                                     ? alone
                                     : by_sides_[(log2_above(group.nrhs) + 1) / 2];
      if (list.empty()) list.reserve(problem.groups.end() - &group);
      list.push_back(group);
    }
    for (auto row = by_sides_.rbegin(); row != by_sides_.rend(); ++row) {
      std::vector<SolveClass> classes;
      const auto key = [](const Group& group) { return log2_above(std::max(group.n, 4)); };
      for (const Groups groups : cut_by({row->data(), static_cast<int>(row->size())}, key)) {
        const SolveClass next = class_of(groups);
        if (!classes.empty() && absorbs(classes.back(), next)) {
          classes.back().groups.size += groups.size;
          classes.back().largest.batch += next.largest.batch;
          classes.back().largest.nrhs = std::max(classes.back().largest.nrhs, next.largest.nrhs);
        } else {
          classes.push_back(next);
        }
      }
      for (const SolveClass& part : classes) add(part);
    }
    std::stable_sort(shared.begin(), shared.end(),
                     [](const SolveClass& a, const SolveClass& b) { return a.largest.n > b.largest.n; });
  }
  SolveClasses(const SolveClasses&) = delete;
  SolveClasses& operator=(const SolveClasses&) = delete;

  std::vector<Group> alone;
  std::vector<SolveClass> shared;

 private:
  [[nodiscard]] SolveClass class_of(Groups groups) const {
    int nrhs = 0;
    for (const Group& group : groups) nrhs = std::max(nrhs, group.nrhs);
    const SolveProblem largest{{problem_.type, groups[0].n, matrices_in(groups)},
                               problem_.uplo,
                               nrhs,
                               pointer_array(problem_.a, kAnyLd),
                               pointer_array(problem_.b, kAnyLd)};
    return {groups, largest, plan_route(largest, settings_)};
  }

  /// A matrix gets as many blocks as the largest of its class, though most may find nothing to do.
  [[nodiscard]] bool absorbs(const SolveClass& part, const SolveClass& next) const {
    const int multiprocessors = settings_.device.multiprocessors;
    if (part.packed())
      return next.packed() ||
             next.largest.batch * int64_t{ceil_div(part.largest.nrhs, kTileEdge)} <= multiprocessors;
    const int64_t segments = part.route.relayed() ? ceil_div(part.largest.n, kTileEdge) : 1;
    return next.largest.batch * segments * ceil_div(part.largest.nrhs, kSquareEdge) <= 2 * multiprocessors;
  }

  /// Each matrix of a packed class has the room of the largest. Where that passes the workspace's bound, the
  /// class is halved.
  void add(const SolveClass& part) {
    const Groups groups = part.groups;
    if (!part.packed()) return shared.push_back(part);
    if (groups.size == 1) return alone.push_back(groups[0]);
    if (operand_bytes_ == 0) {
      for (const Group& group : problem_.groups) operand_bytes_ += bytes_of(problem_.type, group);
    }
    if (static_cast<double>(part.packed_bytes()) <= workspace_budget(operand_bytes_))
      return shared.push_back(part);
    add(class_of(groups.part(0, groups.size / 2)));
    add(class_of(groups.part(groups.size / 2, groups.size - groups.size / 2)));
  }

  const GroupedPotrs& problem_;
  SolveSettings settings_;
  double operand_bytes_ = 0;                     ///< Summed for the first packed class.
  std::array<std::vector<Group>, 17> by_sides_;  ///< At [k], those with up to 4^k right-hand sides.
};

struct SolveClassMemory {
  SizeClass::Entry* table;
  RelayLayout relay;
};

/// The plain calls and the packed classes take turns with one workspace.
struct SolveLayout {
  std::vector<SolveClassMemory> classes;
  void* in_turns;

  SolveLayout(Arena& arena, const GroupedPotrs& problem, const SolveClasses& parts,
              const SolveSettings& settings) {
    size_t bytes = 0;
    for (const SolveClass& part : parts.shared) {
      classes.push_back(
          {SizeClass::take(arena, part.groups),
           part.route.relayed() ? RelayLayout(arena, part.largest.batch, part.largest.nrhs) : RelayLayout()});
      if (part.packed()) bytes = std::max(bytes, part.packed_bytes());
    }
    for (const Group& group : parts.alone)
      bytes = std::max(bytes, plan_route(problem.of(group), settings).bytes);
    in_turns = arena.take<char>(bytes);
  }
};

}  // namespace

size_t workspace_bytes(const GroupedPotrs& problem, const Plan* forced, const DeviceFacts& device) {
  Arena counter;
  const SolveLayout layout(counter, problem, SolveClasses(problem, {device, forced}), {device, forced});
  return counter.bytes();
}

void enqueue(const GroupedPotrs& problem, const Plan* forced, const Queue& queue) {
  const SolveSettings settings{queue.device, forced};
  const SolveClasses parts(problem, settings);
  Arena arena(queue.workspace);
  const SolveLayout layout(arena, problem, parts, settings);
  // The first branch has whatever takes turns with the workspace.
  std::vector<size_t> in_turns, beside;
  for (size_t c = 0; c < parts.shared.size(); ++c)
    (parts.shared[c].packed() ? in_turns : beside).push_back(c);
  const int first = parts.alone.empty() && in_turns.empty() ? 0 : 1;
  const int others = std::min(static_cast<int>(beside.size()), kSolveBranches - first);
  fork_join(queue, first + others, [&](int branch, Queue on) {
    on.workspace = layout.in_turns;
    const auto enqueue_class = [&](size_t c) {
      const SolveClass& part = parts.shared[c];
      enqueue(*part.route.plan, part.largest, SizeClass(part.groups, layout.classes[c].table, on.stream),
              layout.classes[c].relay, on);
    };
    if (branch < first) {
      for (const Group& group : parts.alone) enqueue(problem.of(group), settings, on);
      for (const size_t c : in_turns) enqueue_class(c);
      return;
    }
    for (size_t k = branch - first; k < beside.size(); k += others) enqueue_class(beside[k]);
  });
}

}  // namespace bd::cuda
