// How a team turns its blocks' partial sums of S x into the next step's vectors in every block.
//
// Each quad of the vectors has one block that *owns* it. The owner adds up its partial sums, computes its
// entries of the new x and w, and sends them to the blocks that need them. There, a thread works on one piece
// (OwnedPiece), so only the first warps take part; `owns` says whether a warp does. In the order of a step,
// both classes have:
// - send_products(head) and receive_products(groups, owns): all threads, after the barrier that follows the
// product.
// - sums(head), product(g) and head_column(g): what the owning warps read.
// - send_vectors(later, x, w) and then release(): what those warps do with their results.
// - receive_vectors(groups, owns): all threads, before they read the new vectors. Before the first step it is
//   called with no groups and `owns` true.
#pragma once

#include "eigen/sytrd/exchange.cuh"
#include "ptx/named_barrier.cuh"

namespace bd::cuda {

/// A thread's work on the new vectors. Each 16 threads take one piece of the quads in one group, and then the
/// same in the groups that come kAtOnce *later*.
template <class T>
struct OwnedPiece {
  static constexpr int kGroupThreads = kPieces<T> * kThreadSide;
  static constexpr int kAtOnce = kPhaseThreads / kGroupThreads;

  static __device__ int group() { return threadIdx.x / kGroupThreads; }
  static __device__ int piece() { return threadIdx.x / kThreadSide % kPieces<T>; }
};

template <class T>
__device__ __forceinline__ StaleSums<T> stale_sums(const Quad<T>& sums, T product, const Quad<T>& head) {
  return {real_part(sums.at[0]),
          real_part(sums.at[1]),
          sums.at[2],
          sums.at[3],
          {product, head.at[0], head.at[1], head.at[2], head.at[3]}};
}

/// One block, where a named barrier replaces the messages. The owning warps reach it before they update their
/// part of the matrix, and the others after.
template <class T>
class SingleBlockTeam {
  using Owned = OwnedPiece<T>;

 public:
  static constexpr bool kCompiled = true;
  using Shared = Buffers<T, 1>;

  __device__ SingleBlockTeam(const PhaseJob<T>& /*job*/, const Shared& shared) : shared_(shared) {}

  static __device__ constexpr int side() { return 1; }
  static __device__ constexpr int row() { return 0; }
  static __device__ constexpr int column() { return 0; }
  static __device__ int coord() { return threadIdx.x % kThreadSide; }
  static __device__ constexpr bool has_coord() { return true; }

  __device__ void open() { __syncthreads(); }
  __device__ void send_products(const Head& /*head*/) const {}
  __device__ void receive_products(int /*groups*/, bool /*owns*/) const {}

  [[nodiscard]] __device__ __forceinline__ StaleSums<T> sums(const Head& head) const {
    return stale_sums(shared_.sums(), shared_.head_product(head), shared_.head_entries(head));
  }
  [[nodiscard]] __device__ __forceinline__ Piece<T> product(int g) const {
    return shared_.product(g, coord(), Owned::piece());
  }
  [[nodiscard]] __device__ Piece<T> head_column(int g) const {
    return shared_.head_column(g, coord()).piece(Owned::piece());
  }

  __device__ __forceinline__ void send_vectors(int later, const Piece<T>& x, const Piece<T>& w) const {
    const QuadPlace<T> place = shared_.next_x(Owned::group() + later, 0, coord());
    place.piece(Owned::piece()) = x;
    place.below(1).piece(Owned::piece()) = w;
  }

  __device__ void release() const { bar_sync(1, Shared::kWarps); }
  __device__ void receive_vectors(int /*groups*/, bool owns) const {
    if (!owns) release();
  }

