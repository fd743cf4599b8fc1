// What a block must know of one task of the tile kernel.
#pragma once

#include <cstdint>
#include <type_traits>

namespace bd::cuda {

enum class TaskKind : uint8_t { factor, solve, skip, stop };

/// Where a task's tile lies in the caller's matrix.
struct alignas(16) TilePlace {
  void* matrix;
  int ld;
  int first_row;
  int end_row;
  int first_column;
  uint8_t strips;  ///< In the diagonal tile.
  bool upper;
  TaskKind kind;
  uint8_t padding[5];
};

/// The pointers lead into the TileWorkspace, but for the first.
struct TileJob {
  TilePlace place;
  int* info;
  char* row_operands;           ///< The tile row's first packed tile,
  const char* column_operands;  ///< and that of the diagonal tile's row.
  const void* row_scales;
  const void* column_scales;
  void* panels;  ///< The diagonal tile's, with its flags. Null if no tile lies below that.
  int* flags;
  int* row_progress;
  const int* column_progress;
  int column;  ///< In tiles.
  /// 1 if the first tile column fits in its second k-tile. The first is then neither written nor read.
  uint8_t empty_k_tiles;
  bool eager;  ///< The chain decides the time, so the tile is published a k-tile at a time.
  uint8_t padding[2];
};
static_assert(std::has_unique_object_representations_v<TileJob>,
              "a block copies every byte, so each must be written");

}  // namespace bd::cuda
