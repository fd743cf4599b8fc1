#include <algorithm>

#include "device/async_copy.cuh"
#include "eigen/fallback/column_merge.cuh"
#include "eigen/fallback/solvers.hpp"
#include "eigen/reflection.hpp"

namespace bd::cuda::fallback {
namespace {

constexpr int kColumnsMaxOrder = 64;
constexpr int kColumnsMaxThreads = 128;

int matrices_per_block(int n, int batch, size_t shared_bytes_each, const DeviceFacts& device) {
  constexpr int kLanes = 32;
  const auto fill = [n](int count) { return 100 * count * n / (ceil_div(count * n, kLanes) * kLanes); };
  const int most = std::min({kColumnsMaxThreads / n, ceil_div(batch, device.multiprocessors),
                             static_cast<int>(device.shared_bytes_per_block / 3 / shared_bytes_each)});
  int best = 1;
  for (int count = 2; count <= most; ++count) {
    if (fill(count) > fill(best) + 5) best = count;
  }
  return best;
}

/// One thread's part in solving one matrix: column j of the matrix, and later eigenvector j, in registers.
template <class T, int kMaxOrder>
class ColumnThread {
 public:
  __device__ ColumnThread(T* shared, const ColumnLayout<T>& layout, int n, int j)
      : shared_(shared), layout_(layout), n_(n), j_(j) {}

  /// Reads the triangle by rows, which is coalesced, and takes the scaled column from the square.
  __device__ Scaling<T> load(const T* a, int ld, bool upper) {
    for (int c = upper ? j_ : 0; c < (upper ? n_ : j_ + 1); ++c) {
      copy_async(square(c) + j_, a + int64_t{ld} * c + j_);
    }
    wait_copies();
    __syncthreads();
    int largest = 0;
#pragma unroll
    for (int i = 0; i < kMaxOrder; ++i) {
      column_[i] = i >= n_ ? T{0} : *((i < j_) == upper ? square(j_) + i : square(i) + j_);
      largest = max(largest, exponent_field(column_[i]));
    }
    int* const exponents = reinterpret_cast<int*>(shared_ + layout_.order);
    exponents[j_] = largest;
    __syncthreads();
#pragma unroll 4
    for (int i = 0; i < n_; ++i) largest = max(largest, exponents[i]);
    const Scaling<T> scaling(largest);
#pragma unroll
    for (int i = 0; i < kMaxOrder; ++i) column_[i] = scaling.apply(column_[i]);
    return scaling;
  }

  /// Leaves the reflectors in shared memory and gives entries (j, j) and (j, j + 1) of the tridiagonal
  /// matrix. Each thread forms every sum for itself, so a matrix's threads need not share a warp.
  __device__ void reduce(T& diagonal, T& off_diagonal) {
    const int padded = whole_quads(n_);
    T* const w = shared_ + layout_.poles;
    T* const x = w + padded;
    T* const products = x + padded;
    StepSums<T>& heads = *reinterpret_cast<StepSums<T>*>(shared_ + layout_.spacings);
    for (int i = j_; i < 3 * padded; i += n_) w[i] = 0;
    for (int i = j_; i < layout_.taus - layout_.reflectors; i += n_) reflector(0)[i] = 0;
    StepEntry<T> own{};
#pragma unroll 1
    for (int head = n_ - 1; head >= 0; --head) {
      __syncthreads();
      const Pass pass =
          j_ <= head ? update_and_multiply(head, own, reflector(min(head + 1, n_ - 1)), w, x) : Pass{};
      products[j_] = j_ < head ? own.x * pass.y : T{0};
      if (j_ == head) heads = {own.x, 0, 0, pass.y, pass.c};
      __syncthreads();
      if (j_ > head) continue;
      const Reflection<T> step({heads.alpha, pass.xx, sum_of(products, head), heads.y_head, heads.c_head});
      own = step.entry(j_, head, own.x, pass.y, pass.c);
      reflector(head)[j_] = own.v;
      w[j_] = own.w;
      x[j_] = j_ + 1 < head ? own.x : T{0};
      if (j_ == head) {
        diagonal = step.diagonal();
        off_diagonal = step.off_diagonal();
        shared_[layout_.taus + head] = step.tau();
      }
    }
  }

  /// Takes eigenvector j of the tridiagonal matrix from the square and applies the reflectors to it.
  __device__ void transform_back() {
    for_each_quad(n_ - 1, [&](int i) {
      const Pack<T, kQuad> rows = load_pack<kQuad>(square(j_) + i);
#pragma unroll
      for (int r = 0; r < kQuad; ++r) column_[i + r] = rows.at[r];
    });
#pragma unroll 1
    for (int head = 1; head < n_ - 1; ++head) {
      const T* const v = reflector(head);
      T dots[kQuad] = {};
      for_each_quad(head, [&](int i) {
        const Pack<T, kQuad> rows = load_pack<kQuad>(v + i);
#pragma unroll
        for (int r = 0; r < kQuad; ++r) dots[r] += rows.at[r] * column_[i + r];
      });
      const T factor = shared_[layout_.taus + head] * total(dots);
      for_each_quad(head, [&](int i) {
        const Pack<T, kQuad> rows = load_pack<kQuad>(v + i);
#pragma unroll
        for (int r = 0; r < kQuad; ++r) column_[i + r] -= factor * rows.at[r];
      });
    }
  }

