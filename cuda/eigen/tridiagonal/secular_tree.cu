// Every merge's secular equation, a thread per index. A block takes one tile of indices of one matrix.
#include "eigen/finish_stages.hpp"

namespace bd::cuda {
namespace {

template <class R>
struct LeafArrays {
  Ends<R> pairs[kTileEdge], members[kTileEdge];
  Pole<R> poles[kTileEdge];
  Spacing<R> spacings[kTileEdge];
  RankedRoot<R> roots[kTileEdge];
  R keys[kTileEdge], off_diagonal[kTileEdge];
};

/// One thread's view of its matrix.
template <class R>
class TreeThread {
 public:
  __device__ explicit TreeThread(const FinishJob<R>& job)
      : job_(job),
        matrix_(blockIdx.x / job.tree.tiles()),
        origin_(blockIdx.x % job.tree.tiles() * kTileEdge) {}

  __device__ int origin() const { return origin_; }
  __device__ int index() const { return origin_ + threadIdx.x; }
  __device__ const R* diagonal() const { return job_.diagonal + matrix_ * job_.tree.n(); }
  __device__ const R* off_diagonal() const { return job_.off_diagonal + matrix_ * job_.tree.n(); }
  __device__ Pole<R>* rows(int level) const { return job_.spectrum.rows + start(level); }
  __device__ Column<R>* columns(int level) const { return job_.spectrum.columns + start(level); }

  /// The merge, above the leaves, that holds this block's indices.
  __device__ Merge<R> merge(int level) const {
    const MergeArrays<R>& all = job_.spectrum.arrays;
    const int64_t skip = matrix_ * job_.tree.padded();
    return {{all.pairs + skip, all.keys + skip, all.poles + skip, all.members + skip, all.spacings + skip,
             all.roots + skip},
            job_.tree.span(level, origin_),
            off_diagonal(),
            job_.tree.n()};
  }

  /// Hands a pair from `level` to the next, or leaves it as a result.
  __device__ void pass_on(int level, const Ends<R>& pair) const {
    if (level < job_.tree.levels()) return merge(level + 1).enter(pair);
    job_.spectrum.values[matrix_ * job_.tree.padded() + pair.index] = pair.value * (1 / kSecularScale<R>);
  }

 private:
  __device__ int64_t start(int level) const { return Spectrum<R>::start(job_.tree, matrix_, level); }

  const FinishJob<R>& job_;
  int64_t matrix_;
  int origin_;
};

/// All levels within a leaf, in shared memory, with a barrier before each step.
template <class R>
__global__ void __launch_bounds__(kTileEdge) solve_leaves(const __grid_constant__ FinishJob<R> job) {
  __shared__ LeafArrays<R> shared;
  const MergeArrays<R> arrays{shared.pairs,   shared.keys,     shared.poles,
                              shared.members, shared.spacings, shared.roots};
  const TreeThread<R> thread(job);
  const int mine = threadIdx.x, n = job.tree.n();
  shared.off_diagonal[mine] = thread.index() + 1 < n ? thread.off_diagonal()[thread.index()] : R{0};
  Ends<R> pair = single_pair(thread.diagonal(), thread.off_diagonal(), n, thread.index());
  pair.index = mine;
  __syncthreads();
#pragma unroll 1
  for (int level = 1; level <= kLeafLevels; ++level) {
    const Merge<R> merge(arrays, MergeTree::leaf_span(level, mine), shared.off_diagonal, kTileEdge);
    merge.enter(pair);
    __syncthreads();
    merge.sort(mine);
    __syncthreads();
    merge.find_root(mine);
    __syncthreads();
    merge.find_coupling(mine);
    __syncthreads();
    pair =
        merge.find_pair(mine, thread.rows(level) + thread.origin(), thread.columns(level) + thread.origin());
  }
  pair.index += thread.origin();
  thread.pass_on(kLeafLevels, pair);
}

enum class Step { sort, roots, couplings, pairs };

/// One step of a later level, in global memory, with no barrier.
template <class R, Step kStep>
__global__ void __launch_bounds__(kTileEdge) merge_step(const __grid_constant__ FinishJob<R> job, int level) {
  const TreeThread<R> thread(job);
  const Merge<R> merge = thread.merge(level);
  if constexpr (kStep == Step::sort) merge.sort(thread.index());
  if constexpr (kStep == Step::roots) merge.find_root(thread.index());
  if constexpr (kStep == Step::couplings) merge.find_coupling(thread.index());
  if constexpr (kStep == Step::pairs) {
    thread.pass_on(level, merge.find_pair(thread.index(), thread.rows(level), thread.columns(level)));
  }
}

}  // namespace

template <class R>
void solve_secular_tree(const FinishJob<R>& job, const Queue& queue) {
  const Grid grid{dim3(job.batch * job.tree.tiles()), kTileEdge};
  launch(solve_leaves<R>, grid, queue.stream, job);
  for (int level = kLeafLevels + 1; level <= job.tree.levels(); ++level) {
    for (const auto step : {merge_step<R, Step::sort>, merge_step<R, Step::roots>,
                            merge_step<R, Step::couplings>, merge_step<R, Step::pairs>}) {
      launch(step, grid, queue.stream, job, level);
    }
  }
}

template void solve_secular_tree(const FinishJob<float>&, const Queue&);
template void solve_secular_tree(const FinishJob<double>&, const Queue&);

}  // namespace bd::cuda
