// The kernel of one phase of the reduction in 16 bits.
//
// Threads: a team takes a matrix, and each warp holds some strips of it (phase.hpp).
// Shared memory: vectors.cuh, and then the far pieces of own_strips.cuh.
//
// The stored matrix S is a panel behind: A = S - V W' - W V'. It is rounded once a panel, since rounding it
// in every step would lose two more bits. A step removes one column x, in three parts with a barrier after
// each:
// 1. Each warp multiplies its strips by x, and a share of [W V]'.
// 2. It adds up those shares, corrects its products, and sends them to every block.
// 3. Every block forms the whole of v, w and the next x.
//
// V holds x times a power of two, so it is exact, and W makes up the difference from v.
#include "eigen/latrd/source.cuh"
#include "numerics/reflection.hpp"
#include "ptx/as_written.cuh"
#include "ptx/cluster.cuh"
#include "runtime/with_constant.hpp"

namespace bd::cuda::latrd {
namespace {

struct Step {
  int head;
  unsigned number;  ///< Within the phase.
  int filled;       ///< The panel's vectors so far. A phase's first panel may begin with zeros.
  int pieces;       ///< Those that reach the head.
  int live;         ///< The warp's strips that do.

  [[nodiscard]] __device__ unsigned parity() const { return number % 2; }
};

/// x times `down`, a power of two that brings its length near 1.
struct Folded {
  float down, alpha, squares;
};

template <int kStrips, bool kCluster>
class Worker {
 public:
  __device__ __forceinline__ Worker(const Job& job, char* shared)
      : job_(job),
        matrix_(blockIdx.x / blocks()),
        rank_(blockIdx.x % blocks()),
        vectors_(shared),
        strips_(shared, job.layout, job.phase.team, rank_) {}

  __device__ __forceinline__ void run() {
    load();
    find_places();
    Step step{job_.phase.from - 1, 0, 0, 0, 0};
#pragma unroll 1
    while (step.head >= job_.phase.to) {
      const int first = step.head, end = first & -kPanelWidth;
      step.pieces = opaque(end / kPieceColumns + 1);
      step.live = opaque(strips_.within(end / kStripRows + 1));
#pragma unroll 1
      for (step.filled = end + kPanelWidth - 1 - first; step.filled < kPanelWidth; ++step.filled) {
        float products[kStrips][4];
        multiply(products, step);
        __syncthreads();
        const Folded x = correct(products, step);
        exchange(products, x, step);
        reflect(x, step);
        __syncthreads();
        --step.head, ++step.number;
      }
      record(first, end);
      strips_.update(vectors_, rows_, strips_.within(end / kStripRows), ceil_div(end, kPieceColumns));
    }
    if (job_.phase.to > 0) store();
  }

 private:
  [[nodiscard]] __device__ int blocks() const { return kCluster ? job_.phase.team.blocks : 1; }
  [[nodiscard]] __device__ int warps() const { return job_.phase.team.warps; }
  [[nodiscard]] __device__ Front& front() const { return vectors_.front(); }
  static __device__ unsigned lane() { return threadIdx.x % kWarpSize; }

  __device__ __forceinline__ void load() {
    const int order = job_.phase.from;
    for (int i = threadIdx.x; i * int{sizeof(Words)} < job_.layout.far; i += blockDim.x)
      reinterpret_cast<Words*>(&front())[i] = {};
    __syncthreads();
    const auto take = [&](const auto& source) {
      source.start_fetching(rank_, blocks());
      for (int pair = threadIdx.x; 2 * pair < order; pair += blockDim.x)
        vectors_.places(pair).set_x(order - 1 - 2 * pair, source.beside(2 * pair),
                                    source.beside(2 * pair + 1), front());
      strips_.load(job_.layout.pieces, source);
    };
    if (job_.first()) {
      const FirstSource source(job_, matrix_);
      if (rank_ == 0 && threadIdx.x == 0)
        job_.reduced.diagonal[int64_t{job_.n} * matrix_ + order] = source.beside(order);
      take(source);
    } else {
      take(Handover(job_, matrix_, order));
    }
    if constexpr (kCluster) {
      if (threadIdx.x < 2) front().arrivals[threadIdx.x].init(1);
      cluster_init_sync();
    } else {
      __syncthreads();
    }
  }

