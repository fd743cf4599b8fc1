// Solves of any order with many right-hand sides, on the tensor cores: a warp per 16 right-hand sides.
//
// A leg of relay.cuh is one product of patch_product.cuh, with its layout and barriers: the factor's rows
// times the solution so far. Its last slabs hold the factor's diagonal and the right-hand sides themselves.
// There each 8 x 8 diagonal block is solved by substitution among four lanes, with no inverse, and the
// result multiplies the blocks below it straight from registers. A warp reads only the solutions of its own
// right-hand sides, so each has its own counter.
//
// The backward sweep is the forward one with every index reversed, the padding of the last patch included.
#include "gemm/patch_product.cuh"
#include "solve/job.hpp"
#include "solve/kernels.hpp"
#include "solve/relay.cuh"

namespace bd::cuda {
namespace {

/// One warp's part of a leg. Patches are numbered in the order of the sweep.
template <class T>
class PatchSweep {
 public:
  __device__ PatchSweep(const SolveJob<T>& job, int matrix, int side, bool backward)
      : factor_{job.a[matrix], job.a.ld, job.n, job.n, backward != job.upper, backward != job.upper},
        sides_{job.b[matrix] + int64_t{job.b.ld} * side, job.b.ld, job.nrhs - side, job.n, true, false},
        read_factor_(factor_, backward, backward),
        read_sides_(sides_, false, backward),
        backward_(backward) {}

  /// Solves the patches from `first` up to `end`. Those before `zeros` are zero, and `before` counts those of
  /// an earlier sweep.
  __device__ __forceinline__ void run(const PatchRing<T>& ring, int zeros, int first, int end, int before,
                                      Progress progress) {
    const bool idle = sides_.lines <= 0;
    const Extent triangle = factor_.transposed != backward_ ? Extent::upper : Extent::lower;
    const auto fetch = [&](int slab, T* left, T* own) {
      const int top = max(first, slab);
#pragma unroll 1
      for (int patch = top + warp_index(); patch < end; patch += ring.warps()) {
        factor_.fetch(left + (patch - top) * kPatchElements, start(patch), start(slab),
                      patch == slab ? triangle : Extent::all);
      }
      if (idle) return;
      progress.await(slab < first ? before + slab + 1 : before);
      sides_.fetch(own, 0, start(slab));
    };
    ring.run(zeros, end, fetch, [&](int slab, const T* left, const T* own) {
      if (idle) return;
      if (slab < first) return sums_.add_slab(read_factor_, left, end - first, read_sides_, own);
      solve_patch(slab, left, end - slab, own);
    });
    if (!idle) progress.announce(before + end);
  }

 private:
  using Number = Wide<T>;
  static constexpr int kBlocks = PatchSums<T>::kBlocks;

  [[nodiscard]] __device__ int start(int patch) const {
    return kPatch * (backward_ ? ceil_div(factor_.lines, kPatch) - 1 - patch : patch);
  }
  [[nodiscard]] __device__ int row_of(int patch, int i) const {
    return start(patch) + (backward_ ? kPatch - 1 - i : i);
  }

  /// `left` has `count` patches from the diagonal down. The sums then move up by one patch, so that their
  /// registers are named by constants.
  __device__ __forceinline__ void solve_patch(int patch, const T* left, int count, const T* own) {
    const int mine = lane_index() % kPatch;
    const double inverse =
        row_of(patch, mine) < factor_.lines ? 1 / real_part(read_factor_(left, mine, mine)) : 0;
#pragma unroll
    for (int b = 0; b < 2; ++b) {
      const int i = b * kBlockEdge + fragment_column();
      Number x[2][2];
#pragma unroll
      for (int h = 0; h < 2; ++h) {
#pragma unroll
        for (int e = 0; e < 2; ++e)
          x[h][e] = read_sides_(own, h * kBlockEdge + fragment_row(), i + e) - sums_.at[b][h][e];
      }
      substitute(x, left, b * kBlockEdge, inverse);
      const WideBlock<T> solved[2] = {WideBlock<T>::of(x[0][0], x[0][1]), WideBlock<T>::of(x[1][0], x[1][1])};
#pragma unroll
      for (int below = b + 1; below < kBlocks; ++below) {
        if (below / 2 >= count) break;
        const T* const from = left + below / 2 * kPatchElements;
        const int row = below % 2 * kBlockEdge + fragment_row();
        sums_.add(below, WideBlock<T>::of(read_factor_(from, row, i), read_factor_(from, row, i + 1)),
                  solved);
      }
      store(x, patch, i);
    }
#pragma unroll
    for (int b = 0; b + 2 < kBlocks; ++b) {
      sums_.at[b][0] = sums_.at[b + 2][0];
      sums_.at[b][1] = sums_.at[b + 2][1];
    }
  }

