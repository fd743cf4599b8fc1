// What a block keeps in shared memory during a step of the reduction.
//
// The product of step k does not wait for the update of step k - 1, which is applied while the product's
// sums travel. So the stored matrix S is one update behind, A = S - u w' - w u', where u is the x of step
// k - 1, and w that step's w times its scale. step_algebra.hpp makes up the difference.
#pragma once

#include "eigen/sytrd/quad.cuh"
#include "eigen/sytrd/step_algebra.hpp"
#include "ptx/sm90.cuh"

namespace bd::cuda {

/// The row and column that the next step removes, and which threads hold them.
struct Head {
  int index;
  int local;  ///< Its local index.
  int place;  ///< Its row and column among the team's threads.

  __device__ Head(int at, int pitch) : index(at), local(max(at, 0) / pitch), place(at - local * pitch) {}

  __device__ void advance(int pitch) {
    --index;
    if (--place < 0) place += pitch, --local;
  }

  [[nodiscard]] __device__ int group() const { return static_cast<unsigned>(local) / kQuad; }
  [[nodiscard]] __device__ int entry() const { return static_cast<unsigned>(local) % kQuad; }
  [[nodiscard]] __device__ int block() const { return static_cast<unsigned>(place) / kThreadSide; }
  [[nodiscard]] __device__ int coord() const { return static_cast<unsigned>(place) % kThreadSide; }
};

/// A block keeps two *sides* of each vector: the entries of its rows, and those of its columns. In a team of
/// one block they are the same.
template <class T, int kSideCount>
class Buffers {
 public:
  static constexpr int kRows = 0, kColumns = kSideCount - 1;
  static constexpr int kRowPieces = kPieces<T> * kThreadSide;  ///< One vector's, in a group.
  static constexpr int kSlotQuads = 2 * kSideCount * kThreadSide;
  static constexpr int kSlotPieces = kPieces<T> * kSlotQuads;
  static constexpr int kParts = 4;
  static constexpr int kPartPitch = kThreadSide + 4;  // Against bank conflicts.
  static constexpr int kPartPieces = kPieces<T> * kPartPitch;
  static constexpr int kWarps = kPhaseThreads / kWarpSize;
  using Place = QuadPlace<T>;
  using PartPlace = QuadPlace<T, kPartPitch>;

  /// Rows of quads. x and w have three slots: the last step's, this step's, and the one that is being
  /// written.
  struct Group {
    Piece<T> vectors[3 * kSlotPieces];
    Piece<T> row_parts[kParts][kPartPieces];
    Piece<T> column_parts[kParts][kPartPieces];
    Piece<T> head_column[kRowPieces];
  };
  static constexpr int kGroupLength = sizeof(Group) / sizeof(T);
  static constexpr int kGroupPieces = sizeof(Group) / sizeof(Piece<T>);
  static_assert(sizeof(Group) == PhaseLayout::group_quads(kSideCount) * sizeof(Quad<T>));

  __device__ Buffers(Quad<T>* base, const ThreadCoord& coord)
      : base_(base),
        row_part_(pin(
            &PartPlace{&group(0).row_parts[coord.column / kQuad][coord.row]}.entry(coord.column % kQuad))),
        column_part_(pin(
            &PartPlace{&group(0).column_parts[coord.row / kQuad][coord.column]}.entry(coord.row % kQuad))) {}

  /// The same place, kept in a register.
  template <class Value>
  [[nodiscard]] __device__ Value* pin(Value* place) const {
    char* const start = reinterpret_cast<char*>(base_);
    return reinterpret_cast<Value*>(start + pinned(reinterpret_cast<const char*>(place) - start));
  }

  [[nodiscard]] __device__ Quad<T>* base() const { return base_; }
  [[nodiscard]] __device__ Mbarrier* barriers() const { return reinterpret_cast<Mbarrier*>(base_); }
  [[nodiscard]] __device__ Quad<T>* warp_sums() const { return base_ + PhaseLayout::kFrontQuads - kWarps; }
  /// The scale, tau, diagonal and off-diagonal entry of the step with this head, until two steps later.
  [[nodiscard]] __device__ Quad<T>& outcome(int head) const { return warp_sums()[-1 - (head & 1)]; }
  [[nodiscard]] __device__ Group& group(int g) const {
    return reinterpret_cast<Group*>(base_ + PhaseLayout::kFrontQuads)[g];
  }