  /// A strip past the matrix's end reads the zeros after x, and any rows of the panel.
  __device__ __forceinline__ void find_places() {
    const int warp = warp_index(), strips = 2 * job_.layout.pieces;
#pragma unroll
    for (int own = 0; own < kStrips; ++own) {
      const int strip = min(strips_.strip(own), strips - 1);
      rows_[own] = held_in_register(vectors_.rows(strip));
      x_at_rows_[own] = held_in_register(vectors_.x_at_rows(min(strips_.strip(own), strips)));
      products_[own] = held_in_register(vectors_.products(strip * kStripRows + lane() / 4));
    }
    const PairPlaces pair = vectors_.places(threadIdx.x);
    pair_ = {held_in_register(pair.x), held_in_register(pair.products), held_in_register(pair.panel)};
    my_sums_ = held_in_register(front().sums[warp] + lane() / 4);
    my_form_ = held_in_register(&front().forms[0][rank_][warp]);
    forms_ = held_in_register(front().forms[0][kCluster ? lane() % kMostBlocks : 0]);
    first_piece_ = opaque(warps() - 1 - warp);
  }

  __device__ __forceinline__ void multiply(float (&products)[kStrips][4], const Step& step) const {
    float sums[2][4] = {}, squares[4] = {};
    Words x{};
#pragma unroll 1
    for (int p = first_piece_; p < step.pieces; p += warps()) {
      vectors_.load_x(x, p);
#pragma unroll
      for (int side = 0; side < 2; ++side) {
        const uint32_t right[2] = {x.at[2 * side], x.at[2 * side + 1]};
        mma_f16(sums[0], vectors_.columns<false>(p, side, 0).at, right);
        if (step.filled > kHalfPanel) mma_f16(sums[1], vectors_.columns<false>(p, side, 1).at, right);
        mma_f16(squares, {right[0], right[0], right[1], right[1]}, right);
      }
    }
    if (lane() % 4 == 0) {
#pragma unroll
      for (int i = 0; i < 8; ++i) my_sums_[i % 2 * 2 * kPanelWidth + i / 2 * kHalfPanel] = sums[i / 4][i % 4];
    }
    if (lane() == 0) reinterpret_cast<float*>(front().squares)[first_piece_] = squares[0];
    strips_.multiply(products, vectors_, step.live, step.pieces);
  }

  /// Turns the products with S and x into those with A and the folded x.
  __device__ __forceinline__ Folded correct(float (&products)[kStrips][4], const Step& step) const {
    const Pack<float, 4> parts[2] = {front().squares[0], front().squares[1]};
    Pack<float, 2> shares[kMostWarps];
#pragma unroll
    for (int w = 0; w < kMostWarps; ++w)
      shares[w] = bit_cast<Pack<float, 2>>(reinterpret_cast<const uint64_t*>(front().sums[w])[lane()]);
    const float squares = total([&](int w) { return parts[w / 4].at[w % 4]; });
    const float even = total([&](int w) { return shares[w].at[0]; });
    const float odd = total([&](int w) { return shares[w].at[1]; });

    constexpr float kLeastSquare = 0x1p-48F;
    const int exponent = exponent_field(fmaxf(squares, kLeastSquare)) / 2 - Format<float>::kBias / 2;
    const float down = power_of_two<float>(-exponent), factor = lane() < kWarpSize / 2 ? -down : -1;
    const int vector = lane() / 8 % 2 * kHalfPanel + lane() % 4 * 2;
    const uint32_t mine =
        to_halves(vector < step.filled ? factor * even : 0, vector + 1 < step.filled ? factor * odd : 0);
#pragma unroll
    for (int own = 0; own < kStrips; ++own) products[own][0] *= down, products[own][2] *= down;
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const int source = lane() / 4 % 2 * 16 + lane() % 4 + 8 * half;
      const uint32_t right[2] = {from_lane(mine, source), from_lane(mine, source + 4)};
#pragma unroll
      for (int own = 0; own < kStrips; ++own)
        mma_f16(products[own], PanelOperand::load<true>(rows_[own], half).at, right);
    }
    const Folded x{down, front().alpha * down, squares * down * down};
    // This much of the reflector need not wait for the products.
    const Reflection<float> early({x.alpha, x.squares, 0, 0, 0});
    const Outcome outcome{early.scale(), __uint_as_float(computed_here(__float_as_uint(early.tau()))),
                          early.off_diagonal() * power_of_two<float>(exponent), 0};
    if (threadIdx.x == 0) front().outcomes[step.filled] = outcome;
    return x;
  }

