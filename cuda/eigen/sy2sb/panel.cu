// Everything between two passes over the trailing matrix. It sums the last panel's Y = A V and forms
// W = (Y - V Z) T, where Z = T' V' Y / 2, applies V and W to this panel, and factors that (gram_qr.cuh).
//
// A *team* of blocks shares a matrix's panel, taking its cells in turn. They meet in two exchanges
// (all_reduce.cuh), and in one more for each further round of the factorisation. What lies between is small,
// and every block repeats it. A block reads back from global memory only the cells that it wrote itself.
//
// A block has a few cells *in hand* at once, as strips (cell_strips.cuh). Gram matrices are formed as pieces,
// from copies of those cells in shared memory, which the loops leave free behind a barrier.
#include "eigen/overlap.hpp"
#include "eigen/sy2sb/all_reduce.cuh"
#include "eigen/sy2sb/cell_strips.cuh"
#include "eigen/sy2sb/gram_qr.cuh"
#include "eigen/sy2sb/sy2sb.hpp"
#include "eigen/sy2sb/y_terms.cuh"
#include "ptx/flags.cuh"
#include "runtime/each_type.hpp"

namespace bd::cuda {
namespace {

template <class T>
constexpr int kCellsInHand = kCellWarps / CellStrip<T>::kPerCell;

template <class T>
struct PanelShared {
  struct Scratch {
    GramQrScratch<T> qr;
    WordPair<Real<T>> pairs[kCellThreads];
    int firsts[kCellWarps];
  };

  SharedCell<T> cells[kCellsInHand<T>];
  SharedOperand<T> triangle, square;  ///< The adjoints of T and Z, and later of M and U.
  SharedOperand<T> w_head;            ///< W's cell on the diagonal,
  union {
    SharedOperand<T> v_head;  ///< and V's.
    Scratch scratch;
  };
};

template <class T>
class PanelBlock {
  using R = Real<T>;
  using Strip = CellStrip<T>;
  using Packed = PackedStrip<T>;
  static constexpr bool kScaled = sizeof(R) == sizeof(float);
  static constexpr int kInHand = kCellsInHand<T>;
  static constexpr uint32_t kTagsPerPanel = 64;

  /// A strip's rows of the last panel's V and Y, and of this panel.
  struct Rows {
    Strip v, y, panel;
  };

 public:
  __device__ PanelBlock(const Sy2sbJob<T>& job, const TrailingSchedule<T>& previous, int team,
                        int exchanges_done = 0)
      : job_(job),
        previous_(previous),
        shared_(*held_in_register(dynamic_shared<PanelShared<T>>())),
        matrix_(blockIdx.x / team),
        panel_(previous.first),
        team_(team),
        rank_(static_cast<int>(blockIdx.x % team)),
        hand_(warp_index() / Strip::kPerCell),
        exchange_(job.messages + matrix_ * job.message_words, team, rank_,
                  panel_ * kTagsPerPanel + exchanges_done, shared_.scratch.pairs) {}

  /// Nearly every panel takes one round. Each instruction here runs about once, and fetching them takes much
  /// of the time, so the code for all other panels lies apart.
  __device__ __forceinline__ void run() {
    if (panel_ > 0) {
      update_panel();
      if (panel_ + 1 == job_.cells) return;
      const Strip columns = start_round();
      if (factor_in_one_round(columns)) return;
    }
    factor_in_rounds(job_, previous_, team_, gram_[0], head_);
  }

 private:
  /// Unless this is panel 0, `gram` and `head` are those of the first round.
  static __device__ __attribute__((noinline)) void factor_in_rounds(const Sy2sbJob<T>& job,
                                                                    TrailingSchedule<T> previous, int team,
                                                                    Piece<T> gram, Piece<T> head) {
    PanelBlock block(job, previous, team, 2);
    block.gram_[0] = gram, block.head_ = head;
    if (previous.first == 0) block.start_matrix();
#pragma unroll 1
    for (int done = 0; done < kCellEdge && job.cells > 1;) {
      if (done > 0 || previous.first == 0) block.exchange_.run(block.gram_, block.head_, 1, [] {});
      done = block.factor_round(done);
    }
  }

  [[nodiscard]] __device__ R* panel_cell(int row) const {
    return job_.triangle.at(matrix_, cell_index(row, panel_));
  }
  [[nodiscard]] __device__ char* records(int row) const {
    return job_.record(matrix_, row * CellShape<T>::kStepsPerCell);
  }

