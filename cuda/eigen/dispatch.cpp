#include "eigen/dispatch.hpp"

#include "eigen/ormtr/ormtr.hpp"
#include "eigen/pipeline_branches.hpp"
#include "eigen/sb2st/sb2st.hpp"
#include "eigen/screen.hpp"
#include "eigen/small/solvers.hpp"
#include "eigen/sort.hpp"
#include "eigen/stebz/stebz.hpp"
#include "eigen/stedc/stedc.hpp"
#include "eigen/sy2sb/sy2sb.hpp"
#include "eigen/sytrd/sytrd.hpp"
#include "runtime/fork.hpp"

namespace bd::cuda {
namespace {

template <class T, class R = Real<T>>
void run_stages(const EigenJob<T>& job, const PipelineLayout<T>& layout, const Queue& queue) {
  Reduced<T> reduced = layout.reduced;
  reduced.reflectors = job.a;
  const Tridiagonals<R> tridiagonals{layout.components, job.batch, reduced.diagonal, reduced.off_diagonal};
  screen(job, layout.components, queue);
  if (const auto& two = layout.two_stages) {
    sy2sb(job, layout.components, reduced, two->band, two->sy2sb, queue);
    sb2st(two->band, layout.components.is_split, job.batch, job.vectors, reduced.diagonal,
          reduced.off_diagonal, two->reflectors, two->sb2st, queue);
  } else {
    sytrd(job, layout.components, reduced, *layout.sytrd, queue);
  }
  const StedcJob<R> stedc{tridiagonals,  layout.stedc, MergeTree(job.n),
                          layout.values, layout.ranks, layout.strips};
  job.vectors ? solve_secular_tree(stedc, queue)
              : stebz(tridiagonals, job.subset, layout.values, layout.stebz, queue);
  sort_eigenvalues<R>(
      {layout.components, job.batch, layout.values, layout.ranks, job.w, job.info, job.subset}, queue);
  if (!job.vectors) return;
  form_eigenvectors(stedc, queue);
  if (layout.two_stages)
    apply_chase(job.batch, layout.two_stages->reflectors, layout.strips, layout.chase_back, queue);
  ormtr(job.batch, reduced, layout.strips, layout.ranks, job.a, layout.ormtr, queue);
  restore_rows(job, layout.components, layout.strips, queue);
}

template <class T>
void run_pipeline(const SyevdProblem& problem, Method method, const int* orders, const Queue& queue) {
  const PipelineBranches<T> branches(problem, queue.device, method, queue.fast_math);
  char* workspace = static_cast<char*>(queue.workspace);
  fork_join(queue, branches.count(), [&](int number, Queue on) {
    const auto& branch = branches[number];
    on.device = branch.device;
    auto layout = branches.layout(branch, Arena(workspace));
    workspace += layout.bytes();
    const auto job = EigenJob<T>::of(problem).chunk(branch.start, branch.problem.batch);
    for (int64_t first = 0; first < job.batch; first += layout.chunk) {
      if (orders != nullptr) layout.components.orders = orders + branch.start + first;
      run_stages(job.chunk(static_cast<int>(first), layout.chunk), layout, on);
    }
  });
}

}  // namespace

void enqueue(const Plan& plan, const SyevdProblem& problem, const Queue& queue, EigenState& state,
             const int* orders) {
  const SyevdFamily family = family_for(plan, problem.n);
  const auto in_one_launch = [&](auto zero) {
    const auto job = small::ClassJob<decltype(zero)>::plain(EigenJob<decltype(zero)>::of(problem));
    family == kSyevdThread ? small::solve_per_thread(job, queue) : small::solve_per_column(job, queue);
  };
  switch (family) {
    case kSyevdThread:
    case kSyevdColumns:
      return with_any_scalar(problem.type, in_one_launch);
    case kSyevdPipeline:
      return with_any_scalar(problem.type, [&](auto zero) {
        run_pipeline<decltype(zero)>(problem, static_cast<Method>(plan.parameter), orders, queue);
      });
    case kSyevdCusolver:
      return with_any_scalar(problem.type, [&](auto zero) {
        state.cusolver.solve(EigenJob<decltype(zero)>::of(problem), queue);
      });
  }
}

}  // namespace bd::cuda