  /// Afterwards this block has all warps' products, and their shares of x' A x.
  __device__ __forceinline__ void exchange(const float (&products)[kStrips][4], const Folded& x,
                                           const Step& step) const {
    float form = 0;
#pragma unroll
    for (int own = 0; own < kStrips; ++own) {
      const Pack<uint32_t, 2> words = load_pack<2>(x_at_rows_[own]);
      const float2 rows =
          from_halves(__byte_perm(words.at[0], words.at[1], lane() / 4 % 2 * 0x2222 + 0x5410));
      form += rows.x * products[own][0] + rows.y * products[own][2];
    }
    form *= x.down;
#pragma unroll
    for (int mask = 4; mask < kWarpSize; mask *= 2) form += __shfl_xor_sync(kAllLanes, form, mask);
    if constexpr (kCluster) {
      send(products, form, step);
    } else {
#pragma unroll
      for (int own = 0; own < kStrips; ++own) {
        const float(&sums)[4] = products[own];
        const Pack<float, 4> all{{sums[0], sums[1], sums[2], sums[3]}};
        if (own < step.live && lane() % 4 == 0)
          *reinterpret_cast<uint4*>(products_[own]) = bit_cast<uint4>(all);
      }
      if (lane() == 0) my_form_->at[0] = form;
      __syncthreads();
    }
  }

  /// Each of a row's four lanes serves a block, or two.
  __device__ __forceinline__ void send(const float (&products)[kStrips][4], float form,
                                       const Step& step) const {
    Mbarrier& arrivals = front().arrivals[step.parity()];
    Words words[kStrips];
#pragma unroll
    for (int i = 0; i < 4 * kStrips; ++i)
      words[i / 4].at[i % 4] = __float_as_uint(from_lane(products[i / 4][i % 4], 0, 4));
#pragma unroll
    for (int first = 0; first < kMostBlocks; first += 4) {
      const int rank = first + lane() % 4;
      if (rank >= blocks()) break;
      const uint32_t counter = map_to_block(&arrivals, rank);
#pragma unroll
      for (int own = 0; own < kStrips; ++own) {
        if (own < step.live)
          st_async(map_to_block(of_step(products_[own], step), rank), words[own].at, counter);
      }
    }
    const Words mine{{__float_as_uint(form)}};
    if (const int rank = lane() / 4; lane() % 4 == 0 && rank < blocks())
      st_async(map_to_block(forms_of_step(my_form_, step), rank), mine.at, map_to_block(&arrivals, rank));
    if (threadIdx.x == 0) {
      const unsigned strips = static_cast<unsigned>(step.head) / kStripRows + 1;
      arrivals.arrive_expecting(sizeof(Words) * (8 * strips + blocks() * warps()));
    }
    // The messages already order this step's reads of x before its writes, but racecheck cannot follow them.
    __syncthreads();
    arrivals.wait_cluster(step.number / 2);
  }

  /// Another block may be a step ahead, so a cluster has two sets of buffers.
  template <class T>
  static __device__ T* of_step(T* products, const Step& step) {
    return shifted(products, kCluster ? step.parity() * kOddProducts : 0);
  }

  template <class T>
  static __device__ T* forms_of_step(T* forms, const Step& step) {
    return shifted(forms, kCluster ? step.parity() * sizeof(Front::forms) / 2 : 0);
  }

  __device__ __forceinline__ void reflect(const Folded& x, const Step& step) const {
    float form = total([&](int w) { return forms_of_step(forms_, step)[w].at[0]; });
    const Pack<float, 2> at_head = load_pack<2>(of_step(vectors_.products(step.head), step));
    if constexpr (kCluster) {
#pragma unroll
      for (int mask = 1; mask < kMostBlocks; mask *= 2) form += __shfl_xor_sync(kAllLanes, form, mask);
    }
    const Reflection<float> reflection({x.alpha, x.squares, form, at_head.at[0], at_head.at[1]});
    PairPlaces pair = pair_;
    pair.panel += 4 * step.filled;
#pragma unroll 1
    for (int index = 2 * threadIdx.x; index < step.pieces * kPieceColumns; index += 2 * blockDim.x) {
      const float2 unscaled = from_halves(*pair.x);
      const float v[2] = {unscaled.x * x.down, unscaled.y * x.down};
      const int ahead = step.head - index;
      StepEntry<float> entries[2];
#pragma unroll
      for (int i = 0; i < 2; ++i) {
        const Pack<float, 2> product = load_pack<2>(of_step(pair.products, step) + 4 * i);
        entries[i] = reflection.entry(0, 1, v[i], product.at[0], product.at[1]);
        entries[i].w = i < ahead ? reflection.scale() * entries[i].w : 0;
      }
      pair.set_x(ahead - 1, entries[0].x, entries[1].x, front());
      pair.panel[0] = to_halves(v[0], v[1]);
      pair.panel[4 * kPanelWidth] = to_halves(entries[0].w, entries[1].w);
      if constexpr (!kCluster) break;  // A single block has a thread for every pair.
      pair.advance(2 * warps() * sizeof(Segment));
    }
    if (threadIdx.x == 0) front().outcomes[step.filled].diagonal = reflection.diagonal();
  }

