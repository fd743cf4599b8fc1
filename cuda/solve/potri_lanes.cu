// The inverse from a factor of order n <= 32, in the frame of lane_squares.cuh.
//
// The square holds L, and then W with W L = I, of which each lane finds a row. The result is W' W. An upper
// factor is taken as its plain transpose, which conjugates everything alike and so needs no more care.
#include "runtime/each_type.hpp"
#include "solve/kernels.hpp"
#include "solve/lane_squares.cuh"

namespace bd::cuda {
namespace {

/// The sum of own[k] column[k] over k >= first, which is a constant once the caller is unrolled.
template <class T, int kEdge>
__device__ __forceinline__ T tail_product(const T (&own)[kEdge], const T* column, int first) {
  constexpr int kWidth = StagedMatrix<T, kEdge>::kWidth;
  T sum{};
  // Downwards, so that the newest unknown of a substitution comes last.
#pragma unroll
  for (int start = kEdge - kWidth; start >= 0; start -= kWidth) {
    if (start + kWidth <= first) break;
    const Pack<T, kWidth> part = load_pack<kWidth>(column + start);
#pragma unroll
    for (int k = start + kWidth - 1; k >= start; --k) {
      if (k >= first) sum = plus_product(sum, own[k], part.at[k - start]);
    }
  }
  return sum;
}

template <class T, int kEdge>
__device__ __forceinline__ void replace_rows(StagedMatrix<T, kEdge>& square, const T (&row)[kEdge]) {
  __syncwarp();
#pragma unroll
  for (int c = 0; c < kEdge; ++c) square.at[c][threadIdx.x % kEdge] = row[c];
  __syncwarp();
}

template <class T, int kEdge>
__global__ void __launch_bounds__(kSquareThreads)
    potri_lanes_kernel(Batch<T> factors, int n, int batch, bool upper, int* info) {
  using Row = LaneRow<T, kEdge>;
  StagedMatrix<T, kEdge>& square = group_square<T, kEdge>();
  const int64_t matrix = group_matrix<kEdge>();
  const int lane = Row::lane(), rows = matrix < batch ? n : 0;
  T* const a = factors[rows > 0 ? matrix : 0];
  square.fetch(a, factors.ld, rows, rows, upper ? Extent::upper : Extent::lower);
  cp_async_wait_all();
  __syncwarp();
  const unsigned zeros = __ballot_sync(kAllLanes, lane < rows && real_part(square.at[lane][lane]) == 0);
  const int first_zero = __ffs(zeros >> (lane_index() - lane) & kAllLanes >> (kWarpSize - kEdge));
  if (rows > 0 && lane == 0) info[matrix] = first_zero;
  const Real<T> inverse = lane < rows ? 1 / real_part(square.at[lane][lane]) : 0;
  if (upper) replace_rows(square, Row(square, true, false).at);

  T w[kEdge] = {};
#pragma unroll
  for (int k = kEdge - 1; k >= 0; --k) {
    if (k < n)
      w[k] = (T(Real<T>(k == lane)) - tail_product(w, square.at[k], k + 1)) * from_lane(inverse, k, kEdge);
  }
  replace_rows(square, w);

  const Row own(square, true, true);
  const ColumnRange wanted(lane, first_zero == 0 ? rows : 0, rows, upper ? Extent::upper : Extent::lower);
#pragma unroll
  for (int c = 0; c < kEdge; ++c) {
    if (c >= n) break;
    const T sum = tail_product(own.at, square.at[c], c);
    if (wanted.has(c))
      *pitched(a + lane, factors.ld, c) = c == lane ? T(real_part(sum)) : upper ? conjugate(sum) : sum;
  }
}

}  // namespace

template <class T>
void potri_lanes(const PotriProblem& problem, const Queue& queue) {
  with_lane_squares(problem, [&](auto edge, unsigned blocks) {
    launch(potri_lanes_kernel<T, edge.value>, {blocks, kSquareThreads}, queue.stream, problem.a.as<T>(),
           problem.n, problem.batch, problem.uplo == BD_FILL_MODE_UPPER, problem.info);
  });
}

BD_INSTANTIATE(potri_lanes);

}  // namespace bd::cuda
