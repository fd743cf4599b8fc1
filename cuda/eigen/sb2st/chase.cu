// Bulge chasing, in two kernels that share their arithmetic (window.cuh).
//
// chase_resident keeps every window in the registers of two warps, so the band is read once. The warps wait
// for each other only through their mail (post.cuh).
//
// chase_stored serves a GPU that has too few registers for that. Each warp takes the next sweep and carries
// it down the band, loading and storing every window. It waits only for earlier sweeps, which running warps
// have taken.
#include "eigen/sb2st/post.cuh"
#include "eigen/sb2st/sb2st.hpp"
#include "ptx/flags.cuh"
#include "runtime/each_type.hpp"

namespace bd::cuda {
namespace {

template <class T>
struct ChaseJob : Sb2stLayout<T> {
  Band<T> band;
  const int* is_split;
  ChaseReflectors<T> reflectors;
  bool vectors;
  Real<T>* diagonal;
  Real<T>* off_diagonal;

  /// Those in which window k has a row.
  [[nodiscard]] __device__ int sweeps_of(int k) const { return band.n - 1 - k * kBandwidth; }

  /// Every sweep rounds the diagonal, so a part that all its entries share is set aside during the chase. It
  /// is the middle of a sample, if that has one sign and lies within a factor of 3. A matrix of several
  /// components has none, since those of order 1 must stay exact. The whole warp calls it.
  [[nodiscard]] __device__ Real<T> shift_of(int64_t matrix) const {
    const int i = static_cast<int>(int64_t{band.n - 1} * lane_index() / kWarpSize);
    Real<T> low = real_part(band.at(matrix, i, i)), high = low;
#pragma unroll
    for (int bit = 1; bit < kWarpSize; bit *= 2) {
      low = std::fmin(low, __shfl_xor_sync(kAllLanes, low, bit));
      high = std::fmax(high, __shfl_xor_sync(kAllLanes, high, bit));
    }
    const Real<T> middle = (low + high) / 2;
    return is_split[matrix] == 0 && high - low <= std::abs(middle) ? middle : 0;
  }

  __device__ void keep_last_entry(int64_t matrix) const {
    diagonal[(matrix + 1) * band.n - 1] = real_part(band.at(matrix, band.n - 1, band.n - 1));
  }
};

/// Writes out what a window finds.
template <class T>
class Findings {
 public:
  __device__ Findings(const ChaseJob<T>& job, int64_t matrix, int k, bool is_ghost)
      : job_(job),
        matrix_(matrix),
        vectors_(computed_here(job.reflectors.vectors_of(matrix, k) + lane_index())),
        sweeps_kept_(computed_here(job.vectors && !is_ghost ? max(job.sweeps_of(k), 0) : 0)) {}

  /// The lane's entry of the reflector.
  __device__ __forceinline__ void keep_entry(int sweep, T entry) const {
    if (sweep < sweeps_kept_) store_pack<1>(vectors_ + job_.reflectors.offset_of(sweep), {{entry}});
  }

  /// For window 0.
  __device__ __forceinline__ void keep_tridiagonal(int sweep, Real<T> beta, Real<T> corner) const {
    if (lane_index() > 0 || sweep >= job_.sweeps_of(0)) return;
    const int64_t place = (matrix_ + 1) * job_.band.n - 2 - sweep;
    job_.diagonal[place] = corner;
    job_.off_diagonal[place] = beta;
  }

