// Prepares a chunk for the tile kernel, whose multiprocessors would have nothing to do while they looked up
// their tickets.
//
// The first blocks take a tile row each: a thread finds the scale of one row, and the first also clears the
// counters. In the others a thread writes the job of one ticket.
//
// If the order is no multiple of a tile's, one tile row and column is narrow. A solve's time follows its
// columns and not its rows, so a narrow first column is the least work. A narrow last row makes the shortest
// chain.
#include "cholesky/row_scale.hpp"
#include "cholesky/tile_chunks.hpp"
#include "ptx/flags.cuh"

namespace bd::cuda {
namespace {

/// One matrix of a cohort, cut into tiles.
template <class T>
class TiledMatrix {
  using R = Real<T>;

 public:
  __device__ TiledMatrix(const TileChunk& chunk, const Batch<T>& a, const Cohort& cohort, int number)
      : chunk_(chunk),
        a_(a),
        workspace_(cohort.workspace),
        number_(number),
        member_(chunk.members[cohort.first + number]),
        order_(member_.n),
        first_strips_(chunk.busy ? (order_ - 1) % kTileOrder<T> / kSquareOrder<T> + 1 : kTileStrips) {}

  __device__ void prepare_row(int tile, int row_in_tile) const {
    if (row_in_tile == 0) workspace_.progress[tile_row(tile)] = workspace_.flags[tile_row(tile)] = 0;
    if (chunk_.skip(member_.index) || row_in_tile >= kTileOrder<T>) return;
    const int row = start(tile) + row_in_tile;
    if (row == 0) chunk_.info[member_.index] = 0;
    scales(tile)[row_in_tile] =
        row < order_ ? row_scale(real_part(a_[member_.index][(int64_t{member_.lda} + 1) * row])) : 1;
  }

  [[nodiscard]] __device__ TileJob job(int row, int column, bool eager, int operand_bytes) const {
    const TaskKind kind = row == column ? TaskKind::factor : TaskKind::solve;
    const auto operands = [&](int tile) {
      return static_cast<char*>(workspace_.operands) +
             (number_ * workspace_.operand_count() + triangular(tile - 1)) * operand_bytes;
    };
    TileJob job{};
    job.place = {a_[member_.index],
                 member_.lda,
                 start(row),
                 min(order_, start(row + 1)),
                 start(column),
                 static_cast<uint8_t>(column == 0 ? first_strips_ : kTileStrips),
                 chunk_.upper,
                 chunk_.skip(member_.index) ? TaskKind::skip : kind,
                 {}};
    job.info = chunk_.info + member_.index;
    job.row_operands = operands(row);
    job.column_operands = operands(column);
    job.row_scales = scales(row);
    job.column_scales = scales(column);
    if (column + 1 < workspace_.tiles)
      job.panels = static_cast<T*>(workspace_.panels) + (tile_row(column) - number_) * kTilePanelElements<T>;
    job.flags = workspace_.flags + tile_row(column);
    job.row_progress = workspace_.progress + tile_row(row);
    job.column_progress = workspace_.progress + tile_row(column);
    job.column = column;
    job.empty_k_tiles = first_strips_ <= kTileStrips / kKTilesPerTile ? 1 : 0;
    job.eager = eager;
    return job;
  }

 private:
  [[nodiscard]] __device__ int start(int tile) const {
    return max(0, first_strips_ * kSquareOrder<T> + (tile - 1) * kTileOrder<T>);
  }
  [[nodiscard]] __device__ int64_t tile_row(int tile) const {
    return int64_t{number_} * workspace_.tiles + tile;
  }
  [[nodiscard]] __device__ R* scales(int tile) const {
    return static_cast<R*>(workspace_.scales) + tile_row(tile) * kTileOrder<T>;
  }

  const TileChunk& chunk_;
  const Batch<T>& a_;
  TileWorkspace workspace_;
  int number_;
  ClassMember member_;
  int order_;
  int first_strips_;  ///< In the first tile.
};

template <class T>
__global__ void __launch_bounds__(kTileEdge)
    list_tile_jobs_kernel(const __grid_constant__ TileChunk chunk, const __grid_constant__ Batch<T> a,
                          int operand_bytes) {
  let_next_kernel_start();
  const int block = blockIdx.x;
  if (block < chunk.tile_rows) {
    const Cohort cohort = entry_holding(chunk.cohorts, block);
    const int tile_row = block - cohort.start, tiles = cohort.workspace.tiles;
    return TiledMatrix<T>(chunk, a, cohort, tile_row / tiles).prepare_row(tile_row % tiles, threadIdx.x);
  }
  const int ticket = (block - chunk.tile_rows) * kTileEdge + threadIdx.x;
  if (ticket == chunk.list.count) {
    TileJob stop{};
    stop.place.kind = TaskKind::stop;
    chunk.list.jobs[ticket] = stop;
    *chunk.list.ticket = 0;
  } else if (ticket < chunk.list.count) {
    const Slice slice = entry_holding(chunk.slices, ticket);
    const Cohort cohort = chunk.cohorts[slice.cohort];
    const TileTask task = cohort.schedule().task(slice.ticket + ticket - slice.start);
    chunk.list.jobs[ticket] =
        TiledMatrix<T>(chunk, a, cohort, task.matrix).job(task.row, task.column, cohort.eager, operand_bytes);
  }
}

}  // namespace

void list_tile_jobs(Scalar type, const TileChunk& chunk, int operand_bytes, const Queue& queue) {
  with_any_scalar(type, [&](auto zero) {
    using T = decltype(zero);
    launch(list_tile_jobs_kernel<T>,
           {unsigned(chunk.tile_rows + chunk.list.count / kTileEdge + 1), kTileEdge}, queue.stream, chunk,
           chunk.a.as<T>(), operand_bytes);
  });
}

}  // namespace bd::cuda
