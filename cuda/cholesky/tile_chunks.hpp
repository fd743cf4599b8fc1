// The tile kernel on a batch or a size class: its cohorts, the chunks in which they keep to the workspace's
// bound, and what the two kernels of a chunk are told.
#pragma once

#include "cholesky/mixed_schedule.hpp"
#include "mixed/size_class.hpp"
#include "plan/plan.hpp"

namespace bd::cuda {

struct TileChunk {
  using Cohorts = Table<Cohort, 16>;
  using Slices = Table<Slice, 96>;

  Operand a;
  int* info;
  Skip skip;
  bool upper;
  bool busy;  ///< There are more tile rows than multiprocessors.
  int tile_rows;
  TaskList list;
  SizeClass members;
  Cohorts cohorts;
  Slices slices;
};

/// Which product a chunk takes, where the GPU and the type have more than one.
enum class TileProduct { wide, high_halves, dual };

/// Fills the chunk's list, finds its rows' scales and clears its counters.
void list_tile_jobs(Scalar type, const TileChunk& chunk, int operand_bytes, const Queue& queue);

template <class T>
void potrf_tiles(const TileChunk& chunk, TileProduct product, const Queue& queue);

void enqueue_tiles(const Plan& plan, const PotrfProblem& problem, const Queue& queue);

/// The problem's groups are those of a class, whose own table is not counted.
size_t tiles_bytes(const GroupedPotrf& problem, const Plan* forced, const DeviceFacts& device);

void enqueue_tiles(const GroupedPotrf& problem, const Plan* forced, const SizeClass& members,
                   const Queue& queue);

}  // namespace bd::cuda
