// The kernel of one phase of the reduction.
//
// Threads: a team of blocks takes a matrix, and each thread holds a local triangle of it (phase.hpp).
// Shared memory: the vectors and partial sums of buffers.cuh, then the patches of memory_patches.cuh.
//
// Each step removes one column. The threads multiply the matrix by that column, x, and leave partial sums in
// shared memory. After a block barrier, the blocks send the sums to their owners, which form the reflector
// and send back the next x and w (teams.cuh). Meanwhile the threads apply the previous step's rank-two
// update.
//
// No second barrier protects the partial sums. They are overwritten only after the new vectors have arrived,
// and those are sent only after all partial sums have been read.
#pragma once

#include "eigen/sytrd/memory_patches.cuh"
#include "eigen/sytrd/register_triangle.cuh"
#include "eigen/sytrd/teams.cuh"
#include "warp/bisect.cuh"

namespace bd::cuda {

template <class T>
__device__ __forceinline__ Quad<T>* overflow_of(const PhaseJob<T>& job) {
  return reinterpret_cast<Quad<T>*>(job.overflow) + size_t{blockIdx.x} * job.layout.global_quads;
}

template <class T, class TeamType, int kGroups>
class PhaseWorker {
  using Shared = typename TeamType::Shared;
  using Registers = RegisterTriangle<T, kGroups>;
  using Owned = OwnedPiece<T>;
  static constexpr int kColumnStep = 2;
  static constexpr int kEntryGroups = kPhaseThreads / kGroupOrder;

 public:
  __device__ __forceinline__ PhaseWorker(const PhaseJob<T>& job, const ThreadCoord& coord, Shared& shared)
      : job_(job),
        shared_(shared),
        coord_(coord),
        team_(job, shared_),
        patches_(shared_.base(), overflow_of(job), job.layout),
        matrix_(job.first_matrix + blockIdx.x / (team_.side() * team_.side())) {
    const int g = threadIdx.x / kGroupOrder, row = threadIdx.x / kQuad % kThreadSide, e = threadIdx.x % kQuad;
    my_sum_ = shared.pin(&shared.warp_sums()[threadIdx.x / kWarpSize].at[e]);
    my_entry_ = shared.pin(&shared.slots(g, Shared::kRows, row).entry(e));
    my_index_ = pinned(on_diagonal() ? index_of(kQuad * g + e, team_.row(), row) : job.n);
  }

  __device__ __forceinline__ void run() {
    load();
    team_.open();
    const int warp = warp_index();
    T* const reflectors = job_.reduced.reflectors[matrix_];
    int groups = 0;
    bool owns = true;
    const auto catch_up = [&](auto columns) {
      registers_.template update<decltype(columns)::value>(shared_, coord_);
      team_.receive_vectors(groups, owns);
      shared_.advance();
    };
#pragma unroll 1
    for (Head head(job_.phase.from - 1, pitch()); head.index >= job_.phase.to; head.advance(pitch())) {
      bisect_to_constant<1, Registers::kOrder / kColumnStep>(head.local / kColumnStep + 1, [&](auto steps) {
        constexpr int kColumns = kColumnStep * decltype(steps)::value;
        catch_up(std::integral_constant<int, kColumns>{});
        multiply<kColumns>(head);
      });
      groups = head.group() + 1;
      owns = kWarpSize * warp < Owned::kGroupThreads * groups;
      __syncthreads();
      team_.send_products(head);
      if (head.index + 1 < job_.phase.from) record(head.index + 1, reflectors);
      team_.receive_products(groups, owns);
      if (owns) reflect(head);
    }
    catch_up(std::integral_constant<int, Registers::kOrder>{});
    __syncthreads();
    if (job_.phase.from > 0) record(job_.phase.to, reflectors);
    if (job_.phase.to > 0) store();
  }

 private:
  [[nodiscard]] __device__ int pitch() const { return kThreadSide * team_.side(); }
  [[nodiscard]] __device__ int index_of(int local, int block, int coord) const {
    return pitch() * local + kThreadSide * block + coord;
  }
  [[nodiscard]] __device__ bool on_diagonal() const { return team_.row() == team_.column(); }