  /// The caller's index of one of a cell's rows or columns. It is negative in the padding.
  [[nodiscard]] __device__ int index_of(int cell, int within) const {
    return job_.n - 1 - cell * kCellEdge - within;
  }

  /// Where the band has the first entry of one of the panel's cells. Entry (i, j) is i + 32 j before it.
  [[nodiscard]] __device__ T* band_corner(int row) const {
    return computed_here(&job_.band.at(matrix_, index_of(row, 0), index_of(panel_, 0)));
  }

  /// The block's first cell below the diagonal.
  [[nodiscard]] __device__ int first_below() const { return panel_ + (rank_ > 0 ? rank_ : team_); }

  /// The warp's cell, when those in hand begin at `top`. What lies above the diagonal stands for the cell on
  /// it.
  [[nodiscard]] __device__ int row_in_hand(int top) const { return max(top + hand_ * team_, panel_); }

  /// Panel 0 has no reflectors before it, so the first pass gets zeros for them.
  __device__ __forceinline__ void start_matrix() {
    const Packed zero = Packed::of_reflectors({});
#pragma unroll 1
    for (int top = rank_; top < job_.cells; top += kInHand * team_) {
      if (const int row = row_in_hand(top); row < job_.cells)
        take_updated(row, zero, zero, Strip::load(panel_cell(row)));
      add_to_gram(top);
    }
    if (!job_.vectors) return;
    for (int column = rank_; column < kCellEdge && index_of(0, column) >= 0; column += team_) {
      const int head = index_of(0, column);
      T* const reflector = job_.reflectors[matrix_] + int64_t{job_.reflectors.ld} * head;
      for (int i = static_cast<int>(threadIdx.x); i < head; i += kCellThreads) reflector[i] = T{};
      if (threadIdx.x == 0) job_.taus[matrix_ * job_.n + head] = T{};
    }
  }

  /// Writes the block's cells of Y, and adds their terms to V' V and V' Y.
  __device__ __forceinline__ void sum_y(Piece<T> (&grams)[2]) {
    SharedCell<T>&left = shared_.cells[0], &right = shared_.cells[1];
    YTerms<T> terms;
    Piece<T> v{}, y{};
    // Each turn ends by starting the loads of the next, so the first has nothing to add.
#pragma unroll 1
    for (int row = panel_ + rank_ - team_; row < job_.cells;) {
      if (row >= panel_) y = y + terms.sum();
      const bool ends = !terms.advance(), is_whole = ends && row >= panel_;
      if (is_whole) {
        y.store(job_.y.at(matrix_, row));
        // The reflectors' ones are added last, since every small term would be rounded against them.
        left.set(
            Piece<T>::of([&](int e) { return row == panel_ && v.row(e) == v.column(e) ? T{} : v.at[e]; }));
        right.set(y);
        if (row == panel_) shared_.w_head.lay_down(y);
        y = {};
      }
      if (ends && (row += team_) < job_.cells) {
        v = Piece<T>::load(job_.v.at(matrix_, row));
        terms.start(job_, previous_, matrix_, row);
      }
      terms.load();
      if (!is_whole) continue;
      __syncthreads();
      grams[0] = grams[0] + gram_of(left, left);
      grams[1] = grams[1] + gram_of(left, right);
      __syncthreads();
    }
  }

  [[nodiscard]] __device__ __forceinline__ Rows load_rows(int row) const {
    if (row >= job_.cells) return {};
    return {Strip::load(job_.v.at(matrix_, row)),
            row > panel_ ? Strip::load(job_.y.at(matrix_, row)) : Strip{},
            row > panel_ || rank_ == 0 ? Strip::load(panel_cell(row)) : Strip{}};
  }