  /// Puts the eigenvector in column `rank` of the square, which must be free, and writes that by rows.
  __device__ void store(T* a, int ld, int rank) {
    for_each_quad(n_ - 1, [&](int i) {
      store_pack<kQuad>(square(rank) + i, {{column_[i], column_[i + 1], column_[i + 2], column_[i + 3]}});
    });
    __syncthreads();
#pragma unroll 4
    for (int c = 0; c < n_; ++c) a[int64_t{ld} * c + j_] = square(c)[j_];
  }

 private:
  struct Pass {
    T y, c, xx;
  };

  __device__ T* square(int c) const { return shared_ + c * layout_.pitch; }
  __device__ T* reflector(int h) const { return shared_ + layout_.reflectors + layout_.reflector_start(h); }

  /// Visits the quads up to the one that holds row `last`, with constant indices.
  template <int kFirst = 0, class Visit>
  __device__ __forceinline__ static void for_each_quad(int last, Visit visit) {
    visit(kFirst);
    if constexpr (kFirst + kQuad < kMaxOrder) {
      if (last >= kFirst + kQuad) for_each_quad<kFirst + kQuad>(last, visit);
    }
  }

  __device__ static T total(const T (&parts)[kQuad]) { return (parts[0] + parts[1]) + (parts[2] + parts[3]); }

  __device__ static T sum_of(const T* terms, int last) {
    T sums[kQuad] = {};
    for_each_quad(last, [&](int i) {
      const Pack<T, kQuad> quad = load_pack<kQuad>(terms + i);
#pragma unroll
      for (int r = 0; r < kQuad; ++r) sums[r] += quad.at[r];
    });
    return total(sums);
  }

  /// Applies the last step's update to the column, and multiplies it by x.
  __device__ Pass update_and_multiply(int head, const StepEntry<T>& own, const T* v, const T* w, const T* x) {
    T y[kQuad] = {}, xx[kQuad] = {}, latest[kQuad];
    for_each_quad(head, [&](int i) {
      const Pack<T, kQuad> vs = load_pack<kQuad>(v + i), ws = load_pack<kQuad>(w + i),
                           xs = load_pack<kQuad>(x + i);
#pragma unroll
      for (int r = 0; r < kQuad; ++r) {
        column_[i + r] = latest[r] = column_[i + r] - vs.at[r] * own.w - ws.at[r] * own.v;
        y[r] += latest[r] * xs.at[r];
        xx[r] += xs.at[r] * xs.at[r];
      }
    });
    const T even = head & 2 ? +latest[2] : +latest[0], odd = head & 2 ? +latest[3] : +latest[1];
    return {total(y), head & 1 ? odd : even, total(xx)};
  }

  T* shared_;
  const ColumnLayout<T>& layout_;
  int n_, j_;
  T column_[kMaxOrder];
};

/// Threads take the columns of `per_block` matrices in turn, whatever the warps' bounds; the rest leave at
/// once. Each matrix has a ColumnLayout of shared memory. All matrices pass the same block barriers, whose
/// number depends on n alone.
template <class T, int kMaxOrder>
__global__ void __launch_bounds__(kColumnsMaxThreads)
    solve_by_columns(EigenJob<T> job, const __grid_constant__ ColumnLayout<T> layout, int per_block) {
  const int n = job.n, slot = threadIdx.x / n, j = threadIdx.x % n;
  const int64_t matrix = int64_t{blockIdx.x} * per_block + slot;
  if (slot >= per_block || matrix >= job.batch) return;
  T* const shared = dynamic_shared<T>() + slot * layout.size;

  ColumnThread<T, kMaxOrder> thread(shared, layout, n, j);
  const Scaling<T> scaling = thread.load(job.a[matrix], job.a.ld, job.upper);
  T diagonal = 0, off_diagonal = 0;
  thread.reduce(diagonal, off_diagonal);
  const T value = ColumnMerger<T, kMaxOrder>(shared, layout, n, j).solve(diagonal, off_diagonal, job.vectors);
  T* const values = shared + layout.keys;
  values[j] = value;
  if (job.vectors) thread.transform_back();
  __syncthreads();

  bool solved = scaling.finite();
#pragma unroll 4
  for (int i = 0; i < n; ++i) solved &= !std::isnan(values[i]);
  const int rank = solved ? rank_among(values, n, j) : j;
  job.w[matrix][rank] = solved ? scaling.undo(value) : not_a_number<T>();
  if (j == 0) job.info[matrix] = !solved;
  if (job.vectors) thread.store(job.a[matrix], job.a.ld, rank);
}

}  // namespace

template <class T>
void solve_per_column(const EigenJob<T>& job, const Queue& queue) {
  const ColumnLayout<T> layout(job.n, true);
  const int per_block = matrices_per_block(job.n, job.batch, layout.size * sizeof(T), queue.device);
  const auto kernel = job.n <= 16   ? solve_by_columns<T, 16>
                      : job.n <= 32 ? solve_by_columns<T, 32>
                                    : solve_by_columns<T, kColumnsMaxOrder>;
  const Grid grid{dim3(ceil_div(job.batch, per_block)),
                  dim3(ceil_div(per_block * job.n, kWarpSize) * kWarpSize),
                  per_block * layout.size * sizeof(T)};
  launch(kernel, grid, queue.stream, job, layout, per_block);
}

template void solve_per_column(const EigenJob<float>&, const Queue&);
template void solve_per_column(const EigenJob<double>&, const Queue&);

}  // namespace bd::cuda::fallback
