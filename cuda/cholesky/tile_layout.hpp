// The tile kernel's workspace.
#pragma once

#include <utility>

#include "cholesky/fragment_triangle.hpp"
#include "cholesky/panels.hpp"
#include "cholesky/tile_job.hpp"
#include "core/problems.hpp"
#include "core/workspace.hpp"
#include "plan/device_facts.hpp"

namespace bd::cuda {

/// Each array holds one matrix after another.
struct TileWorkspace {
  int tiles;       ///< Tile rows of a matrix.
  int chunk;       ///< Matrices that it serves at a time.
  int* progress;   ///< Per tile row, how many of its k-tiles are published.
  int* flags;      ///< Per tile row, which of its diagonal tile's panels are published.
  void* scales;    ///< Per row, padded to whole tiles.
  void* panels;    ///< Per tile row but the last, which nothing reads.
  void* operands;  ///< The tiles below the diagonal, row by row, packed for the product.

  [[nodiscard]] BD_HOST_DEVICE int64_t operand_count() const { return triangular<int64_t>(tiles - 1); }
};

/// A job for each ticket, and one more that stops a block.
struct TaskList {
  TileJob* jobs;
  int* ticket;  ///< The next to be drawn.
  int count;
};

int tile_rows(const Shape& shape);

/// The most workspace that a chunk may take, if all the matrices of the call have `input_bytes`.
size_t tile_budget(double input_bytes);

/// For exactly so many matrices.
TileWorkspace lay_out_chunk(Arena& arena, const Shape& shape, int chunk);

TaskList lay_out_list(Arena& arena, size_t tasks);

/// For the equal chunks in which the batch keeps to its budget.
std::pair<TileWorkspace, TaskList> lay_out_tiles(Arena& arena, const Shape& shape);

/// The size of the fewest equal parts of `count` that have at most `most` each.
inline int equal_share(int count, int most) { return ceil_div(count, ceil_div(count, most)); }

/// Whether fast mode drops the low FP16 halves of real matrices. Where the chain decides the time that would
/// save about 5% at most, so the products stay accurate there and ill-conditioned matrices still factor.
bool high_halves_pay(const Shape& shape, const DeviceFacts& device);

}  // namespace bd::cuda
