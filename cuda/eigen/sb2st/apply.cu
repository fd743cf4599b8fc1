// Applies the packed rhombi to the eigenvectors: the groups in ascending order, and each group's rhombi in
// descending order.
//
// A block's task is one pass (back_layout.hpp) over a few strips, a warp each. In each *step* a warp loads
// one piece (rhombus_products.cuh), applies one rhombus of each of the pass's groups, and stores one piece;
// those between stay in its registers. The next pass over a strip follows behind it, in another block,
// so even a few strips keep the GPU busy. Blocks take their tasks in the order of the passes, so they wait
// only for blocks that run.
//
// The rhombi go through a pipeline in shared memory. Warps wait for each other only through its mbarriers,
// and for a token to the tensor cores.
#include "eigen/sb2st/rhombus_products.cuh"
#include "eigen/sb2st/sb2st.hpp"
#include "ptx/flags.cuh"
#include "ptx/named_barrier.cuh"
#include "runtime/each_type.hpp"

namespace bd::cuda {
namespace {

constexpr int kUnit = 4;  ///< Of warps: a warpgroup, and a warp for each tensor core.

template <class T>
struct ApplyJob : ChaseBackLayout<T> {
  Strips<Real<T>> strips;
  int batch;
  int wanted_strips;
  int blocks_per_matrix;
  float lag;  ///< The part of its steps by which a pass may trail the one before it, at no cost.
};

/// The rhombi of one pass, in the order of their use. In step t, group `first + i` has its rhombus `first + i
/// - t`, if that is not negative.
template <class Product, class T = typename Product::Scalar>
class RhombusPipeline {
  static constexpr int kStages = Product::kStages;
  static constexpr int kBytes = ChaseBackLayout<T>::kPackedElements * sizeof(Real<T>);

 public:
  struct Shared {
    alignas(16) char stages[kStages][kBytes];
    Mbarrier full[kStages], empty[kStages];
    int task;

    /// A barrier must follow.
    __device__ void init(int threads) {
      for (Mbarrier& barrier : full) barrier.init(Product::kBulkCopies ? 1 : threads);
      for (Mbarrier& barrier : empty) barrier.init(threads);
    }
  };

  __device__ RhombusPipeline(Shared& shared, const Real<T>* packed, int first, int threads)
      : shared_(shared),
        packed_(reinterpret_cast<const char*>(packed)),
        threads_(threads),
        first_(first),
        next_group_(max(first, 0)) {
#pragma unroll 1
    for (int i = 0; i < (kStages + 1) / 2; ++i) refill();
  }

  /// Starts one more copy, unless all have been started.
  __device__ __forceinline__ void refill() {
    if (!copies_ || next_group_ == first_ + kGroupsPerPass<T>) return;
    const char* const from = packed_ + (rhombi_before(next_group_) + next_group_ - next_step_) * kBytes;
    const unsigned stage = filled_ % kStages;
    shared_.empty[stage].wait(filled_ / kStages - 1);
    if constexpr (Product::kBulkCopies) {
      if (elect_one()) {
        shared_.full[stage].arrive_expecting(kBytes);
        cp_async_bulk(shared_.stages[stage], from, kBytes, shared_.full[stage]);
      }
    } else {
#pragma unroll 1
      for (int offset = 16 * threadIdx.x; offset < kBytes; offset += 16 * threads_)
        cp_async_16(shared_.stages[stage] + offset, from + offset);
      shared_.full[stage].arrive_after_copies();
    }
    ++filled_;
    if (++next_group_ == first_ + kGroupsPerPass<T>) next_group_ = max(first_, ++next_step_);
  }

  __device__ __forceinline__ const char* next() const {
    shared_.full[used_ % kStages].wait(used_ / kStages);
    return shared_.stages[used_ % kStages];
  }

  __device__ __forceinline__ void release() {
    shared_.empty[used_ % kStages].arrive();
    ++used_;
  }

 private:
  Shared& shared_;
  const char* packed_;
  bool copies_ = !Product::kBulkCopies || warp_index() == 0;
  int threads_, first_, next_group_, next_step_ = 0;
  unsigned filled_ = 0, used_ = 0;
};

/// Only the warpgroup that has it starts its products. Otherwise they fall into step, and then all leave the
/// tensor cores idle at the same time. Each waits at a hardware barrier of its own, which the one before it
/// reaches too.
class Token {
 public:
  __device__ explicit Token(int warpgroups) : own_(warp_index() / kUnit), count_(warpgroups) {
    if (own_ + 1 == count_) pass_on();
  }

  __device__ __forceinline__ void take() const {
    if (count_ > 1) bar_sync(1 + own_, 2 * kUnit);
  }

  __device__ __forceinline__ void pass_on() const {
    if (count_ > 1) bar_arrive(own_ + 1 == count_ ? 1 : 2 + own_, 2 * kUnit);
  }

  __device__ __forceinline__ void end() const {
    if (own_ == 0) take();
  }