  /// Every block begins with the cell on the diagonal, whose V and W the others need.
  __device__ __forceinline__ void update_panel() {
    Piece<T> grams[2] = {};
    sum_y(grams);
    const Piece<T> first_v = Piece<T>::load(job_.v.at(matrix_, panel_));
    Piece<T> first_y = rank_ == 0 ? shared_.w_head.laid_piece() : Piece<T>{};
    // The widest scalars leave no registers for these during the exchange.
    constexpr bool kLoadsEarly = sizeof(T) < 16;
    Rows rows;
    const auto load_first = [&] { rows = load_rows(row_in_hand(first_below() - team_)); };
    exchange_.run(grams, first_y, 0, [&] {
      if (kLoadsEarly) load_first();
    });

    // Where a reflector has no one, its tau is zero, and nothing that is added here counts.
    shared_.cells[0].set(grams[0]), shared_.cells[1].set(first_v);
    shared_.square.lay_down(grams[1] + first_y), shared_.w_head.lay_down(first_y);
    if (!kLoadsEarly) load_first();
    __syncthreads();
    form_t_and_z();
    if (hand_ == 0) rows.y = shared_.w_head.pick_up();

#pragma unroll 1
    for (int top = first_below() - team_; top < job_.cells; top += kInHand * team_) {
      const int row = row_in_hand(top);
      Packed v{}, w{};
      if (row < job_.cells) {
        v = Packed::of_reflectors(rows.v);
        rows.y.add(v.template times<Form::full>(shared_.square), R{-0.5});
        w = Packed::of(Packed::of(rows.y).template times<Form::lower>(shared_.triangle));
        if (row == panel_) v.store(shared_.v_head), w.store(shared_.w_head);
      }
      if (top <= panel_) __syncthreads();
      if (row < job_.cells && (row > panel_ || rank_ == 0)) {
        Strip change = v.template times<Form::full>(shared_.w_head);
        change.add(w.template times<Form::lower>(shared_.v_head), 1);
        rows.panel.add(change, -1);
        take_updated(row, v, w, rows.panel);
      }
      rows = load_rows(row_in_hand(top + kInHand * team_));
      add_to_gram(top);
    }
  }

  /// V' Y is Hermitian, so its product with T is the adjoint of 2 Z. Ends with a barrier.
  __device__ __forceinline__ void form_t_and_z() {
    // T(i, j) is tau(i) tau(j) times the inner product of v(i) with a reflected v(j), and so at most 4.
    constexpr R kScale = kScaled ? 0x1p12 : 1;
    SharedCell<T>& t = shared_.cells[1];
    const R tau = form_t(shared_.cells[0], t, shared_.scratch.qr.columns);
    __syncthreads();
    shared_.triangle.pack_adjoint(1 / kScale, [&](int i, int j) { return t(i, j) * kScale; });
    __syncthreads();
    if (hand_ == 0) {
      const Packed gram = Packed::of(shared_.square.pick_up());
      Packed::of(gram.template times<Form::lower>(shared_.triangle)).store(shared_.square);
    }
    const int head = index_of(panel_, lane_index());
    if (job_.vectors && rank_ == 0 && threadIdx.x / kWarpSize == kCellWarps - 1 && head >= 0)
      job_.taus[matrix_ * job_.n + head] = T{tau};
    __syncthreads();
  }

  /// A strip of the panel is up to date: it goes to the band, or into the first round.
  __device__ __forceinline__ void take_updated(int row, const Packed& v, const Packed& w, Strip strip) const {
    if (row == panel_) {
      T* const corner = band_corner(panel_);
      strip.for_each([&](int i, int j, T entry) {
        if (i >= j && index_of(panel_, i) >= 0)
          corner[-i - kBandwidth * j] = i == j ? T{real_part(entry)} : entry;
      });
      return;
    }
    take_into_round(row, strip);
    v.template store<kOldV>(records(row));
    w.template store<kOldW>(records(row));
  }

  __device__ __forceinline__ void take_into_round(int row, const Strip& strip) const {
    strip.store(shared_.cells[hand_]);
    strip.store(panel_cell(row));
  }

  /// For the cells in hand that have gone into the next round. Has a barrier at each end.
  __device__ __forceinline__ void add_to_gram(int top) {
    __syncthreads();
#pragma unroll 1
    for (int hand = 0, row = top; hand < kInHand && row < job_.cells; ++hand, row += team_) {
      if (row == panel_ + 1) head_ = shared_.cells[hand].piece();
      if (row > panel_ + 1) gram_[0] = gram_[0] + gram_of(shared_.cells[hand], shared_.cells[hand]);
    }
    __syncthreads();
  }

  /// The first column in which the thread's pieces show something below R's diagonal.
  [[nodiscard]] __device__ __forceinline__ int first_to_reflect() const {
    int first = kCellEdge;
#pragma unroll
    for (int e = 0; e < 4; ++e) {
      const int row = head_.row(e), column = head_.column(e);
      const R below = row == column ? real_part(gram_[0].at[e]) : squared_modulus(head_.at[e]);
      if (row >= column && below > kNegligibleSquare<R>) first = min(first, column);
    }
    return first;
  }

