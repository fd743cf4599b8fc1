// The units that tensor-core operands are made of: 8 x 8 fragments, 16 x 16 squares and 128 x 128 tiles.
#pragma once

#include "core/scalar.hpp"

namespace bd::cuda {

constexpr int kFragmentEdge = 8;
constexpr int kFragmentElements = kFragmentEdge * kFragmentEdge;

constexpr int kSquareEdge = 16;
constexpr int kSquareElements = kSquareEdge * kSquareEdge;

constexpr int kTileEdge = 128;
constexpr int kTileElements = kTileEdge * kTileEdge;
constexpr int kTileFragments = kTileEdge / kFragmentEdge;
constexpr int kTileStrips = kTileEdge / kSquareEdge;  ///< A strip is a row of squares.
constexpr int kKTilesPerTile = 2;                     ///< A k-tile is 64 terms of a sum.

// Edges count real numbers. A square or tile of complex numbers has as many of those in a row, and so half
// the order.
template <class T>
constexpr int kSquareOrder = kSquareEdge / kParts<T>;
template <class T>
constexpr int kSquareFragments = kSquareOrder<T> / kFragmentEdge;  ///< Along each side.
template <class T>
constexpr int kTileOrder = kTileStrips* kSquareOrder<T>;

constexpr int square_order(Scalar type) {
  return with_any_scalar(type, [](auto zero) { return kSquareOrder<decltype(zero)>; });
}

}  // namespace bd::cuda