  __device__ void advance() {
    const int freed = last_;
    last_ = now_, now_ = next_, next_ = freed;
  }

  [[nodiscard]] __device__ Place x(int g, int side, int coord) const { return at(now_, g, side, coord); }
  [[nodiscard]] __device__ Place u(int g, int side, int coord) const { return at(last_, g, side, coord); }
  [[nodiscard]] __device__ Place w(int g, int side, int coord) const { return x(g, side, coord).below(1); }
  /// The next step's x; its w is the row below.
  [[nodiscard]] __device__ Place next_x(int g, int side, int coord) const {
    return at(next_, g, side, coord);
  }
  [[nodiscard]] __device__ Place head_column(int g, int coord) const {
    return {&group(g).head_column[coord]};
  }

  [[nodiscard]] __device__ Place slots(int g, int side, int coord) const { return at(0, g, side, coord); }
  /// x, u and w at the index whose place in the first slot is given.
  [[nodiscard]] __device__ StaleEntry<T> vectors_at(const T* place) const {
    const auto in = [&](int pieces) { return load_pack<1>(place + kPieceLength<T> * pieces).at[0]; };
    return {T{}, T{}, in(last_), in(now_ + kRowPieces), in(now_)};
  }
  /// In pieces.
  [[nodiscard]] __device__ int next_slot() const { return next_; }

  /// Where a thread leaves its warp's share of S x, summed along rows or along columns.
  [[nodiscard]] __device__ T& row_part(int g) const { return row_part_[g * kGroupLength]; }
  [[nodiscard]] __device__ T& column_part(int g) const { return column_part_[g * kGroupLength]; }

  // The block's shares, once all warps have left theirs.
  [[nodiscard]] __device__ Piece<T> product(int g, int coord, int piece) const {
    const int at = piece * kPartPitch + coord;
    return sum_packs<kParts>(&group(g).row_parts[0][at], kPartPieces) +
           sum_packs<kParts>(&group(g).column_parts[0][at], kPartPieces);
  }
  [[nodiscard]] __device__ Quad<T> sums() const { return sum_packs<kWarps>(warp_sums(), 1); }

  [[nodiscard]] __device__ T head_product(const Head& head) const {
    const auto part = [&](int p) {
      return PartPlace{&group(head.group()).column_parts[p][head.coord()]}.entry(head.entry());
    };
    return (part(0) + part(1)) + (part(2) + part(3));
  }

  /// The head's entries of c, u, w and x, in the block that holds its row and its column.
  [[nodiscard]] __device__ Quad<T> head_entries(const Head& head) const {
    const int g = head.group(), coord = head.coord(), e = head.entry();
    return {{head_column(g, coord).entry(e), u(g, kRows, coord).entry(e), w(g, kRows, coord).entry(e),
             x(g, kRows, coord).entry(e)}};
  }

 private:
  [[nodiscard]] __device__ Place at(int slot, int g, int side, int coord) const {
    return {&group(g).vectors[slot + 2 * kRowPieces * side + coord]};
  }

  Quad<T>* base_;
  T *row_part_, *column_part_;
  int now_ = 0, next_ = kSlotPieces, last_ = 2 * kSlotPieces;
};

/// One quad each of u and w, or N of its entries: the update that S has not yet had.
template <class T, int N = kQuad>
struct Pending {
  Pack<T, N> u, w;

  template <class Shared>
  __device__ __forceinline__ Pending(const Shared& shared, int g, int side, int coord, int start = 0)
      : u(shared.u(g, side, coord).template load<N>(start)),
        w(shared.w(g, side, coord).template load<N>(start)) {}
  Pending() = default;

  /// The updated entry in row `i` of these, and in the column with the given u and w.
  [[nodiscard]] __device__ __forceinline__ T applied(T entry, int i, T column_u, T column_w) const {
    return plus_product(plus_product(entry, -u.at[i], conjugate(column_w)), -w.at[i], conjugate(column_u));
  }
};

}  // namespace bd::cuda