  /// Completes G in the first cell from B in the second. Ends with a barrier.
  __device__ __forceinline__ GramQr<T> start_qr(int first) const {
    shared_.cells[0].set(gram_[0] + gram_of(shared_.cells[1], shared_.cells[1]));
    __syncthreads();
    return GramQr<T>(first, shared_.cells[0], shared_.cells[1], shared_.scratch.qr);
  }

  [[nodiscard]] __device__ __forceinline__ Strip load_columns(int row) const {
    return row < job_.cells ? Strip::load(panel_cell(row)) : Strip{};
  }

  /// Returns the warp's first strip of the panel.
  __device__ __forceinline__ Strip start_round() {
    Strip columns;
    exchange_.run(gram_, head_, 1, [&] { columns = load_columns(row_in_hand(first_below())); });
    return columns;
  }

  /// If it fails, it has changed nothing.
  __device__ __forceinline__ bool factor_in_one_round(const Strip& columns) {
    shared_.cells[1].set(head_);
    if (__syncthreads_or(first_to_reflect() == 0) == 0) return false;
    GramQr<T> qr = start_qr(0);
    if (qr.template run<Overflow::spoils_all>() < kCellEdge) return false;
    end_round(qr, columns, 0, 0, kCellEdge);
    return true;
  }

  /// Passes over the leading columns that have nothing below R's diagonal, and returns their end. Leaves the
  /// B of the others in the second cell, behind a barrier.
  __device__ __forceinline__ int pass_over_finished(int done) {
    int first = __reduce_min_sync(kAllLanes, first_to_reflect());
    if (lane_index() == 0) shared_.scratch.firsts[threadIdx.x / kWarpSize] = first;
    SharedCell<T>& b = shared_.cells[1];
    b.set(head_);
    __syncthreads();
#pragma unroll
    for (const int other : shared_.scratch.firsts) first = min(first, other);
    if (first > done) {
      T* const corner = band_corner(panel_ + 1);
      b.set(Piece<T>::of([&](int e) {
        const int row = head_.row(e);
        if (row >= done && row < first) write_r(corner, row, head_.column(e), head_.at[e]);
        return row < first ? T{} : head_.at[e];
      }));
      __syncthreads();
    }
    return first;
  }

  /// Makes reflectors from `done` on, and returns their end.
  __device__ __forceinline__ int factor_round(int done) {
    const Strip columns = load_columns(row_in_hand(first_below()));
    const int first = pass_over_finished(done);
    GramQr<T> qr = start_qr(first);
    const int end = qr.template run<Overflow::spoils_later_columns>();
    end_round(qr, columns, done, first, end);
    return end;
  }

  /// `next` is the warp's first strip of the panel.
  __device__ __forceinline__ void end_round(const GramQr<T>& qr, Strip next, int done, int first, int end) {
    pack_results(qr, first, end);
    gram_[0] = {};
#pragma unroll 1
    for (int top = first_below(); top < job_.cells; top += kInHand * team_) {
      const int row = row_in_hand(top);
      const Strip columns = next;
      next = load_columns(row + kInHand * team_);
      if (row < job_.cells) reflect(row, columns, done, first, end);
      if (end < kCellEdge) add_to_gram(top);
    }
  }

  /// Writes the accepted rows of R, and packs M, and U if it is needed. They are scaled as if the panel's
  /// columns had unit length. Ends with a barrier.
  __device__ __forceinline__ void pack_results(const GramQr<T>& qr, int first, int end) const {
    // The limit on growth keeps such an M below 3, and U is below 2.
    constexpr R kScaleOfM = kScaled ? 0x1p26 : 1, kScaleOfU = kScaled ? 0.25 : 1;
    SharedCell<T>&m = shared_.cells[0], &u = shared_.cells[1];
    const int top = static_cast<int>(threadIdx.x) / kWarpSize * kRowsPerWarp;
    T* const corner = band_corner(panel_ + 1);
    shared_.triangle.pack_adjoint(1 / kScaleOfM, [&](int i, int j) {
      const T entry = m(i, j) * (column_inverse(i) * kScaleOfM);
      return first <= i && i <= j && j < end ? entry : T{};
    });
#pragma unroll
    for (int i = 0; i < kRowsPerWarp; ++i) {
      if (first <= top + i && top + i < end) write_r(corner, top + i, lane_index(), qr.r[i]);
    }
    if (end < kCellEdge) {
#pragma unroll
      for (int i = 0; i < kRowsPerWarp; ++i) u.set(top + i, lane_index(), qr.u[i]);
      __syncthreads();
      shared_.square.pack_adjoint(1 / kScaleOfU, [&](int i, int j) {
        return first <= i && i < end && end <= j ? u(i, j) * (column_factor(j) * kScaleOfU) : T{};
      });
    }
    __syncthreads();
  }