  __device__ __forceinline__ void load() {
    const int order = job_.phase.from;
    const PhaseSource<T> source(job_, matrix_);
    const int top = index_of(0, team_.row(), coord_.row), left = index_of(0, team_.column(), coord_.column);
    patches_.fill([&](int i, int j) { return source.anywhere(top + pitch() * i, left + pitch() * j); });
    registers_.for_each([&](T& entry, int i, int j) {
      const int row = top + pitch() * i, column = left + pitch() * j;
      entry = i < j ? source.above(row, column, column < order) : source.anywhere(row, column);
    });

    const int g = threadIdx.x / kThreadSide, coord = threadIdx.x % kThreadSide;
    if (g < max(job_.layout.groups, kGroups)) {
#pragma unroll
      for (int side = 0; side <= Shared::kColumns; ++side) {
        Quad<T> x;
#pragma unroll
        for (int e = 0; e < kQuad; ++e) {
          const int row = index_of(kQuad * g + e, side == 0 ? team_.row() : team_.column(), coord);
          x.at[e] = source.above(row, order, row < order);
        }
        // As if a step that changed nothing had just sent it.
        shared_.next_x(g, side, coord).store(x);
        shared_.next_x(g, side, coord).below(1).store({});
        shared_.x(g, side, coord).store({});
        shared_.u(g, side, coord).store({});
        shared_.w(g, side, coord).store({});
      }
    }
    if (job_.first() && threadIdx.x == 0) {
      job_.reduced.diagonal[int64_t{job_.n} * matrix_ + order] = real_part(source.above(order, order, true));
    }
  }

  /// Leaves the partial sums of S x, the head's column of S, and the warp's four scalar sums in shared
  /// memory. The head lies in the last kColumnStep of the first kColumns local columns, or in a patch.
  template <int kColumns>
  __device__ __forceinline__ void multiply(const Head& head) {
    const bool in_patches = kColumns == Registers::kOrder && head.local >= Registers::kOrder;
    if (kThreadSide * team_.column() + coord_.column == head.place) {
      if (in_patches) {
        patches_.export_column(shared_, coord_, head);
      } else {
        bisect_to_constant<kColumns - kColumnStep, kColumns - 1>(head.local, [&](auto column) {
          registers_.template export_column<decltype(column)::value>(shared_, coord_);
        });
      }
    }
    Quad<T> sums{};
    add_vector_sums(sums, 0, head);
    Real<T> xy = registers_.template multiply<kColumns>(shared_, coord_);
    if (in_patches) {
      xy += patches_.multiply_and_update(shared_, coord_, head);
#pragma unroll 1
      for (int g = kEntryGroups; g <= head.group(); g += kEntryGroups) add_vector_sums(sums, g, head);
    }
    sums.at[0] = xy;
    T sum = fold<1, 2>(sums);
#pragma unroll
    for (int mask = 4; mask < kWarpSize; mask *= 2) sum += from_lane_xor(sum, mask);
    if (lane_index() < kQuad) *my_sum_ = sum;
  }

  /// Adds one index's terms of x' x, u' x and w' x to entries 1 to 3 of `sums`. It lies `groups` past
  /// my_index_.
  __device__ __forceinline__ void add_vector_sums(Quad<T>& sums, int groups, const Head& head) const {
    StaleEntry<T> entry{};
    if (my_index_ + kQuad * pitch() * groups < head.index) {
      entry = shared_.vectors_at(my_entry_ + Shared::kGroupLength * groups);
    }
    sums.at[1] += squared_modulus(entry.x);
    sums.at[2] = plus_product(sums.at[2], conjugate(entry.u), entry.x);
    sums.at[3] = plus_product(sums.at[3], conjugate(entry.w), entry.x);
  }

  /// The thread's piece of the step's vectors in one group.
  struct StalePieces {
    Piece<T> y, c, u, w, x;
    int first;  ///< The index of the first entry.
  };

  [[nodiscard]] __device__ __forceinline__ StalePieces stale_pieces(int g) const {
    const int coord = team_.coord(), p = Owned::piece();
    return {team_.product(g),
            team_.head_column(g),
            shared_.u(g, Shared::kRows, coord).piece(p),
            shared_.w(g, Shared::kRows, coord).piece(p),
            shared_.x(g, Shared::kRows, coord).piece(p),
            index_of(kQuad * g + kPieceLength<T> * p, team_.row(), coord)};
  }

