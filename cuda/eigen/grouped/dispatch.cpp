#include "eigen/grouped/dispatch.hpp"

#include "eigen/grouped/layout.hpp"
#include "eigen/small/solvers.hpp"
#include "runtime/fork.hpp"
#include "solve/dispatch.hpp"
#include "steps/steps.hpp"

namespace bd::cuda {
namespace {

ClassSettings settings_of(const GroupedSyevd& problem, const DeviceFacts& device, const Plan* forced) {
  return {problem.type, problem.jobz, false, device, forced};
}

ClassSettings settings_of(const GroupedSypow& problem, const DeviceFacts& device, const Plan* forced) {
  return {problem.type, BD_EIG_MODE_VECTOR, true, device, forced};
}

/// Calls `body` with the groups of each `chunk` matrices, and their number. A group may be cut.
template <class Body>
void for_each_chunk(const EigenClass& one, int chunk, Body body) {
  if (chunk == one.count) return body(one.groups, chunk);
  std::vector<Group> pieces;
  int count = 0;
  const auto flush = [&] {
    body(Groups{pieces.data(), static_cast<int>(pieces.size())}, count);
    pieces.clear();
    count = 0;
  };
  for (Group rest : one.groups) {
    while (rest.count > 0) {
      Group& piece = pieces.emplace_back(rest);
      piece.count = std::min(rest.count, chunk - count);
      rest.first += piece.count, rest.count -= piece.count, count += piece.count;
      if (count == chunk) flush();
    }
  }
  if (count > 0) flush();
}

/// One chunk of a class, on its branch's stream.
class ChunkSolver {
 public:
  ChunkSolver(const EigenClass& one, int count, const ClassSettings& settings, const Queue& queue,
              EigenState& state)
      : class_(one),
        settings_(settings),
        shape_{settings.type, one.order(), count},
        layout_(Arena(queue.workspace), one, count, settings),
        queue_{queue.stream, one.device, queue.fast_math, layout_.solver},
        state_(state) {}

  void run(const GroupedSyevd& problem, Groups groups) const {
    if (class_.groups.size == 1) return solve_plain(problem.of(groups[0]));
    if (!is_copied(class_, settings_)) {
      return solve_in_one_launch({shape_, problem.jobz, problem.uplo, pointer_array(problem.a, 0),
                                  pointer_array(problem.w, 0), problem.info},
                                 members_of(groups), false);
    }
    copy_eigenpairs_out(problem, solve_copies(problem, groups), queue_);
  }

  void run(const GroupedSypow& problem, Groups groups) const {
    std::vector<int> tags(groups.size);
    std::vector<GroupPower> powers;  // Neighbours share an entry if they can, which shortens the upload.
    for (int k = 0; k < groups.size; ++k) {
      const SypowProblem own = problem.of(groups[k]);
      const GroupPower power{own.power, own.rounding(queue_.fast_math ? BD_MATH_FAST : BD_MATH_DEFAULT)};
      if (powers.empty() || !(power == powers.back())) powers.push_back(power);
      tags[k] = static_cast<int>(powers.size()) - 1;
    }
    const PaddedCopies copies = solve_copies(problem, groups, tags.data());
    raise_values(
        copies,
        GroupPowers::send(powers.data(), static_cast<int>(powers.size()), layout_.powers, queue_.stream),
        queue_);
    const Operand vectors = square(copies.matrices), scaled = square(layout_.scaled);
    enqueue(TransferStep{shape_, shape_.n, {View::plain, vectors}, scaled, Extent::all, {}, 0, copies.values},
            queue_);
    Queue multiplying = queue_;
    multiplying.workspace = layout_.product;
    enqueue(ProductStep{shape_, ProductForm::adjoint_right, scaled, vectors, square(layout_.result)},
            SolveSettings{class_.device}, multiplying);
    copy_powers_out(problem, copies, layout_.result, queue_);
  }

 private:
  [[nodiscard]] SizeClass members_of(Groups groups, const int* tags = nullptr) const {
    return {groups, layout_.members, queue_.stream, tags};
  }
  [[nodiscard]] Operand square(const void* base) const {
    return strided(base, shape_.n, int64_t{shape_.n} * shape_.n);
  }

  void solve_plain(const SyevdProblem& problem, const int* orders = nullptr) const {
    const bool fast = queue_.fast_math && settings_.forced == nullptr;
    enqueue(fast ? in_fast_mode(*class_.plan, problem, queue_.device) : *class_.plan, problem, queue_, state_,
            orders);
  }

  void solve_in_one_launch(const SyevdProblem& arrays, const SizeClass& members, bool copied) const {
    with_any_scalar(shape_.type, [&](auto zero) {
      const small::ClassJob<decltype(zero)> job{EigenJob<decltype(zero)>::of(arrays), copied, members};
      class_.plan->family == kSyevdThread ? small::solve_per_thread(job, queue_)
                                          : small::solve_per_column(job, queue_);
    });
  }

  [[nodiscard]] PaddedCopies solve_copies(const GroupedProblem& problem, Groups groups,
                                          const int* tags = nullptr) const {
    const PaddedCopies copies{members_of(groups, tags), shape_,         layout_.matrices,
                              layout_.values,           layout_.orders, layout_.info};
    const SyevdProblem padded{shape_,
                              settings_.jobz,
                              problem.uplo,
                              square(copies.matrices),
                              strided(copies.values, shape_.n, shape_.n),
                              copies.info};
    copy_in(problem, copies, queue_);
    if (class_.in_one_launch()) {
      solve_in_one_launch(padded, copies.members, true);
    } else {
      solve_plain(padded, copies.orders);
    }
    return copies;
  }

  const EigenClass& class_;
  const ClassSettings& settings_;
  Shape shape_;
  ClassLayout layout_;
  Queue queue_;
  EigenState& state_;
};

std::optional<Route> route_of(Groups groups, const ClassSettings& settings) {
  const GroupedLayout layout(groups, settings);
  for (const GroupedLayout::Part& part : layout.parts()) {
    if (part.size_class.plan->family == kSyevdCusolver) return {};
  }
  return Route{"classes", layout.bytes()};
}

template <class Problem>
void enqueue_classes(const Problem& problem, const Plan* forced, const Queue& queue, EigenState& state) {
  const ClassSettings settings = settings_of(problem, queue.device, forced);
  const GroupedLayout layout(problem.groups, settings);
  fork_join(queue, layout.branches(), [&](int branch, Queue on) {
    on.workspace = static_cast<char*>(queue.workspace) + layout.offset_of(branch);
    for (const GroupedLayout::Part& part : layout.parts()) {
      if (part.size_class.branch != branch) continue;
      for_each_chunk(part.size_class, part.chunk, [&](Groups groups, int count) {
        ChunkSolver(part.size_class, count, settings, on, state).run(problem, groups);
      });
    }
  });
}

}  // namespace

std::optional<Route> grouped_route(const GroupedSyevd& problem, const DeviceFacts& device,
                                   const Plan* forced) {
  return route_of(problem.groups, settings_of(problem, device, forced));
}

std::optional<Route> grouped_route(const GroupedSypow& problem, const DeviceFacts& device,
                                   const Plan* forced) {
  return route_of(problem.groups, settings_of(problem, device, forced));
}

void enqueue_grouped(const GroupedSyevd& problem, const Plan* forced, const Queue& queue, EigenState& state) {
  enqueue_classes(problem, forced, queue, state);
}

void enqueue_grouped(const GroupedSypow& problem, const Plan* forced, const Queue& queue, EigenState& state) {
  enqueue_classes(problem, forced, queue, state);
}

}  // namespace bd::cuda
