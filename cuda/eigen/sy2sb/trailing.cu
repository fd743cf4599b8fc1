// One pass over the lower triangle of a trailing matrix, which does two things to each entry while it is in
// registers: the update A - V W' - W V' of one panel, and the product Y = A V with the next panel's V.
//
// Block (x, y) has share y of matrix x's steps (cells.hpp). Each warp has some rows of the slab, and keeps
// their operands and their sums of Y in registers. The operands of a step's columns come through shared
// memory, in two stages. What the step's adjoint adds to Y is summed over the warps through shared memory
// too, in two buffers and one step late, so that a step needs one barrier.
//
// Every other pass runs backwards, and so begins with what the last one left in L2.
#include "eigen/overlap.hpp"
#include "eigen/sy2sb/operands.cuh"
#include "eigen/sy2sb/sy2sb.hpp"
#include "ptx/cp_async.cuh"
#include "ptx/flags.cuh"
#include "runtime/each_type.hpp"

namespace bd::cuda {
namespace {

template <class T>
struct TrailingShared {
  using Shape = CellShape<T>;

  char records[2][Shape::kRecordBytes];
  char sums[2][kCellWarps][Shape::kOperandBytes];
};

/// A warp's rows of a slab.
template <class T>
class WarpRows {
  using R = Real<T>;
  using Shape = CellShape<T>;
  static constexpr int kParts = Shape::kParts, kGroups = Shape::kWarpGroups, kStepGroups = Shape::kStepGroups;
  static constexpr int kStacks = kGroups * kParts / 2;
  static constexpr int kStepStacks = Shape::kStepStacks;
  static constexpr int kGroupStacks = Shape::kGroupReals / kStackElements;

  using Whole = PackedRows<R, kCellGroups>;
  using Across = PackedRows<R, kStepGroups>;
  using Down = PackedRows<R, kGroups>;

 public:
  /// The rows' entries in some groups of columns.
  template <int kColumnGroups>
  struct Entries {
    Stack<R> at[kColumnGroups][kStacks];

    __device__ __forceinline__ void load(R* share) {
#pragma unroll
      for (int i = 0; i < kColumnGroups * kStacks; ++i)
        at[i / kStacks][i % kStacks] = load_stack(share, i / kStacks * kGroupStacks + i % kStacks);
    }

    __device__ __forceinline__ void store(R* share) const {
#pragma unroll
      for (int i = 0; i < kColumnGroups * kStacks; ++i)
        store_stack(share, i / kStacks * kGroupStacks + i % kStacks, at[i / kStacks][i % kStacks]);
    }
  };
  using Step = Entries<kStepGroups>;

  /// Where a lane's entries begin, in some groups of a cell in global memory.
  static __device__ __forceinline__ R* share_of(R* groups) {
    return lane_share(groups + place_in_cell() * kStacks * kStackElements);
  }

  /// `records` are those of the rows' cell.
  __device__ __forceinline__ explicit WarpRows(const char* records) {
    const int first = place_in_cell() * kGroups;
    const auto lines = [&](int group, RecordOperand operand, int line) {
      return records + group / kStepGroups * Shape::kRecordBytes + operand * Shape::kOperandBytes +
             line * kLineBytes;
    };
    const R minus = -*reinterpret_cast<const R*>(records + 3 * Shape::kOperandBytes);
    records += first / kStepGroups * Shape::kRecordBytes;
#pragma unroll
    for (int f = 0; f < 2 * kStacks; ++f) {
      scales_[f / 2] = update_scale<T>(lines(f / kParts, kOldV, 0), kIsComplex<T> ? f / 2 : 0);
      const int line = f % (kStepGroups * kParts) * Whole::kLines;
      v_[f] = Whole::load(lines(f / kParts, kOldV, line));
      w_[f] = Whole::load(lines(f / kParts, kOldW, line));
      // Left operands need their registers in another order than loads give. New values are made in that
      // order, where loaded ones would be moved there for every product.
#pragma unroll
      for (int k = 0; k < kCellGroups; ++k)
        v_[f].at[k] = v_[f].at[k].times_sign_of(minus), w_[f].at[k] = w_[f].at[k].times_sign_of(minus);
    }
#pragma unroll
    for (int f = 0; f < kCellGroups * kParts; ++f) {
#pragma unroll
      for (int g = 0; g < kGroups; g += Packed<R>::kPerLine) {
        Packed<R>::load(adjoint_[f].at + g,
                        lines(g, kNewAdjoint, f * Across::kLines + g % kStepGroups / Packed<R>::kPerLine));
      }
    }
  }

