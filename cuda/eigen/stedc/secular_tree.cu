// The secular equations of every merge, with a thread or a group of lanes for each index.
//
// A block takes consecutive indices of one leaf. Blocks are numbered so that the last leaves, which may be
// mostly padding, start last, and the full ones spread over all multiprocessors.
#include "eigen/overlap.hpp"
#include "eigen/stedc/stedc.hpp"
#include "ptx/cp_async.cuh"
#include "ptx/flags.cuh"
#include "warp/lane_group.cuh"

namespace bd::cuda {
namespace {

/// Leaves registers for several poles at a time. Left to itself, the compiler takes them one by one, which
/// pays only in the later levels of single precision on a full device.
template <class R>
constexpr int kBlocksAtOnce = sizeof(R) == sizeof(float) ? 7 : 5;
template <class R, class Lanes>
constexpr int kStepsAtOnce = sizeof(R) == sizeof(float) && Lanes::kSize == 1 ? 0 : kBlocksAtOnce<R>;

template <class R>
struct LeafArrays {
  Ends<R> pairs[kTileEdge], members[kTileEdge];
  Pole<R> poles[kTileEdge];
  Spacing<R> spacings[kTileEdge];
  RankedRoot<R> roots[kTileEdge];
  R keys[kTileEdge], off_diagonal[kTileEdge];
};

/// One thread's view of its matrix.
template <class R, class Lanes = OneLane>
class TreeThread {
  static constexpr int kIndices = kTileEdge / Lanes::kSize;

 public:
  __device__ explicit TreeThread(const StedcJob<R>& job)
      : job_(job), matrix_(blockIdx.x % job.batch), origin_(blockIdx.x / job.batch * kIndices) {}

  __device__ int origin() const { return origin_; }
  __device__ int index() const { return origin_ + threadIdx.x / Lanes::kSize; }
  __device__ const R* diagonal() const { return job_.diagonal + matrix_ * job_.tree.n(); }
  __device__ const R* off_diagonal() const { return job_.off_diagonal + matrix_ * job_.tree.n(); }
  __device__ Pole<R>* rows(int level) const { return job_.spectrum.rows + start(level); }
  __device__ Column<R>* columns(int level) const { return job_.spectrum.columns + start(level); }

  __device__ MergeArrays<R> arrays(const Span& node) const {
    return job_.spectrum.arrays.from(matrix_ * job_.tree.padded() + node.first);
  }

  /// The node, above the leaves, that holds this block's indices.
  __device__ Span span(int level) const { return job_.tree.span(level, origin_); }

  /// Hands a pair from `level` to the next, or leaves it as a result.
  __device__ void hand_to_parent(int level, const Ends<R>& pair) const {
    if (level < job_.tree.levels()) {
      const Span next = span(level + 1);
      return Merge<R>(arrays(next), next, off_diagonal(), job_.tree.n()).enter(pair);
    }
    if (pair.index >= job_.n()) return;
    const Scaling<R> scaling(job_.components.member(matrix_, pair.index).field);
    job_.values[matrix_ * job_.n() + pair.index] = scaling.undo(pair.value * (1 / kSecularScale<R>));
  }

 private:
  __device__ int64_t start(int level) const { return Spectrum<R>::start(job_.tree, matrix_, level); }

