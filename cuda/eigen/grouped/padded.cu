// A group of lanes takes a column of a copy, or its eigenvalues. There is no shared memory and no barrier.
#include "eigen/grouped/padded.hpp"

#include "core/scans.hpp"
#include "steps/item_groups.cuh"
#include "steps/scan_lanes.cuh"

namespace bd::cuda {
namespace {

/// A lane reads this many entries before it writes any, since the compiler must assume that they overlap.
constexpr int kAhead = 4;

template <class T>
Batch<T> callers(const void* pointers) {
  return pointer_array(pointers, 0).as<T>();
}

/// Column j of a copy, and the lanes that move it.
struct CopyColumn {
  const ItemGroups& groups;
  ClassMember member;
  int64_t number;
  int j;

  /// Sets the rows from `first` to `end` of `to` to `entry(row)`.
  template <class T, class Entry>
  __device__ __forceinline__ void fill(T* to, int first, int end, Entry entry) const {
    const int lanes = groups.lanes();
#pragma unroll 1
    for (int top = first + groups.lane(); top < end; top += kAhead * lanes) {
      T values[kAhead];
#pragma unroll
      for (int k = 0; k < kAhead; ++k) values[k] = entry(min(top + k * lanes, end - 1));
#pragma unroll
      for (int k = 0; k < kAhead; ++k) {
        if (top + k * lanes < end) to[top + k * lanes] = values[k];
      }
    }
  }

  template <class T>
  [[nodiscard]] __device__ T* of_caller(const Batch<T>& a) const {
    return a[member.index] + int64_t{member.lda} * j;
  }

  /// True for one lane of each matrix.
  [[nodiscard]] __device__ bool leads() const { return j == 0 && groups.lane() == 0; }
};

template <class T>
struct CopyIn {
  Batch<T> a;
  bool upper;

  __device__ void operator()(const PaddedCopies& copies, const CopyColumn& column) const {
    const int order = copies.shape.n, n = column.member.n, j = column.j;
    T* const to = static_cast<T*>(copies.matrices) + (column.number * order + j) * order;
    const auto zero = [](int /*row*/) { return T{}; };
    if (column.leads()) copies.orders[column.number] = n;
    const int first = j < n && !upper ? j : 0, end = j >= n ? 0 : upper ? j + 1 : n;
    const T* const from = j < n ? column.of_caller(a) : nullptr;
    column.fill(to, first, end, [&](int row) { return from[row]; });
    column.fill(to, 0, first, zero);
    column.fill(to, end, order, zero);
  }
};

template <class T>
struct EigenpairsOut {
  Batch<T> a;
  Batch<Real<T>> w;
  int* info;
  bool vectors;

  __device__ void operator()(const PaddedCopies& copies, const CopyColumn& column) const {
    const int order = copies.shape.n, n = column.member.n;
    if (column.leads()) info[column.member.index] = copies.info[column.number];
    if (column.j == 0) {
      const auto* const values = static_cast<const Real<T>*>(copies.values) + column.number * order;
      column.fill(w[column.member.index], 0, n, [&](int row) { return values[row]; });
    }
    if (!vectors || column.j >= n) return;
    const T* const from = static_cast<const T*>(copies.matrices) + (column.number * order + column.j) * order;
    column.fill(column.of_caller(a), 0, n, [&](int row) { return from[row]; });
  }
};

/// A block takes neighbouring columns, so the sectors that it reads along rows are shared through L1.
template <class T>
struct PowersOut {
  Batch<T> a;
  int* info;
  const T* powers;

  __device__ void operator()(const PaddedCopies& copies, const CopyColumn& column) const {
    const int64_t order = copies.shape.n;
    const int j = column.j;
    if (column.leads()) info[column.member.index] = copies.info[column.number];
    if (j >= column.member.n) return;
    const T* const lower = powers + column.number * order * order;
    column.fill(column.of_caller(a), 0, column.member.n, [&](int i) {
      const T entry = lower[i < j ? j + order * i : i + order * j];
      return i < j ? conjugate(entry) : i == j ? T{real_part(entry)} : entry;
    });
  }
};

template <class Move>
__global__ void __launch_bounds__(ItemGroups::kThreads)
    move_columns(const __grid_constant__ PaddedCopies copies, Move move, int columns, ItemGroups groups) {
  groups.for_each_item([&](int64_t item) {
    const int number = static_cast<int>(item / columns);
    move(copies,
         {groups, copies.members[number], number, static_cast<int>(item - int64_t{number} * columns)});
  });
}

/// Visits the first `columns` of each copy.
template <class Move>
void launch_move(const PaddedCopies& copies, const Move& move, int columns, const Queue& queue) {
  const ItemGroups groups(int64_t{copies.shape.batch} * columns, ceil_div(copies.shape.n, kAhead));
  launch(move_columns<Move>, groups.grid(queue.device), queue.stream, copies, move, columns, groups);
}

template <class R>
__global__ void __launch_bounds__(ItemGroups::kThreads)
    raise_own_values(const __grid_constant__ PaddedCopies copies, const __grid_constant__ GroupPowers powers,
                     ItemGroups groups) {
  groups.for_each_item([&](int64_t number) {
    const ClassMember member = copies.members[static_cast<int>(number)];
    const GroupPower own = powers[member.tag];
    const int order = copies.shape.n;
    const RaiseValues raise{{copies.values, order}, own.power, own.rounding};
    raise.run<R>(number, member.n, ScanLanes{groups.lane(), groups.lanes()});
    for (int i = member.n + groups.lane(); i < order; i += groups.lanes()) raise.values.at<R>(number, i) = 0;
  });
}

}  // namespace

void copy_in(const GroupedProblem& problem, const PaddedCopies& copies, const Queue& queue) {
  with_any_scalar(problem.type, [&](auto zero) {
    using T = decltype(zero);
    launch_move(copies, CopyIn<T>{callers<T>(problem.a), problem.upper()}, copies.shape.n, queue);
  });
}

void copy_eigenpairs_out(const GroupedSyevd& problem, const PaddedCopies& copies, const Queue& queue) {
  with_any_scalar(problem.type, [&](auto zero) {
    using T = decltype(zero);
    const EigenpairsOut<T> move{callers<T>(problem.a), callers<Real<T>>(problem.w), problem.info,
                                problem.vectors()};
    launch_move(copies, move, problem.vectors() ? copies.shape.n : 1, queue);
  });
}

void copy_powers_out(const GroupedSypow& problem, const PaddedCopies& copies, const void* powers,
                     const Queue& queue) {
  with_any_scalar(problem.type, [&](auto zero) {
    using T = decltype(zero);
    const PowersOut<T> move{callers<T>(problem.a), problem.info, static_cast<const T*>(powers)};
    launch_move(copies, move, copies.shape.n, queue);
  });
}

void raise_values(const PaddedCopies& copies, const GroupPowers& powers, const Queue& queue) {
  const ItemGroups groups(copies.shape.batch, ceil_div(copies.shape.n, 2));
  with_scalar(real_type(copies.shape.type), [&](auto zero) {
    launch(raise_own_values<decltype(zero)>, groups.grid(queue.device), queue.stream, copies, powers, groups);
  });
}

}  // namespace bd::cuda