  __device__ __forceinline__ void update(Step& step, const char* record) const {
#pragma unroll
    for (int g = 0; g < kStepGroups; ++g) {
      Whole v[kParts], w[kParts];
      load_group(w, record + kOldW * Shape::kOperandBytes, g);
      load_group(v, record + kOldV * Shape::kOperandBytes, g);
#pragma unroll
      for (int s = 0; s < kStacks; ++s) {
        Stack<R> change =
            scaled(stack_product<T, false>(v_ + 2 * s, w), update_scale<T>(record, kIsComplex<T> ? g : 0));
        add_scaled(change, stack_product<T, false>(w_ + 2 * s, v), scales_[s]);
        add_scaled(step.at[g][s], change, R{1});
      }
    }
  }

  /// Adds to the rows' sums, and writes those of the step's columns.
  __device__ __forceinline__ void multiply(const Step& step, const char* record, R* column_sums) {
    R largest = 0;
#pragma unroll
    for (int i = 0; i < kStepGroups * kStacks; ++i)
      largest = std::fmax(largest, largest_of(step.at[i / kStacks][i % kStacks]));
    const OperandScale<R> scale(largest_in_warp(largest));
    Across across[2 * kStacks];
    Down down[2 * kStepStacks];
#pragma unroll
    for (int i = 0; i < kStepGroups * 2 * kStacks; ++i) {
      const int g = i % kStepGroups, f = i / kStepGroups;
      const Stack<R>& stack = step.at[g][f / 2];
      across[f].at[g] = Packed<R>::of(f % 2 == 0 ? stack.top : stack.bottom, scale.factor);
      down[g * kParts + f % kParts].at[f / kParts] = across[f].at[g].turned();
    }
    const R inverse = scale.inverse * unit_scale<R>().inverse;
    const OwnStacks<R> to(column_sums, kCellGroups * kStepStacks);
#pragma unroll
    for (int c = 0; c < kCellGroups; ++c) {
      Across adjoint[kParts];
      load_group(adjoint, record + kNewAdjoint * Shape::kOperandBytes, c);
#pragma unroll
      for (int s = 0; s < kStacks; ++s)
        add_scaled(sums.at[c][s], stack_product<T, false>(across + 2 * s, adjoint), inverse);
    }
#pragma unroll
    for (int c = 0; c < kCellGroups; ++c) {
#pragma unroll
      for (int s = 0; s < kStepStacks; ++s) {
        const Stack<R> sum = stack_product<T, true>(down + 2 * s, adjoint_ + c * kParts);
        to.set(c * kStepStacks + s, scaled(sum, inverse));
      }
    }
  }

  Entries<kCellGroups> sums{};

 private:
  static __device__ __forceinline__ int place_in_cell() {
    return static_cast<int>(threadIdx.x) / kWarpSize % Shape::kWarpsPerCell;
  }