 private:
  int own_, count_;
};

template <class Product, class T = typename Product::Scalar>
__device__ __forceinline__ void run_pass(const ApplyJob<T>& job) {
  constexpr int kGroups = kGroupsPerPass<T>;
  auto& shared = *dynamic_shared<typename RhombusPipeline<Product>::Shared>();
  const int warps = blockDim.x / kWarpSize;
  const auto first_strip = [&](int task) { return task % job.blocks_per_matrix * warps; };
  // The warpgroups that have no strip leave.
  const auto threads_for = [&](int task) {
    return min(warps, ceil_div(job.wanted_strips - first_strip(task), kUnit) * kUnit) * kWarpSize;
  };
  if (threadIdx.x == 0) {
    shared.task = atomic_increment(job.counters);
    shared.init(threads_for(shared.task));
  }
  __syncthreads();
  const int task = from_lane(shared.task, 0), pass = task / job.blocks_per_matrix / job.batch,
            threads = threads_for(task);
  if (warp_index() * kWarpSize >= threads) return;
  const int64_t matrix = task / job.blocks_per_matrix % job.batch;
  // The first pass may have fewer groups.
  const int first = groups_of(job.strips.n) - (job.passes - pass) * kGroups, steps = first + kGroups;
  RhombusPipeline<Product> pipeline(shared, job.packed[matrix], first, threads);
  const Token token(Product::kPassesToken ? threads / (kUnit * kWarpSize) : 1);

  const int index = first_strip(task) + warp_index();
  const bool wanted = index < job.wanted_strips;
  const Strip<Real<T>> strip(job.strips, matrix, index * kSquareEdge);
  int* const finished = job.counters + 1 + (matrix * job.wanted_strips + index) * job.passes + pass;
  int arrived = wanted ? 0 : steps;  // The steps of the previous pass that are known to be finished.
  const auto load_for = [&](int step) {
    while (step < first && arrived <= step) arrived = from_lane(load_acquire(finished - 1), 0);
    return Piece<T>::load(strip, first - 1 - step);
  };
  const auto publish = [&](int count) {
    __syncwarp();
    if (wanted && lane_index() == 0) store_release(finished, count);
  };

  typename Product::Held held[kGroups];
#pragma unroll
  for (int i = 0; i < kGroups; ++i) held[i] = Product::hold(Piece<T>::load(strip, first + i));
  Piece<T> ahead = load_for(0);
  // Publishing takes a fence, so it is done no more often than the next pass needs.
  const int interval = max(1, static_cast<int>(steps * job.lag));
  int next_published = interval;
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    typename Product::Held carry = Product::hold(ahead);
    Piece<T> result;
#pragma unroll
    for (int i = 0; i < kGroups; ++i) {
      const bool is_last = i + 1 == kGroups;
      if (!is_last && first + i < step) continue;
      const char* const packed = pipeline.next();
      token.take();
      Product::apply(packed, carry, held[i], result, [&] {
        token.pass_on();
        pipeline.refill();
        if (!is_last) return;
        // By now the stores have landed, so the fence is short.
        if (step == next_published) {
          publish(step);
          next_published += interval;
        }
        if constexpr (Product::kLoadsAhead) {
          ahead = load_for(step + 1);
        } else {
          Piece<T>::prefetch(strip, first - 3 - step);
        }
      });
      pipeline.release();
    }
    result.store(strip, steps - 1 - step);
    if (!Product::kLoadsAhead) ahead = load_for(step + 1);
  }
  publish(steps);
  token.end();
}

template <class Product>
__global__ void __launch_bounds__(Product::kWarps* kWarpSize, 1)
    apply_pass(const __grid_constant__ ApplyJob<typename Product::Scalar> job) {
  if constexpr (Product::kCompiled) run_pass<Product>(job);
}

template <class Product, class T>
void launch_passes(int batch, const Strips<Real<T>>& strips, const ChaseBackLayout<T>& layout,
                   const Queue& queue) {
  const int wanted = ceil_div(strips.count, kSquareEdge);
  // About a third of the passes over a strip can run at once.
  int warps = Product::kWarps;
  while (warps > kUnit &&
         int64_t{batch} * ceil_div(wanted, warps) * ceil_div(layout.passes, 3) < queue.device.multiprocessors)
    warps -= kUnit;
  const int blocks = ceil_div(wanted, warps);
  warps = ceil_div(ceil_div(wanted, blocks), kUnit) * kUnit;
  zero_bytes(layout.counters, layout.counters_for(batch, strips.count) * sizeof(int), queue.stream);
  const Grid grid{blocks_for(int64_t{batch} * blocks * layout.passes), dim3(warps * kWarpSize),
                  sizeof(typename RhombusPipeline<Product>::Shared)};
  // The passes that run at once then span a quarter of the steps.
  const float lag = std::min(1.0F, static_cast<float>(batch) * blocks / (4 * queue.device.multiprocessors));
  launch(apply_pass<Product>, grid, queue.stream, ApplyJob<T>{layout, strips, batch, wanted, blocks, lag});
}

}  // namespace

template <class T>
void apply_rhombi(int batch, const Strips<Real<T>>& strips, const ChaseBackLayout<T>& layout,
                  const Queue& queue) {
  if constexpr (sizeof(Real<T>) == sizeof(double)) {
    launch_passes<BundledProduct<T>>(batch, strips, layout, queue);
  } else if (queue.device.wgmma) {
    launch_passes<ExplicitProduct<T, true>>(batch, strips, layout, queue);
  } else {
    launch_passes<ExplicitProduct<T, false>>(batch, strips, layout, queue);
  }
}

BD_INSTANTIATE(apply_rhombi);

}  // namespace bd::cuda
