// One phase of the reduction in 16 bits: a team of blocks holds both triangles of the leading rows and
// columns on chip, in FP16, and reduces them from one order to a smaller one.
//
// The matrix's strips of 16 rows are dealt out to the team's blocks and then to their warps. A strip is cut
// into *pieces* of 32 columns. The first pieces lie in registers, and the *far* ones in shared memory. Every
// block has its own copy of the vectors.
#pragma once

#include <algorithm>

#include "core/scalar.hpp"

namespace bd::cuda::latrd {

constexpr int kStripRows = 16;
constexpr int kPieceColumns = 32;
constexpr int kPieceBytes = 2 * kStripRows * kPieceColumns;
constexpr int kPanelWidth = 16;  ///< The columns between two updates of the matrix.
constexpr int kMostWarps = 8, kMostBlocks = 8, kMostStrips = 3;

/// Of each strip, in a warp that has so many.
BD_HOST_DEVICE constexpr int register_pieces(int strips) { return 22 / strips; }

struct Team {
  int blocks;  ///< More than one make a cluster.
  int warps;
  int strips;  ///< The most of any warp.
};

/// As a phase of sytrd. `to` is a multiple of kPieceColumns.
struct Phase {
  Team team;
  int from;
  int to;
};

/// A block's shared memory, in bytes. It holds in turn the Front, a Segment of the vectors for each piece
/// (vectors.cuh), zeros, and the far pieces. The zeros are an x for strips past the matrix's end, and whole
/// segments for the loops over registers, which run some pieces too far.
struct SharedLayout {
  static constexpr int kFrontBytes = 4736, kSegmentBytes = 2752, kXBytes = 128, kOverrun = 3;

  int pieces;
  int far_pieces;
  int far, bytes;

  SharedLayout(const Team& team, int order)
      : pieces(ceil_div(order, kPieceColumns)),
        far_pieces(std::max(0, pieces - register_pieces(team.strips))),
        far(kFrontBytes +
            std::clamp(register_pieces(team.strips), pieces, pieces + kOverrun) * kSegmentBytes + kXBytes),
        bytes(far + ceil_div(2 * pieces, team.blocks) * far_pieces * kPieceBytes) {}
};

}  // namespace bd::cuda::latrd
