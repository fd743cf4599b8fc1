// The tile kernel's workspace.
#pragma once

#include "cholesky/block_triangle.hpp"
#include "core/problems.hpp"
#include "core/workspace.hpp"

namespace bd::cuda {

/// A factored diagonal tile: its block triangle, then the reciprocals of its diagonal.
constexpr int kDiagonalInverses = block_offset(kTileBlocks, 0);
constexpr int kDiagonalElements = kDiagonalInverses + kTileEdge;

/// Each array holds one matrix after another.
struct TileWorkspace {
  int tiles;        ///< Tile rows of a matrix.
  int chunk;        ///< Matrices that it serves at a time.
  int* ticket;      ///< The next task.
  int* progress;    ///< Per tile row, how many of its tiles are published.
  void* scales;     ///< Per row, padded to whole tiles.
  void* diagonals;  ///< Per tile row but the last, which nothing reads.
  void* operands;   ///< The tiles below the diagonal, row by row, packed for the product.
};

TileWorkspace lay_out_tiles(Arena& arena, const Shape& shape);

}  // namespace bd::cuda