 private:
  const Shared& shared_;
};

/// side x side blocks, where the side is kSide or, if that is 0, the job's. The 16 thread rows of the team's
/// block row a are cut into `side` *runs*, and block (a, b) owns run b. A run is short, so several threads,
/// its *copies*, compute each piece and share the sending.
///
/// A receive buffer holds each block's scalar sums, the head's entries, the partial sums of the head's
/// product, and then for each group the run's partial sums from 2 side blocks and its piece of the head's
/// column. Every block receives from every other in each step, so none gets two steps ahead. Two receive
/// buffers and three slots of vectors therefore suffice.
///
/// If every block can read every other's messages, the scalars are sent only to the first block, and the
/// vectors only to the block on the diagonal. The others read them from there.
template <class T, class Exchange, int kSide>
class MultiBlockTeam {
  using Owned = OwnedPiece<T>;
  using Target = typename Exchange::Target;
  enum Role { kSendsScalars, kSendsRows, kSendsColumns, kSendsHeadColumn };
  static constexpr int kGroupsAtOnce = 2 * kWarpSize / kThreadSide;

 public:
  static constexpr bool kCompiled = Exchange::kCompiled;
  using Shared = Buffers<T, 2>;

  __device__ MultiBlockTeam(const PhaseJob<T>& job, const Shared& shared)
      : job_(job), shared_(shared), exchange_(job, shared) {
    const int rank = blockIdx.x % blocks(), lane = threadIdx.x % kThreadSide;
    row_ = rank / side();
    column_ = rank % side();
    length_ = run_length(column_);
    start_ = run_start(column_);

    const int owner = (lane * side() + side() - 1) / kThreadSide, length = run_length(owner);
    const int g = threadIdx.x / kThreadSide % kGroupsAtOnce;
    const bool columns = role() == kSendsColumns;
    const int source = role() == kSendsRows ? column_ : columns ? side() + row_ : 2 * side();
    auto& group = shared.group(g);
    part_ = role() == kSendsRows ? group.row_parts[0] : columns ? group.column_parts[0] : group.head_column;
    part_ = shared.pin(part_ + lane);
    part_pitch_ = kPieces<T> * kGroupsAtOnce * (2 * side() + 1) * length;
    if (role() == kSendsScalars) {
      target_ =
          exchange_.target(Exchange::kReadableByAll ? 0 : min(lane_index(), blocks() - 1), receive_buffer(0));
    } else {
      target_ =
          exchange_.target((columns ? column_ : row_) * side() + owner,
                           receive_buffer(0) + parts(g, length) + source * length + lane - run_start(owner));
    }
    const int other = Exchange::kReadableByAll ? row_ : min(copy(), side() - 1);
    const auto mine = [&](int of) {
      return &shared.slots(Owned::group(), of, coord()).piece(Owned::piece());
    };
    rows_target_ = exchange_.target(row_ * side() + other, mine(Shared::kRows));
    columns_target_ = exchange_.target(other * side() + row_, mine(Shared::kColumns));
  }

  [[nodiscard]] __device__ int side() const { return kSide != 0 ? kSide : job_.phase.team.side; }
  [[nodiscard]] __device__ int row() const { return row_; }
  [[nodiscard]] __device__ int column() const { return column_; }
  [[nodiscard]] __device__ int coord() const { return start_ + offset(); }
  [[nodiscard]] __device__ bool has_coord() const { return even() || slot() < length_; }

  __device__ void open() { exchange_.open(); }

  /// Two warps take each Role.
  __device__ __forceinline__ void send_products(const Head& head) const {
    const int groups = head.group() + 1, turn = exchange_.parity() * job_.layout.receive_quads;
    const bool holds_head = column_ == head.block();
    if (role() == kSendsScalars) {
      if (warp_ == 0) {
        broadcast(turn + row_ * side() + column_, shared_.sums());
      } else if (holds_head) {
        const Quad<T> product{{shared_.head_product(head)}}, entries = shared_.head_entries(head);
        broadcast(turn + blocks() + 1 + row_, product);
        if (row_ == column_) broadcast(turn + blocks(), entries);
      }
    } else if (role() != kSendsHeadColumn || holds_head) {
      const Piece<T>* part = part_;
      int offset = kPieces<T> * turn, g = threadIdx.x / kThreadSide % kGroupsAtOnce;
#pragma unroll 1
      for (; g < groups; g += kGroupsAtOnce, offset += part_pitch_) {
        Piece<T> pieces[kPieces<T>];
#pragma unroll
        for (int p = 0; p < kPieces<T>; ++p) {
          pieces[p] = role() == kSendsHeadColumn
                          ? part[p * kThreadSide]
                          : sum_packs<Shared::kParts>(part + p * Shared::kPartPitch, Shared::kPartPieces);
        }
#pragma unroll
        for (int p = 0; p < kPieces<T>; ++p) exchange_.send(Round::products, target_, offset + p, pieces[p]);
        part += kGroupsAtOnce * Shared::kGroupPieces;
      }
    }
  }