  Whole v_[2 * kStacks], w_[2 * kStacks];
  Down adjoint_[kCellGroups * kParts];
  R scales_[kStacks];
};

/// A thread's share of the sums of a step's columns.
template <class T>
using SumShare = Pack<Real<T>, CellShape<T>::kOperandBytes / kCellThreads / sizeof(Real<T>)>;

template <class T>
__device__ __forceinline__ SumShare<T> sum_over_warps(const char (*buffers)[CellShape<T>::kOperandBytes]) {
  const auto share = [&](int warp) {
    return reinterpret_cast<const SumShare<T>*>(buffers[warp])[threadIdx.x];
  };
  SumShare<T> sum = share(0);
#pragma unroll
  for (int warp = 1; warp < kCellWarps; ++warp) {
    const SumShare<T> term = share(warp);
#pragma unroll
    for (size_t i = 0; i < sizeof(sum) / sizeof(Real<T>); ++i) sum.at[i] += term.at[i];
  }
  return sum;
}

/// Takes `count` steps along a slab, the first being `step`.
template <class T>
__device__ __forceinline__ void walk_slab(const Sy2sbJob<T>& job, int slab, int top_row, int step, int count,
                                          int direction) {
  using R = Real<T>;
  using Shape = CellShape<T>;
  using Rows = WarpRows<T>;
  constexpr int kStepReals = Shape::kStepGroups * Shape::kGroupReals;
  auto& shared = *held_in_register(dynamic_shared<TrailingShared<T>>());
  const int64_t matrix = blockIdx.x;
  const int warp = warp_index(), row = top_row + warp / Shape::kWarpsPerCell;
  // Steps are counted from the end of the warp's rows here, so those that it takes are negative.
  const int end = (row + 1) * Shape::kStepsPerCell;
  R* const entries = computed_here(Rows::share_of(job.triangle.at(matrix, cell_index(row + 1, 0))));
  const char* const records = computed_here(job.record(matrix, end) + 16 * threadIdx.x);
  char* const column_sums =
      computed_here(reinterpret_cast<char*>(job.column_sums.at(matrix, int64_t{slab} * job.cells + row + 1)) +
                    sizeof(SumShare<T>) * threadIdx.x);
  step -= end;

  typename Rows::Step next{};
  const auto fetch = [&](int at, int stage, bool wanted) {
    const char* const record = pitched(records, at, Shape::kRecordBytes);
#pragma unroll
    for (int done = 0; done < Shape::kRecordBytes; done += 16 * kCellThreads) {
      const int offset = done + 16 * static_cast<int>(threadIdx.x);
      if (wanted && (done + 16 * kCellThreads <= Shape::kRecordBytes || offset < Shape::kRecordBytes))
        cp_async_16(shared.records[stage] + offset, record + done);
    }
    if (wanted && at < 0) next.load(pitched(entries, at, kStepReals));
  };
  const auto finish = [&](int at, int buffer, bool wanted) {
    const SumShare<T> sum = sum_over_warps<T>(shared.sums[buffer]);
    if (wanted) store_whole(pitched(column_sums, at, Shape::kOperandBytes), sum);
  };
  fetch(step, 0, true);
  const bool has_steps = min(step, step + (count - 1) * direction) < 0;
  Rows rows(job.record(matrix, (has_steps ? row : top_row + Shape::kSlabCells - 1) * Shape::kStepsPerCell));
#pragma unroll 1
  for (int k = 0; k < count; ++k, step += direction) {
    typename Rows::Step current = next;
    R* const own_sums = reinterpret_cast<R*>(shared.sums[k % 2][warp]);
    cp_async_wait_all();
    __syncthreads();
    fetch(step + direction, (k + 1) % 2, k + 1 < count);
    if (step < 0) {
      rows.update(current, shared.records[k % 2]);
      finish(step - direction, (k + 1) % 2, k > 0);
      current.store(pitched(entries, step, kStepReals));
      rows.multiply(current, shared.records[k % 2], own_sums);
    } else {
      finish(step - direction, (k + 1) % 2, k > 0);
    }
    if (step >= -Shape::kStepsPerCell) {  // A cell on the diagonal is whole, and those above it do not exist.
#pragma unroll
      for (int s = 0; s < kCellGroups * Shape::kStepStacks; ++s) OwnStacks<R>(own_sums, s + 1).set(s, {});
    }
  }
  rows.sums.store(
      Rows::share_of(job.row_sums.at(matrix, (blockIdx.y + slab) * Shape::kSlabCells + row - top_row)));
  __syncthreads();
  finish(step - direction, (count + 1) % 2, true);
}

template <class T>
__global__ void __launch_bounds__(kCellThreads, 1)
    update_and_multiply(const __grid_constant__ Sy2sbJob<T> job, TrailingSchedule<T> schedule) {
  const int from = static_cast<int>(blockIdx.y) * schedule.share;
  const int to = min(from + schedule.share, schedule.steps());
  const int first_slab = schedule.slab_of_step(from), last_slab = schedule.slab_of_step(to - 1);
  const bool forwards = schedule.first % 2 == 0;
  wait_for_previous_kernel();
  let_next_kernel_start();
#pragma unroll 1
  for (int visit = 0; visit <= last_slab - first_slab; ++visit) {
    const int slab = forwards ? first_slab + visit : last_slab - visit;
    const int low = max(from, schedule.start(slab)), high = min(to, schedule.start(slab + 1));
    const int shift = schedule.first * CellShape<T>::kStepsPerCell - schedule.start(slab);
    walk_slab(job, slab, schedule.top_row(slab), shift + (forwards ? low : high - 1), high - low,
              forwards ? 1 : -1);
  }
}

}  // namespace

template <class T>
void update_trailing(const Sy2sbJob<T>& job, const TrailingSchedule<T>& schedule, const Queue& queue) {
  static_assert(sizeof(TrailingShared<T>) <= kPortableSharedBytes);
  launch_following(update_and_multiply<T>,
                   {dim3(job.batch, schedule.blocks()), kCellThreads, sizeof(TrailingShared<T>)}, queue, job,
                   schedule);
}

BD_INSTANTIATE(update_trailing);

}  // namespace bd::cuda
