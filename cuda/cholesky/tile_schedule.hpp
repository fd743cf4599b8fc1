// The order in which the tile kernel's tasks are handed out.
//
// Task (row, column) needs the tiles to its left and those of tile row `column`, and all of them have earlier
// tickets. A block that holds a ticket is running, so the earliest unfinished task never waits: progress does
// not depend on how many blocks the device runs at once, or in which order.
//
// Tile columns are taken in panels. A panel's head, the triangle on the diagonal, comes first for all the
// matrices, since everything else waits for it. Its body follows row by row, so that tasks which run together
// read the same operands from L2.
#pragma once

#include "cholesky/block_triangle.hpp"

namespace bd::cuda {

struct TileTask {
  int matrix;  ///< Negative once the tasks have run out.
  int row;
  int column;
};

class TileSchedule {
 public:
  BD_HOST_DEVICE TileSchedule(int tiles, int matrices, int panel)
      : tiles_(tiles), matrices_(matrices), panel_(panel) {}

  [[nodiscard]] BD_HOST_DEVICE int task_count() const { return matrices_ * triangular(tiles_); }

  /// Tickets must not decrease from one call to the next.
  BD_HOST_DEVICE TileTask task(int ticket) {
    for (; column_ < tiles_; column_ += panel_) {
      const int width = tiles_ - column_ < panel_ ? tiles_ - column_ : panel_;
      const int head = matrices_ * triangular(width);
      const int body = (tiles_ - column_ - width) * width;
      const int index = ticket - first_ticket_;
      if (index < head) {
        const int place = index / matrices_;
        int row = 0;
        while (triangular(row + 1) <= place) ++row;
        return {index % matrices_, column_ + row, column_ + place - triangular(row)};
      }
      if (body > 0 && index < head + matrices_ * body) {
        const int place = (index - head) % body;
        return {(index - head) / body, column_ + width + place / width, column_ + place % width};
      }
      first_ticket_ += head + matrices_ * body;
    }
    return {-1, 0, 0};
  }

 private:
  int tiles_;
  int matrices_;
  int panel_;
  int column_ = 0;        ///< The first column of the current panel,
  int first_ticket_ = 0;  ///< and its first ticket.
};

}  // namespace bd::cuda