  __device__ __forceinline__ void receive_products(int groups, bool owns) const {
    const int scalars = parts(0, 0), all = parts(groups, length()),
              scalar_segments = ceil_div(scalars, kWarpSize);
    exchange_.expect(all, groups * Shared::kSlotQuads);
    const auto segment = [&](int i) {
      const bool common = i < scalar_segments;
      const int start = common ? i * kWarpSize : scalars + (i - scalar_segments) * kWarpSize;
      return Segment{receive_buffer() + start, min(kWarpSize, (common ? scalars : all) - start),
                     receive_buffer() + start, common ? 0 : row_ * side() + column_};
    };
    exchange_.receive(Round::products, scalar_segments + ceil_div(all - scalars, kWarpSize), segment, owns);
  }

  [[nodiscard]] __device__ __forceinline__ StaleSums<T> sums(const Head& /*head*/) const {
    const Quad<T>* const head = receive_buffer() + blocks();
    if constexpr (kSide != 0) {
      constexpr int kLanes = kSide == 4 ? 4 : 1;
      Quad<T> sums = sum_packs<kSide * kSide / kLanes>(receive_buffer() + threadIdx.x % kLanes, kLanes);
#pragma unroll
      for (int mask = 1; mask < kLanes; mask *= 2) add_lane_xor(sums, mask);
      return stale_sums(sums, sum_packs<kSide>(head + 1, 1).at[0], *head);
    } else {
      Quad<T> sums = sum_share(receive_buffer(), 1, blocks(), lane_index(), kWarpSize);
      T product = lane_index() < side() ? head[1 + lane_index()].at[0] : T{};
#pragma unroll
      for (int mask = 1; mask < kWarpSize; mask *= 2) {
        add_lane_xor(sums, mask);
        product += from_lane_xor(product, mask);
      }
      return stale_sums(sums, product, *head);
    }
  }

  [[nodiscard]] __device__ __forceinline__ Piece<T> product(int g) const {
    const int stride = kPieces<T> * length();
    if constexpr (kSide != 0) {
      return sum_packs<2 * kSide>(received(g), stride);
    } else {
      Piece<T> sum = sum_share(received(g), stride, 2 * side(), copy(), kThreadSide >> run_bits());
#pragma unroll
      for (int bit = 1; bit < 4; ++bit) {
        if (bit >= run_bits()) add_lane_xor(sum, 1 << bit);
      }
      return sum;
    }
  }
  [[nodiscard]] __device__ Piece<T> head_column(int g) const {
    return received(g)[kPieces<T> * 2 * side() * length()];
  }

  __device__ __forceinline__ void send_vectors(int later, const Piece<T>& x, const Piece<T>& w) const {
    const int offset = shared_.next_slot() + later * Shared::kGroupPieces;
    if constexpr (Exchange::kReadableByAll) {
      Piece<T> either;
#pragma unroll
      for (int e = 0; e < kPieceLength<T>; ++e) either.at[e] = copy() == 0 ? x.at[e] : w.at[e];
      if (copy() < 2)
        exchange_.send(Round::vectors, rows_target_, offset + copy() * Shared::kRowPieces, either);
    } else {
      send_vectors_to_each(offset, x, w);
    }
  }

  __device__ void release() const {}