  [[nodiscard]] __device__ R column_factor(int j) const {
    return kScaled ? shared_.scratch.qr.factors[j] : 1;
  }
  [[nodiscard]] __device__ R column_inverse(int j) const {
    return kScaled ? shared_.scratch.qr.inverses[j] : 1;
  }

  /// Forms a strip of this round's reflectors. If they are the last, all go to the trailing kernel and to the
  /// caller; else they are applied to the remaining columns.
  __device__ __forceinline__ void reflect(int row, Strip columns, int done, int first, int end) const {
    Strip v = columns;
    if (row == panel_ + 1) {
      v.for_each([&](int i, int j, T& entry) {
        const T made = shared_.cells[0](i, j);
        entry = j < first || j >= end || i < j ? T{} : i == j ? T{1} : made;
      });
    } else {
      v.for_each([&](int /*i*/, int j, T& entry) { entry = entry * column_factor(j); });
      v = Packed(v, 1, 1).template times<Form::lower>(shared_.triangle);
    }
    if (done > 0) v.add(Strip::load(job_.v.at(matrix_, row)), 1);
    v.store(job_.v.at(matrix_, row));
    const Packed packed = Packed::of_reflectors(v);
    if (end == kCellEdge) {
      packed.template store<kNewAdjoint>(records(row));
      if (job_.vectors) write_reflectors(row, v);
      return;
    }
    Strip change = packed.template times<Form::lower>(shared_.square);
    change.for_each([&](int /*i*/, int j, T& entry) { entry = entry * column_inverse(j); });
    columns.add(change, -1);
    columns.for_each([&](int i, int j, T& entry) {
      if (j < end || (row == panel_ + 1 && i < end)) entry = T{};
    });
    take_into_round(row, columns);
  }

  __device__ __forceinline__ void write_r(T* corner, int i, int j, T entry) const {
    if (rank_ == 0 && i <= j && index_of(panel_ + 1, i) >= 0) corner[-i - kBandwidth * j] = entry;
  }

  __device__ __forceinline__ void write_reflectors(int row, Strip v) const {
    const int first_head = index_of(panel_ + 1, 0), ld = job_.reflectors.ld, top = index_of(row, 0);
    T* const corner = computed_here(job_.reflectors[matrix_] +
                                    int64_t{ld} * (first_head - fragment_column()) + (top - v.first_row()));
    v.for_each([&](int i, int j, T entry) {
      T* const place = pitched(corner, ld, fragment_column() - j) + (v.first_row() - i);
      if (i <= top && j < first_head - top + i) *place = entry;
    });
  }

  const Sy2sbJob<T>& job_;
  TrailingSchedule<T> previous_;
  PanelShared<T>& shared_;
  int64_t matrix_;
  int panel_, team_, rank_;
  int hand_;  ///< Which of the cells in hand the warp has a strip of.
  AllReduce<T> exchange_;
  Piece<T> gram_[1] = {};  ///< Of this block's cells of the panel, other than the first below the diagonal.
  Piece<T> head_{};        ///< That cell, in the block that has it.
};

template <class T>
__global__ void __launch_bounds__(kCellThreads, 1)
    update_and_factor(const __grid_constant__ Sy2sbJob<T> job, TrailingSchedule<T> previous, int team) {
  PanelBlock<T> block(job, previous, team);
  wait_for_previous_kernel();
  let_next_kernel_start();
  block.run();
}

}  // namespace

template <class T>
void factor_panel(const Sy2sbJob<T>& job, const TrailingSchedule<T>& previous, const Queue& queue) {
  static_assert(sizeof(PanelShared<T>) <= kPortableSharedBytes);
  const int rows = job.cells - previous.first;
  const int team = rows <= kCellsInHand<T> ? 1 : ceil_div(rows, ceil_div(rows, job.largest_team));
  Grid grid{blocks_for(int64_t{job.batch} * team), kCellThreads, sizeof(PanelShared<T>)};
  // The blocks of a cluster run at once too, and it starts sooner.
  if (team == 2 && queue.device.wgmma) grid.cluster = team;
  grid.cooperative = team > static_cast<int>(grid.cluster);
  launch_following(update_and_factor<T>, grid, queue, job, previous, team);
}

BD_INSTANTIATE(factor_panel);

}  // namespace bd::cuda