  /// Each lane has two neighbouring unknowns of two right-hand sides, and the pairs are solved in turn. Lane
  /// l brings the inverse of the patch's pivot l.
  __device__ __forceinline__ void substitute(Number (&x)[2][2], const T* diagonal, int corner,
                                             double inverse) const {
    const int i = corner + fragment_column();
    const double inverses[2] = {from_lane(inverse, i), from_lane(inverse, i + 1)};
    const Number between = -read_factor_(diagonal, i + 1, i);
    const auto solve_pair = [&](const Number(&rest)[2], Number(&pair)[2]) {
      pair[0] = rest[0] * inverses[0];
      pair[1] = plus_product(rest[1], between, pair[0]) * inverses[1];
    };
#pragma unroll
    for (int turn = 0; turn < 3; ++turn) {
      Number known[2][2];
#pragma unroll
      for (int h = 0; h < 2; ++h) {
        solve_pair(x[h], known[h]);
#pragma unroll
        for (int e = 0; e < 2; ++e) known[h][e] = from_lane(known[h][e], turn, 4);
      }
#pragma unroll
      for (int k = 0; k < 2; ++k) {
#pragma unroll
        for (int e = 0; e < 2; ++e) {
          const Number coefficient = -read_factor_(diagonal, i + e, corner + 2 * turn + k);
#pragma unroll
          for (int h = 0; h < 2; ++h) {
            if (lane_index() % 4 > turn) x[h][e] = plus_product(x[h][e], coefficient, known[h][k]);
          }
        }
      }
    }
#pragma unroll
    for (int h = 0; h < 2; ++h) solve_pair(x[h], x[h]);
  }

  __device__ __forceinline__ void store(const Number (&x)[2][2], int patch, int i) const {
#pragma unroll
    for (int h = 0; h < 2; ++h) {
      const int side = h * kBlockEdge + fragment_row();
      T* const column = skip_lines(const_cast<T*>(sides_.data), sides_.ld, side);
#pragma unroll
      for (int e = 0; e < 2; ++e) {
        const int row = row_of(patch, i + e);
        if (side < sides_.lines && row < sides_.terms) column[row] = static_cast<T>(x[h][e]);
      }
    }
  }

  PatchSource<T> factor_, sides_;
  PatchReader<T> read_factor_, read_sides_;
  PatchSums<T> sums_{};
  bool backward_;
};

template <class T>
__global__ void __launch_bounds__(kPatchMaxWarps* kWarpSize, kIsComplex<T> ? 1 : 2)
    potrs_patches_kernel(SolveJob<T> job, PatchRing<T> ring, Relay relay) {
  if (blockIdx.x == 0 && threadIdx.x == 0 && job.info != nullptr) *job.info = 0;
  const int patches = ceil_div(job.n, kPatch), legs = ceil_div(patches, kTall<T>);
  relay.for_each_leg(job.skip, [&](int matrix, int group, int leg) {
    const int sweep = leg >= legs ? 1 : 0, top = (leg - sweep * legs) * kTall<T>;
    const int zeros = job.triangular ? max(patches - (group + 1) * ring.warps(), 0) : 0;
    const int first = max(top, zeros), end = min(top + kTall<T>, patches);
    if (first >= end) return;
    const int side = (group * ring.warps() + warp_index()) * kPatch;
    PatchSweep<T>(job, matrix, side, job.backward(sweep))
        .run(ring, zeros, first, end, sweep * patches, relay.progress(matrix, side, job.nrhs));
  });
}

}  // namespace

void potrs_patches(const PotrsProblem& problem, bool relayed, const Queue& queue) {
  with_any_scalar(problem.type, [&](auto zero) {
    using T = decltype(zero);
    const SolveJob<T> job(problem);
    const PatchRing<T> ring(job.n, job.nrhs);
    const Relay relay(problem, relayed, ring.groups(), job.sweeps * ceil_div(job.n, kTall<T> * kPatch),
                      queue);
    launch(potrs_patches_kernel<T>, {blocks_for(relay.tasks()), ring.threads(), ring.shared_bytes()},
           queue.stream, job, ring, relay);
  });
}

}  // namespace bd::cuda
