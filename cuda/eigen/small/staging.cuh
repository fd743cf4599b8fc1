// A matrix on its way between global memory and registers, by way of a staged copy in shared memory.
#pragma once

#include "eigen/small/arrange.cuh"
#include "eigen/small/class_job.hpp"
#include "eigen/small/graded.cuh"
#include "ptx/cp_async.cuh"

namespace bd::cuda::small {

/// A thread's place while matrices move between global memory and their staged copies: a row, and every
/// kCopies-th column.
template <class Shape>
class RowMover {
  using T = typename Shape::T;
  static constexpr int kCopies = Shape::kCopies;

 public:
  __device__ __forceinline__ RowMover(const ClassJob<T>& job, const ColumnLayout<Shape>& layout,
                                      int first_matrix)
      : job_(job), layout_(layout) {
    const int run = small_quotient(threadIdx.x, layout.order), slot = run / kCopies;
    row_ = threadIdx.x - run * layout.order;
    copy_ = run % kCopies;
    const ClassMember member = job.member(first_matrix + slot);
    matrix_ = job.a[member.index];
    n_ = member.n;
    ld_ = member.lda;
    staging_ = reinterpret_cast<T*>(dynamic_shared<char>() + slot * layout.bytes + layout.kZ);
  }

  /// Starts to copy the triangle into both triangles of the staged copy, and zeroes the padding.
  __device__ __forceinline__ void load() const {
    const int last = layout_.order - 1, stride = job_.upper ? -kCopies : kCopies;
    int column = job_.upper ? last - copy_ : copy_;
    T* from = matrix_ + int64_t{ld_} * column + row_;
    T* to = staging_ + column * layout_.staging_pitch + row_;
    T* const mirror = staging_ + row_ * layout_.staging_pitch;
    const int columns = row_ < n_ ? n_ : 0;
    with_alignment_of(matrix_, [&](auto as) {
#pragma unroll 2
      for (int left = (job_.upper ? last - row_ : row_) - copy_; left >= 0; left -= kCopies) {
        cp_async(as(to), as(from), column < columns);
        if (left > 0) cp_async(as(mirror + column), as(from), column < columns);
        column += stride;
        from += int64_t{ld_} * stride;
        to += layout_.staging_pitch * stride;
      }
    });
  }

  /// Writes the staged eigenvectors, with their rows back in the original order.
  __device__ __forceinline__ void store() const {
    const auto* const vectors = reinterpret_cast<const ColumnVectors<T, Shape::kMaxOrder>*>(staging_) - 1;
    if (row_ >= n_ || vectors->graded != 0) return;
    T* const from = staging_ + (row_ ^ vectors->moves[row_]);
    with_alignment_of(matrix_, [&](auto as) {
#pragma unroll 4
      for (int column = copy_; column < job_.subset.count(n_); column += kCopies)
        *as(matrix_ + int64_t{ld_} * column + row_) = *as(from + column * layout_.staging_pitch);
    });
  }

 private:
  const ClassJob<T>& job_;
  const ColumnLayout<Shape>& layout_;
  T* matrix_;
  T* staging_;
  int n_, ld_, row_, copy_;
};

/// Takes the pair and entry j of the last column from the staged copy, scaled and if need be arranged.
/// Afterwards the staged copy is free. A graded matrix is solved here, and goes on as zeros. Returns false if
/// that leaves the block nothing to do.
template <class Shape, class T = typename Shape::T>
__device__ __forceinline__ bool take_scaled(const MatrixThreads<Shape>& threads, const ClassJob<T>& job,
                                            const ClassMember& matrix, ColumnPair<Shape>& pair, T& last) {
  const int j = threads.j, n = threads.n;
  const auto take = [&] {
    pair.load(threads.staging_column(j), threads.staging_column(j ^ 1), threads.part(), threads.layout.order);
    last = threads.staging_column(n - 1)[j];
  };
  take();
  if constexpr (kIsComplex<T>) {
    // The mirrored triangle was copied without conjugation, and the diagonal's imaginary parts do not count.
    const auto repair = [upper = job.upper](T& entry, int row, int column) {
      entry.im = row == column ? 0 : (row < column) == upper ? entry.im : -entry.im;
    };
    repair(last, threads.j, threads.n - 1);
    pair.for_each_chunk([&](int i, int first) {
#pragma unroll
      for (int r = 0; r < pair.kWidth; ++r) {
        const int row = first + pair.kWidth * threads.part() + r;
        repair(pair.own[i + r], row, threads.j);
        repair(pair.other[i + r], row, threads.j ^ 1);
      }
    });
  }
  int own = 0, other = 0;
#pragma unroll
  for (int i = 0; i < pair.kRows; ++i) {
    own = max(own, exponent_field(pair.own[i])), other = max(other, exponent_field(pair.other[i]));
  }
  int field = max(own, from_lane_xor(other, 1));
  if (Shape::kCopies == 2) field = max(field, from_lane_xor(field, kQuad));
  int of_quad = max(field, from_lane_xor(field, 1));
  of_quad = max(of_quad, from_lane_xor(of_quad, 2));
  auto& vectors = threads.vectors();
  if (j % kQuad == 0) atomicMax(&vectors.largest_exponent, of_quad);
  const Real<T> diagonal = real_part(threads.staging_column(j)[j]);
  const bool has_zero = j < matrix.n - 1 && is_zero(threads.staging_column(matrix.n - 1)[j]);
  __syncthreads();

  const RowFields fields{exponent_field(diagonal), field};
  if (__syncthreads_or(has_zero || may_be_graded(threads, matrix.n, fields)) != 0) {
    arrange(threads, matrix.n, fields, job.a[matrix.index], matrix.lda, job.upper);
    if constexpr (Shape::kGradedOrder > 0) GradedSolver<Shape>(threads, matrix.n).solve(job, matrix);
    take();
    return __syncthreads_or(vectors.graded == 0) != 0;
  }
  const Scaling<Real<T>> scaling(vectors.largest_exponent);
  last = scaling.apply(last);
#pragma unroll
  for (int i = 0; i < pair.kRows; ++i) {
    pair.own[i] = scaling.apply(pair.own[i]);
    pair.other[i] = scaling.apply(pair.other[i]);
  }
  return true;
}

}  // namespace bd::cuda::small
