// A factored triangle, in the form in which the strips below it use it for their triangular solves.
//
// Panel p describes the columns of corner p: the corner's multipliers (corner.cuh), and then the squares
// below it as operands of mma/square.cuh.
//
// The multipliers are those of L D L', stored as [pair of columns][row][column of the pair], with zeros on
// and above the diagonal. Pairs past the fourth leave out the upper eight rows. The reciprocals of L's
// diagonal entries follow.
#pragma once

#include "mma/shapes.hpp"

namespace bd::cuda {

/// Offsets and sizes are in elements.
template <class T>
struct PanelLayout {
  static constexpr int kOrder = kSquareOrder<T>;
  static constexpr int kPairs = kOrder / 2;
  static constexpr int kOperand = kOrder * kOrder;

  /// Where a pair's row 0 is, or would be.
  static BD_HOST_DEVICE constexpr int pair_offset(int pair) {
    return kIsComplex<T> || pair < 4 ? 2 * kOrder * pair : 48 + 16 * pair;
  }

  /// Where a panel starts. Panel `strips` is the end.
  static BD_HOST_DEVICE constexpr int offset(int panel, int strips) {
    return panel * kMultipliers + panel * (2 * strips - 1 - panel) * (kOperand / 2);
  }

  /// The panels of a whole matrix, and after them the scales of its rows.
  static constexpr size_t bytes_with_scales(int strips) {
    return offset(strips, strips) * sizeof(T) + sizeof(Real<T>) * strips * kOrder;
  }

  static constexpr int kReciprocals = kIsComplex<T> ? 64 : 192;
  static constexpr int kMultipliers = kReciprocals + kOrder / kParts<T>;
};

/// Beyond this, a block has too few registers for its strips.
template <class T>
constexpr int kMostStrips = by_scalar<T>(12, 10, 16, 12);

template <class T>
constexpr int kTilePanelElements = PanelLayout<T>::offset(kTileStrips, kTileStrips);

}  // namespace bd::cuda