  /// Writes the results of a panel, whose heads run from `first` down to `end`. The blocks take them in turn.
  __device__ __forceinline__ void record(int first, int end) const {
    const auto vector_of = [&](int head) { return end + kPanelWidth - 1 - head; };
    if (const int head = end + threadIdx.x; rank_ == 0 && head <= first) {
      const Outcome outcome = front().outcomes[vector_of(head)];
      const int64_t index = int64_t{job_.n} * matrix_ + head;
      job_.reduced.taus[index] = outcome.tau;
      job_.reduced.diagonal[index] = outcome.diagonal;
      job_.reduced.off_diagonal[index] = outcome.off_diagonal;
    }
    if (!job_.vectors) return;
    float* const reflectors = job_.reduced.reflectors[matrix_];
#pragma unroll 1
    for (int index = 2 * threadIdx.x; index < first; index += 2 * blockDim.x) {
      const uint32_t* const panel = vectors_.places(index / 2).panel;
#pragma unroll 4
      for (int head = end + rank_; head <= first; head += blocks()) {
        const float2 v = from_halves(panel[4 * vector_of(head)]);
        const float scale = front().outcomes[vector_of(head)].scale;
        float* const to = pitched(reflectors + index, job_.reduced.reflectors.ld, head);
        if (index < head) to[0] = scale * v.x;
        if (index + 1 < head) to[1] = scale * v.y;
      }
    }
  }

  __device__ __forceinline__ void store() {
    const int order = job_.phase.to;
    const Handover next(job_, matrix_, order);
    strips_.store(order / kPieceColumns,
                  [&](int strip, int p, const Piece& piece) { piece.store(next.place(strip, p)); });
    for (int index = 2 * threadIdx.x; rank_ == 0 && index < order; index += 2 * blockDim.x) {
      const float2 x = from_halves(*vectors_.places(index / 2).x);
      next.beside(index) = x.x;
      next.beside(index + 1) = index + 2 < order ? x.y : front().alpha;
    }
  }

  /// The sum of `share(warp)`. Those of warps that a team lacks stay zero.
  template <class Share>
  static __device__ __forceinline__ float total(Share share) {
    static_assert(kMostWarps == 8);
    return ((share(0) + share(1)) + (share(2) + share(3))) + ((share(4) + share(5)) + (share(6) + share(7)));
  }

  const Job& job_;
  int matrix_, rank_;
  Vectors vectors_;
  OwnStrips<kStrips> strips_;
  const Words* rows_[kStrips];
  const uint32_t* x_at_rows_[kStrips];
  float* products_[kStrips];
  PairPlaces pair_;
  float* my_sums_;
  Pack<float, 4>* my_form_;
  const Pack<float, 4>* forms_;
  int first_piece_;  ///< Of the warp's share of [W V]' x. The last warps have the fewest strips.
};

template <int kStrips, bool kCluster>
__global__ void __launch_bounds__(kMostWarps* kWarpSize, 1)
    reduce_in_halves(const __grid_constant__ Job job) {
  if constexpr (!kCluster || BD_CLUSTER_CODE)
    Worker<kStrips, kCluster>(job, held_in_register(dynamic_shared<char>())).run();
}

}  // namespace

void launch_phase(const Job& job, int count, cudaStream_t stream) {
  const Team& team = job.phase.team;
  const Grid grid{dim3(count * team.blocks), dim3(team.warps * kWarpSize),
                  static_cast<size_t>(job.layout.bytes), static_cast<unsigned>(team.blocks)};
  with_constant<1, kMostStrips>(team.strips, [&](auto strips) {
    constexpr int kStrips = decltype(strips)::value;
    launch(team.blocks > 1 ? reduce_in_halves<kStrips, true> : reduce_in_halves<kStrips, false>, grid, stream,
           job);
  });
}

}  // namespace bd::cuda::latrd