 private:
  const ChaseJob<T>& job_;
  int64_t matrix_;
  T* vectors_;
  int sweeps_kept_;
};

/// Has the block take its sweeps, whose count is a multiple of 4.
template <class T, class Block, class Sweep>
__device__ __forceinline__ void for_each_sweep(const Lane& lane, int sweeps, Block& block, Sweep take_sweep) {
#pragma unroll 1
  for (int first = 0; first < sweeps; block.swap()) {
    const int end = min(first + kSweepsPerSwap, sweeps);
#pragma unroll 1
    do {
      const LanePlaces<T> places(lane, first);
      __builtin_assume(first % kLaneRows == 0);
#pragma unroll 1
      for (int i = 0; i < kLaneRows; ++i) take_sweep(places, first + i);
      first += kLaneRows;
    } while (first < end);
  }
}

/// The first half of a block's warps have the bulges. It has at most kWindows windows.
template <class T, int kWindows>
__global__ void __launch_bounds__(2 * kWindows * kWarpSize, 1)
    chase_resident(const __grid_constant__ ChaseJob<T> job, int first_matrix) {
  const ChaseTeam& team = job.team;
  Mailbox<T>* const boxes = dynamic_shared<Mailbox<T>>();
  const int64_t matrix = first_matrix + blockIdx.x / team.blocks;
  const int top = blockIdx.x % team.blocks * (team.windows - team.ghosts), warp = warp_index();
  if (top == 0 && threadIdx.x == 0) job.keep_last_entry(matrix);
  open_mailboxes(boxes, team.windows);
  // A window goes on with zeros until its quads have turned full circle.
  const auto sweeps_of = [&](int k) { return max((job.sweeps_of(k) + kLaneRows - 1) & -kLaneRows, 0); };
  const int local = warp < team.windows ? warp : warp - team.windows, k = top + local;
  // The sweeps in which this block has to do with its neighbours. Its ghosts end with them.
  const int above = top > 0 ? sweeps_of(top + team.ghosts) : 0, below = sweeps_of(top + team.windows);
  const bool is_ghost = top > 0 && local < team.ghosts;
  const int sweeps = is_ghost ? above : sweeps_of(k);
  const Duties duties{sweeps_of(k + 1), local == team.windows - team.ghosts - 1 ? below : 0,
                      local == team.ghosts ? above : 0, local == 0 ? above : 0,
                      local == team.windows - 1 ? below : 0};
  const ResidentPost<T> post(boxes, local, duties,
                             {job.tagged_mails, uint32_t(first_matrix) * sweeps_of(0) + 1});
  if (warp < team.windows) {
    BulgeBlock<T> block(k);
    block.read(job.band, matrix, k);
    post.fetch_for_bulge(0);
    return for_each_sweep<T>(post.lane, sweeps, block, [&](const LanePlaces<T>& places, int sweep) {
      block.reflect(places, sweep, post, post.scratch());
      post.fetch_for_bulge(sweep + 1);  // The column takes longer to come.
      block.slide(places, sweep, post);
    });
  }
  DiagonalBlock<T> block;
  const Real<T> shift = job.shift_of(matrix);
  block.read(job.band, matrix, k, shift);
  const Findings<T> findings(job, matrix, k, is_ghost);
  for_each_sweep<T>(post.lane, sweeps, block, [&](const LanePlaces<T>& places, int sweep) {
    const auto& reflector = post.own_reflector(sweep);
    const Real<T> beta = post.own().beta.value;
    const T entry = block.reflect(places, sweep, reflector, post, post.scratch());
    post.forward_row(sweep);
    findings.keep_entry(sweep, entry);
    if (k == 0) findings.keep_tridiagonal(sweep, beta, post.own().rows[sweep & 1].corner.value + shift);
    block.slide(places, sweep, post);
  });
}

/// Mail in global memory, all of which has arrived before a warp visits a window.
template <class T>
struct StoredPost {
  const Mail<T>& blank;
  Mail<T>* mails;
  bool is_first;
  int sweeps_below;