  /// Forms the reflector from the team's sums, and sends this block's share of the next x and w.
  __device__ __forceinline__ void reflect(const Head& head) {
    const StaleSums<T> sums = team_.sums(head);
    const StalePieces first = stale_pieces(min(Owned::group(), head.group()));
    const StaleStep<T> step(sums);
    const auto send = [&](const StalePieces& at, int later) {
      Piece<T> next_x, next_w;
#pragma unroll
      for (int e = 0; e < kPieceLength<T>; ++e) {
        const StepEntry<T> entry = step.entry(at.first + pitch() * e, head.index,
                                              {at.y.at[e], at.c.at[e], at.u.at[e], at.w.at[e], at.x.at[e]});
        next_x.at[e] = entry.x, next_w.at[e] = entry.w;
      }
      if (Owned::group() <= head.group() && team_.has_coord()) team_.send_vectors(later, next_x, next_w);
    };
    send(first, 0);
    if constexpr (Owned::kAtOnce < kMostGroups) {
#pragma unroll 1
      for (int later = Owned::kAtOnce; Owned::group() + later <= head.group(); later += Owned::kAtOnce)
        send(stale_pieces(Owned::group() + later), later);
    }
    const Reflection<T>& reflection = step.reflection();
    if (threadIdx.x == 0) {
      shared_.outcome(head.index) = {
          {reflection.scale(), reflection.tau(), reflection.diagonal(), reflection.off_diagonal()}};
    }
    team_.release();
  }

  /// Writes the results of the step before, whose x is now u.
  __device__ __forceinline__ void record(int head, T* reflectors) const {
    const Quad<T>& outcome = shared_.outcome(head);
    T* const column = reflectors + (int64_t{job_.reduced.reflectors.ld} * head + my_index_);
    const int left = job_.vectors ? head - my_index_ : 0;
    const auto write = [&](int groups) {
      column[kQuad * pitch() * groups] =
          outcome.at[0] * shared_.vectors_at(my_entry_ + Shared::kGroupLength * groups).u;
    };
    if (left > 0) write(0);
    if (head > kQuad * pitch() * kEntryGroups) {
#pragma unroll 1
      for (int g = kEntryGroups; kQuad * pitch() * g < left; g += kEntryGroups) write(g);
    }
    if (threadIdx.x == kPhaseThreads - 1 && team_.row() + team_.column() == 0) {
      const int64_t at = int64_t{job_.n} * matrix_ + head;
      job_.reduced.taus[at] = outcome.at[1];
      job_.reduced.diagonal[at] = real_part(outcome.at[2]);
      job_.reduced.off_diagonal[at] = real_part(outcome.at[3]);
    }
  }

  /// Leaves the remaining matrix, brought up to date, for the next phase.
  __device__ __forceinline__ void store() {
    const int order = job_.phase.to;
    const int64_t ld = job_.rest.ld;
    T* const rest = job_.rest[matrix_];
    const int top = index_of(0, team_.row(), opaque(coord_.row));
    const int left = index_of(0, team_.column(), opaque(coord_.column));
    const auto write = [&](const T& entry, int i, int j) {
      const int row = top + pitch() * i, column = left + pitch() * j;
      if ((i < j || row <= column) && column < order) rest[row + ld * column] = entry;
    };
    registers_.template update<Registers::kOrder>(shared_, coord_);
    registers_.for_each(write);
    patches_.drain(shared_, coord_, ceil_div(order, kQuad * pitch()), write);

    const int g = threadIdx.x / kThreadSide, coord = threadIdx.x % kThreadSide;
#pragma unroll
    for (int e = 0; e < kQuad; ++e) {
      const int row = index_of(kQuad * g + e, team_.row(), coord);
      if (on_diagonal() && row < order) rest[row + ld * order] = shared_.x(g, Shared::kRows, coord).entry(e);
    }
  }

  const PhaseJob<T>& job_;
  Shared& shared_;
  ThreadCoord coord_;
  TeamType team_;
  Registers registers_;
  MemoryPatches<T, kGroups> patches_;
  int matrix_;
  T* my_sum_;
  // For the sums over the vectors and for the reflectors, the threads of the blocks on the diagonal have an
  // index each.
  const T* my_entry_;
  int my_index_;
};

template <class T, class TeamType, TeamKind kKind>
__global__ void __launch_bounds__(kPhaseThreads, 1) reduce_phase(const __grid_constant__ PhaseJob<T> job) {
  if constexpr (TeamType::kCompiled) {
    constexpr int kGroups = register_groups(kKind, sizeof(T));
    const ThreadCoord coord;
    // Not a member of the worker: other members refer to it, which would force the whole worker into local
    // memory.
    typename TeamType::Shared shared(
        kKind == TeamKind::spilled_grid ? overflow_of(job) : held_in_register(dynamic_shared<Quad<T>>()),
        coord);
    PhaseWorker<T, TeamType, kGroups>(job, coord, shared).run();
  }
}

}  // namespace bd::cuda
