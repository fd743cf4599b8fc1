// Copies the arranged matrices into cells, and clears the messages. Block (x, y) takes one row of one
// matrix's cells, and every gridDim.y-th cell in it. There is no shared memory and no barrier.
#include "eigen/overlap.hpp"
#include "eigen/sy2sb/pieces.cuh"
#include "eigen/sy2sb/sy2sb.hpp"
#include "ptx/flags.cuh"
#include "runtime/each_type.hpp"

namespace bd::cuda {
namespace {

template <class T>
__global__ void __launch_bounds__(kCellThreads)
    copy_cells(EigenJob<T> source, Components components, Sy2sbLayout<T> layout) {
  wait_for_previous_kernel();
  const int64_t matrix = blockIdx.x / layout.cells;
  const int row = static_cast<int>(blockIdx.x % layout.cells);
  const ArrangedMatrix<T> a(source, matrix);
  const auto index_of = [&](int cell, int within) { return source.n - 1 - cell * kCellEdge - within; };
#pragma unroll 2
  for (int column = static_cast<int>(blockIdx.y); column <= row; column += gridDim.y) {
    Piece<T>::of([&](int e) {
      const int i = index_of(row, Piece<T>::row(e)), j = index_of(column, Piece<T>::column(e));
      return i < 0 || j < 0 ? T{} : a(components.member(matrix, i), components.member(matrix, j));
    }).store(layout.triangle.at(matrix, cell_index(row, column)));
  }
  const int64_t first = (int64_t{row} * gridDim.y + blockIdx.y) * kCellThreads + threadIdx.x;
  for (int64_t i = first; i < layout.message_words; i += int64_t{layout.cells} * gridDim.y * kCellThreads)
    layout.messages[matrix * layout.message_words + i] = 0;
}

}  // namespace

template <class T>
void copy_to_cells(const EigenJob<T>& source, const Components& components, const Sy2sbJob<T>& job,
                   const Queue& queue) {
  constexpr int kCellsPerBlock = 8;
  const dim3 blocks(blocks_for(int64_t{job.batch} * job.cells), ceil_div(job.cells, kCellsPerBlock));
  launch_following(copy_cells<T>, {blocks, kCellThreads}, queue, source, components,
                   static_cast<const Sy2sbLayout<T>&>(job));
}

BD_INSTANTIATE(copy_to_cells);

}  // namespace bd::cuda