  __device__ Mail<T>& own() const { return *mails; }
  __device__ const T* own_column(int /*sweep*/) const { return own().column; }
  __device__ const auto& reflector_above(int /*sweep*/) const {
    return (is_first ? blank : mails[-1]).reflector;
  }
  __device__ const Mail<T>& below(int sweep) const {
    return sweep >= 0 && sweep < sweeps_below ? mails[1] : blank;
  }
  __device__ Real<T> beta_below(int sweep) const { return below(sweep).beta.value; }
  __device__ const auto& row_below(int sweep) const { return below(sweep).rows[sweep & 1]; }
  __device__ void send_reflector(int /*sweep*/) const {}
  __device__ void send_row(int /*sweep*/) const {}
  __device__ void send_column(int /*sweep*/) const {}
};

/// Loads a block from `stored` and slides it, or at first reads it from the band. Then has `reflect` change
/// it, and stores it.
template <class Block, class T, class Reflect>
__device__ __forceinline__ void visit(Block block, const Band<T>& band, int64_t matrix, Real<T> shift,
                                      const Lane& lane, int sweep, int k, T* stored,
                                      const StoredPost<T>& post, Reflect reflect) {
  const LanePlaces<T> before(lane, sweep - 1);
  const auto row = [&](int r) { return stored + (r * kRowGroups + lane.row_group) * kBandwidth; };
  if (sweep == 0) {
    block.read(band, matrix, k, shift);
  } else {
#pragma unroll
    for (int r = 0; r < kLaneRows; ++r) before.load(row(r), block.at[r]);
    block.slide(before, sweep - 1, post);
    if (sweep % kSweepsPerSwap == 0) block.swap();
  }
  reflect(block, LanePlaces<T>(lane, sweep));
#pragma unroll
  for (int r = 0; r < kLaneRows; ++r) before.store(row(r), block.at[r]);
}

constexpr int kSweepsPerBlock = 4;

template <class T>
__global__ void __launch_bounds__(kSweepsPerBlock* kWarpSize)
    chase_stored(const __grid_constant__ ChaseJob<T> job, int batch) {
  WindowScratch<T>& scratch = dynamic_shared<WindowScratch<T>>()[warp_index()];
  const Lane lane;
  while (true) {
    const int ticket = from_lane(lane_index() == 0 ? atomic_increment(job.counters) : 0, 0);
    const int sweep = ticket / batch;
    const int64_t matrix = ticket % batch;
    if (sweep >= job.sweeps_of(0)) return;
    if (sweep == 0 && lane_index() == 0) job.keep_last_entry(matrix);
    const Real<T> shift = job.shift_of(matrix);
#pragma unroll 1
    for (int k = 0; sweep < job.sweeps_of(k); ++k) {
      const int64_t window = matrix * groups_of(job.band.n) + k;
      const StoredPost<T> post{*job.blank, job.mails + window, k == 0, job.sweeps_of(k + 1)};
      int* const finished = job.counters + 1 + window;
      while (load_acquire(finished + (sweep > 0 && sweep <= post.sweeps_below ? 1 : 0)) < sweep) {
      }
      T* const stored = job.windows + window * job.kWindowElements;
      visit(BulgeBlock<T>(k), job.band, matrix, shift, lane, sweep, k, stored, post,
            [&](auto& block, const LanePlaces<T>& places) { block.reflect(places, sweep, post, scratch); });
      const Findings<T> findings(job, matrix, k, false);
      const Mail<T>& mail = post.own();
      visit(DiagonalBlock<T>(), job.band, matrix, shift, lane, sweep, k, stored + job.kWindowElements / 2,
            post, [&](auto& block, const LanePlaces<T>& places) {
              findings.keep_entry(sweep, block.reflect(places, sweep, mail.reflector, post, scratch));
            });
      if (k == 0)
        findings.keep_tridiagonal(sweep, mail.beta.value, mail.rows[sweep & 1].corner.value + shift);
      __syncwarp();
      if (lane_index() == 0) store_release(finished, sweep + 1);
    }
  }
}

}  // namespace

template <class T>
void sb2st(const Band<T>& band, const int* is_split, int batch, bool vectors, Real<T>* diagonal,
           Real<T>* off_diagonal, const ChaseReflectors<T>& reflectors, const Sb2stLayout<T>& layout,
           const Queue& queue) {
  const ChaseJob<T> job{layout, band, is_split, reflectors, vectors, diagonal, off_diagonal};
  const ChaseTeam& team = layout.team;
  if (team.blocks == 0) {
    const auto bytes = reinterpret_cast<char*>(layout.blank + 1) - reinterpret_cast<char*>(layout.counters);
    zero_bytes(layout.counters, bytes, queue.stream);
    // A sweep follows the one before it at a distance of two windows.
    const int64_t busy = ceil_div(int64_t{batch} * groups_of(band.n), int64_t{2} * kSweepsPerBlock);
    const unsigned blocks = blocks_for(std::min<int64_t>(busy, 4 * queue.device.multiprocessors));
    return launch(chase_stored<T>,
                  {blocks, kSweepsPerBlock * kWarpSize, kSweepsPerBlock * sizeof(WindowScratch<T>)},
                  queue.stream, job, batch);
  }
  if (team.blocks > 1)
    zero_bytes(layout.tagged_mails, layout.tagged_words() * sizeof(uint64_t), queue.stream);
  const auto kernel = team.windows <= kEasyWindows<T> ? chase_resident<T, kEasyWindows<T>>
                                                      : chase_resident<T, kMostWindows<T>>;
  for (int first = 0; first < batch; first += layout.at_once) {
    Grid grid{dim3(std::min(layout.at_once, batch - first) * team.blocks), dim3(2 * team.windows * kWarpSize),
              (team.windows + Mailbox<T>::kExtra) * sizeof(Mailbox<T>)};
    grid.cooperative = team.blocks > 1;
    launch(kernel, grid, queue.stream, job, first);
  }
}

BD_INSTANTIATE(sb2st);

}  // namespace bd::cuda