  __device__ __forceinline__ void receive_vectors(int groups, bool /*owns*/) {
    static_assert(Shared::kSlotQuads == 2 * kWarpSize);
    const auto segment = [&](unsigned i) {
      return Segment{shared_.next_x(i / 2, i % 2, 0).first, kWarpSize,
                     shared_.next_x(i / 2, Shared::kRows, 0).first,
                     (i % 2 == Shared::kRows ? row_ : column_) * (side() + 1)};
    };
    exchange_.receive(Round::vectors, 2 * groups, segment, true);
    exchange_.advance();
  }

 private:
  /// Whether all runs are known to be of one length.
  static __device__ constexpr bool even() { return kSide == 2 || kSide == 4; }

  [[nodiscard]] __device__ int blocks() const { return side() * side(); }
  [[nodiscard]] __device__ int run_start(int block) const { return block * kThreadSide / side(); }
  [[nodiscard]] __device__ int run_length(int block) const { return run_start(block + 1) - run_start(block); }
  [[nodiscard]] __device__ int length() const { return even() ? kThreadSide / side() : length_; }

  /// The binary logarithm of the longest run, rounded up.
  [[nodiscard]] __device__ int run_bits() const { return side() < 4 ? 3 : side() < 8 ? 2 : 1; }
  [[nodiscard]] __device__ int slot() const { return threadIdx.x & ((1 << run_bits()) - 1); }
  [[nodiscard]] __device__ int offset() const { return even() ? slot() : min(slot(), length_ - 1); }
  [[nodiscard]] __device__ int copy() const { return threadIdx.x % kThreadSide >> run_bits(); }

  [[nodiscard]] __device__ int role() const { return warp_ / 2; }

  [[nodiscard]] __device__ Quad<T>* receive_buffer(int parity) const {
    return shared_.base() + job_.layout.receive_buffer + parity * job_.layout.receive_quads;
  }
  [[nodiscard]] __device__ Quad<T>* receive_buffer() const { return receive_buffer(exchange_.parity()); }
  [[nodiscard]] __device__ int parts(int g, int length) const {
    return blocks() + 1 + side() + g * (2 * side() + 1) * length;
  }

  /// The thread's piece of the first partial sum in a group.
  [[nodiscard]] __device__ const Piece<T>* received(int g) const {
    return reinterpret_cast<const Piece<T>*>(receive_buffer() + parts(g, length()) + offset()) +
           Owned::piece();
  }

  __device__ __forceinline__ void broadcast(int offset, const Quad<T>& quad) const {
    if (lane_index() >= (Exchange::kReadableByAll ? 1 : blocks())) return;
#pragma unroll
    for (int p = 0; p < kPieces<T>; ++p)
      exchange_.send(Round::products, target_, kPieces<T> * offset + p, piece_of(quad, p));
  }

  /// Sends to every block that has these rows, or these columns.
  __device__ __forceinline__ void send_vectors_to_each(int offset, const Piece<T>& x,
                                                       const Piece<T>& w) const {
    const auto send = [&](const Target& rows, const Target& columns) {
      exchange_.send(Round::vectors, rows, offset, x);
      exchange_.send(Round::vectors, columns, offset, x);
      exchange_.send(Round::vectors, rows, offset + Shared::kRowPieces, w);
      exchange_.send(Round::vectors, columns, offset + Shared::kRowPieces, w);
    };
    if (even() || copy() < side()) send(rows_target_, columns_target_);
    if constexpr (!even()) {
      const int copies = kThreadSide >> run_bits();
#pragma unroll 1
      for (int more = copies; copy() + more < side(); more += copies) {
        send(exchange_.moved(rows_target_, more), exchange_.moved(columns_target_, more * side()));
      }
    }
  }

  const PhaseJob<T>& job_;
  const Shared& shared_;
  Exchange exchange_;
  int warp_ = warp_index();
  int row_, column_;
  int start_, length_;
  Piece<T>* part_;  // What this thread sends first,
  Target target_;   // where to,
  int part_pitch_;  // and how much further on the next goes.
  Target rows_target_, columns_target_;
};

}  // namespace bd::cuda