  const StedcJob<R>& job_;
  int64_t matrix_;
  int origin_;
};

/// All levels within a leaf, in shared memory, with a barrier before each step.
template <class R>
__global__ void __launch_bounds__(kTileEdge, kBlocksAtOnce<R>)
    solve_leaves(const __grid_constant__ StedcJob<R> job) {
  wait_for_previous_kernel();
  let_next_kernel_start();
  LeafArrays<R>& shared = *dynamic_shared<LeafArrays<R>>();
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
    const Span span = MergeTree::leaf_span(level, mine);
    const Merge<R> merge(arrays.from(span.first), span, shared.off_diagonal, n - thread.origin());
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
  thread.hand_to_parent(kLeafLevels, pair);
}

enum class Step { sort, roots, couplings, pairs };

/// Starts copying a node's array to `shared`, points the array there, and returns the copy's end.
template <class Record>
__device__ __forceinline__ char* copy_to_shared(Record*& array, const Span& span, char* shared) {
  const char* const from = reinterpret_cast<const char*>(array);
  const int bytes = span.size() * sizeof(Record);
  for (int i = 16 * threadIdx.x; i < bytes; i += 16 * kTileEdge) cp_async_16(shared + i, from + i);
  array = reinterpret_cast<Record*>(shared);
  return shared + bytes;
}

template <class R>
constexpr size_t staged_bytes_per_index(Step step) {
  return step == Step::sort ? sizeof(R) : sizeof(Pole<R>) + (step == Step::pairs ? sizeof(Ends<R>) : 0);
}

/// One step of a later level. If `staged`, what its loop reads is copied to shared memory, before one
/// barrier.
template <class R, class Lanes, Step kStep>
__global__ void __launch_bounds__(kTileEdge, kStepsAtOnce<R, Lanes>)
    merge_step(const __grid_constant__ StedcJob<R> job, int level, bool staged) {
  wait_for_previous_kernel();
  let_next_kernel_start();
  const TreeThread<R, Lanes> thread(job);
  const Span span = thread.span(level);
  MergeArrays<R> arrays = thread.arrays(span);
  if (staged) {
    char* const shared = dynamic_shared<char>();
    if constexpr (kStep == Step::sort) copy_to_shared(arrays.keys, span, shared);
    if constexpr (kStep == Step::roots) copy_to_shared(arrays.poles, span, shared);
    if constexpr (kStep == Step::couplings) copy_to_shared(arrays.spacings, span, shared);
    if constexpr (kStep == Step::pairs)
      copy_to_shared(arrays.members, span, copy_to_shared(arrays.poles, span, shared));
  }
  const Merge<R, Lanes> merge(arrays, span, thread.off_diagonal(), job.tree.n());
  cp_async_wait_all();
  __syncthreads();
  if constexpr (kStep == Step::sort) merge.sort(thread.index());
  if constexpr (kStep == Step::roots) merge.find_root(thread.index());
  if constexpr (kStep == Step::couplings) merge.find_coupling(thread.index());
  if constexpr (kStep == Step::pairs) {
    thread.hand_to_parent(level, merge.find_pair(thread.index(), thread.rows(level), thread.columns(level)));
  }
}

template <class R, class Lanes, Step... kSteps>
void launch_steps(const StedcJob<R>& job, int level, const Queue& queue) {
  constexpr size_t kMostStaged = size_t{32} * 1024;
  const auto launch_step = [&](auto kernel, Step step) {
    const size_t bytes = job.tree.width(level) * kTileEdge * staged_bytes_per_index<R>(step);
    const bool staged = bytes <= kMostStaged;
    launch_following(kernel,
                     {dim3(job.batch * job.tree.tiles() * Lanes::kSize), kTileEdge, staged ? bytes : 0},
                     queue, job, level, staged);
  };
  (launch_step(merge_step<R, Lanes, kSteps>, kSteps), ...);
}

template <class R, class Lanes>
constexpr auto solve_level = launch_steps<R, Lanes, Step::sort, Step::roots, Step::couplings, Step::pairs>;

}  // namespace

template <class R>
void solve_secular_tree(const StedcJob<R>& job, const Queue& queue) {
  const int leaves = job.batch * job.tree.tiles();
  launch_following(solve_leaves<R>, {dim3(leaves), kTileEdge, sizeof(LeafArrays<R>)}, queue, job);
  const int leaves_each = leaves / queue.device.multiprocessors;
  const auto solve = leaves_each >= 4   ? solve_level<R, OneLane>
                     : leaves_each >= 1 ? solve_level<R, LaneGroup<4>>
                                        : solve_level<R, LaneGroup<8>>;
  for (int level = kLeafLevels + 1; level <= job.tree.levels(); ++level) solve(job, level, queue);
}

template void solve_secular_tree(const StedcJob<float>&, const Queue&);
template void solve_secular_tree(const StedcJob<double>&, const Queue&);

}  // namespace bd::cuda
