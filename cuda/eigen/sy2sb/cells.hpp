// How sy2sb cuts a matrix up, and how the blocks of its trailing kernel share one.
//
// Indices are reversed, so that the reduction runs forwards on the lower triangle, and the order is padded
// with zeros to whole *cells* of 32 x 32. A panel is a column of cells. A *slab* is the few rows of cells
// that a block of the trailing kernel holds; they are counted from the last row up. A block goes along its
// slab in *steps* of a few columns.
//
// In global memory a cell is four groups of eight columns, each a few Stacks (mma/stacks.cuh) from the top
// down. A complex Stack is eight rows, with the real parts above the imaginary ones.
#pragma once

#include <algorithm>

#include "eigen/band.hpp"
#include "mma/shapes.hpp"

namespace bd::cuda {

constexpr int kCellEdge = kBandwidth;
constexpr int kCellElements = kCellEdge * kCellEdge;
constexpr int kCellGroups = kCellEdge / kFragmentEdge;
constexpr int kCellWarps = 8;
constexpr int kCellThreads = 32 * kCellWarps;

/// Sixteen bytes for each lane of a warp.
constexpr int kLineBytes = 512;

/// Of the lower triangle, row by row.
BD_HOST_DEVICE int64_t cell_index(int row, int column) { return int64_t{row} * (row + 1) / 2 + column; }

template <class T>
struct CellShape {
  static constexpr int kParts = bd::kParts<T>;
  static constexpr int kReals = kParts * kCellElements;
  static constexpr int kGroupReals = kReals / kCellGroups;

  /// A warp of the trailing kernel has as many rows as leave room in its registers for their operands.
  static constexpr int kWarpGroups = 16 / sizeof(T);
  static constexpr int kWarpsPerCell = kCellGroups / kWarpGroups;
  static constexpr int kSlabCells = kCellWarps / kWarpsPerCell;
  static constexpr int kStepGroups = sizeof(T) == 16 ? 1 : 2;
  static constexpr int kStepsPerCell = kCellGroups / kStepGroups;
  static constexpr int kStepStacks = kStepGroups * kParts / 2;  ///< In as many rows as a step has columns.

  /// A step's *record* has its rows of three packed operands (operands.cuh), and then their scales.
  static constexpr int kOperandBytes = kCellElements * sizeof(T) / kStepsPerCell;
  static constexpr int kScaleBytes = 128;
  static constexpr int kRecordBytes = 3 * kOperandBytes + kScaleBytes;

  /// An exchange among a panel's blocks (all_reduce.cuh) moves a cell as so many pairs of tagged words.
  static constexpr int kMessagePairs = kCellElements * sizeof(T) / 8;
};

/// The steps of all slabs of a trailing matrix, one slab after another, in equal shares for its blocks. A
/// block has a *slot* for its sums in each slab that it visits: its own number plus the slab's.
template <class T>
struct TrailingSchedule {
  using Shape = CellShape<T>;

  /// A block adds its steps' terms one after another, so its rounding error grows with their number.
  /// Shares are kept to about this.
  static constexpr int kMostShare = 256;

  int first;  ///< The trailing matrix's first row and column of cells,
  int end;    ///< and the end of both.
  int share;

  /// Takes the number of blocks for each matrix, at most `most`, that ends the batch soonest.
  static TrailingSchedule of(int first, int end, int batch, int multiprocessors, int most) {
    constexpr int kStepsToStart = 2, kMostWaves = 4;
    TrailingSchedule best{first, end, 0};
    int64_t least = INT64_MAX;
    const int64_t fewest =
        ceil_div<int64_t>(int64_t{batch} * ceil_div(best.steps(), kMostShare), multiprocessors);
    for (int64_t waves = fewest; waves < fewest + kMostWaves; ++waves) {
      const int blocks = static_cast<int>(std::clamp<int64_t>(waves * multiprocessors / batch, 1, most));
      const int share = ceil_div(best.steps(), blocks);
      const int64_t all_blocks = int64_t{batch} * ceil_div(best.steps(), share);
      const int64_t time = ceil_div<int64_t>(all_blocks, multiprocessors) * (share + kStepsToStart);
      if (time < least) least = time, best.share = share;
    }
    return best;
  }

  [[nodiscard]] BD_HOST_DEVICE int slabs() const { return ceil_div(end - first, Shape::kSlabCells); }
  [[nodiscard]] BD_HOST_DEVICE int steps() const { return start(slabs()); }
  [[nodiscard]] BD_HOST_DEVICE int blocks() const { return ceil_div(steps(), share); }

  [[nodiscard]] BD_HOST_DEVICE int slab_of_row(int row) const { return (end - 1 - row) / Shape::kSlabCells; }

  /// The last slab's may lie before `first`, or be negative.
  [[nodiscard]] BD_HOST_DEVICE int top_row(int slab) const { return end - (slab + 1) * Shape::kSlabCells; }

  /// The steps of the slabs before this one.
  [[nodiscard]] BD_HOST_DEVICE int start(int slab) const {
    return Shape::kStepsPerCell * (slab * (end - first) - Shape::kSlabCells * (slab * (slab - 1) / 2));
  }

  [[nodiscard]] BD_HOST_DEVICE int slab_of_step(int step) const {
    int low = 0;
    for (int high = slabs(); high - low > 1;) {
      const int middle = (low + high) / 2;
      (start(middle) <= step ? low : high) = middle;
    }
    return low;
  }
};

}  // namespace bd::cuda
