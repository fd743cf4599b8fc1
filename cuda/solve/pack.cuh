// Packs an operand for packed.cu, and clears that kernel's counters.
//
// A block takes a k-tile and a warp a strip, through its own part of shared memory, so there is no block
// barrier. The diagonal blocks of a solve's triangle stay as they were staged, for substitution, but
// with their pivots inverted.
#pragma once

#include "mma/square_window.cuh"
#include "ptx/flags.cuh"
#include "runtime/launch.hpp"
#include "solve/k_tile.cuh"
#include "solve/own_sizes.hpp"
#include "solve/square_substitution.cuh"

namespace bd::cuda {

template <class T>
struct PackJob {
  BatchView<T> from;
  PackedMatrices to;
  Skip skip;
  bool conjugated;
  bool keeps_diagonal;
  Diagonal diagonal;
  int* counters;
  size_t counter_count;
};

/// The operand is a solve's triangle.
template <class T>
BD_HOST_DEVICE PackJob<T> job_for(PackJob<T> job, const SizeClass& members, int64_t number) {
  const ClassMember member = members[static_cast<int>(number)];
  job.from = resized(job.from, member.n, member.n, member.lda, member.index - number);
  return job;
}

template <class T, Side kSide, class Sizes>
__global__ void __launch_bounds__(kTileStrips* kWarpSize)
    pack_kernel(const __grid_constant__ PackJob<T> all, int tile_rows, int k_tiles,
                const __grid_constant__ Sizes sizes) {
  using R = Real<T>;
  constexpr int kSquares = kKTileSquares<R>, kDown = kRowParts<T, kSide>;
  let_next_kernel_start();
  for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < all.counter_count;
       i += size_t{gridDim.x} * blockDim.x)
    all.counters[i] = 0;
  const int k = blockIdx.x % k_tiles, tile_row = blockIdx.x / k_tiles % tile_rows;
  const int matrix = blockIdx.x / k_tiles / tile_rows, strip = warp_index();
  const PackJob<T>& job = job_for(all, sizes, matrix);
  const int top = tile_row * kTileEdge, row = top + strip * kSquareEdge, column = k * kKTileTerms<R>;
  if (column < job.from.first_column(top / kDown) * kParts<T> ||
      column >= job.from.end_column((top + kTileEdge) / kDown) * kParts<T> || row >= job.from.rows * kDown ||
      (job.keeps_diagonal && row < column) || job.skip(matrix))
    return;

  R* const staged = dynamic_shared<R>() + strip * kSquares * kSquareElements;
  const SquareWindow<T, kSide> from(job.from, matrix, row);
  from.template fetch<kSquares>(staged, 0, k * kSquares);
  cp_async_wait_all();
  __syncwarp();
  char* const to = job.to.k_tile(matrix, tile_row, k);
  if (job.keeps_diagonal && column >= row - row % (kBlockSquares<R> * kSquareEdge)) {
    if (row < column + kKTileTerms<R>)
      DiagonalSquare<T>::invert_pivots(staged + (row - column) * kSquareEdge, job.diagonal);
    __syncwarp();
#pragma unroll
    for (int i = 0; i < kStripBytes / 16; i += kWarpSize)
      reinterpret_cast<uint4*>(to + strip * kStripBytes)[i + lane_index()] =
          reinterpret_cast<uint4*>(staged)[i + lane_index()];
    return;
  }
  Square<R> squares[kSquares];
#pragma unroll
  for (int s = 0; s < kSquares; ++s) {
    const R* const square = staged + s * kSquareElements;
    squares[s] = kSide == Side::right ? load_right_square<T>(square, job.conjugated) : load_square(square);
  }
  const typename KTile<R>::Strip packed(squares);
  if constexpr (kBlockSquares<R> < kTileStrips) {
    if (job.keeps_diagonal && column >= top) return packed.store_for_registers(to, strip);
  }
  packed.store(to, strip);
}

template <Side kSide, class T, class Sizes>
void pack(const PackJob<T>& job, int batch, const Sizes& sizes, cudaStream_t stream) {
  // For a real operand the sides are alike, and one kernel serves both.
  constexpr Side kSeen = kIsComplex<T> ? kSide : Side::right;
  const int tile_rows = ceil_div(job.from.rows * kRowParts<T, kSide>, kTileEdge);
  const int k_tiles = ceil_div(job.from.columns * kParts<T>, kKTileTerms<Real<T>>);
  launch(pack_kernel<T, kSeen, Sizes>,
         {unsigned(batch) * tile_rows * k_tiles, kTileStrips * kWarpSize, kStripsBytes}, stream, job,
         tile_rows, k_tiles, sizes);
}

}  // namespace bd::cuda
