// The units that tensor-core operands are made of: 8 x 8 blocks, and 128 x 128 tiles of them.
#pragma once

namespace bd::cuda {

constexpr int kBlockEdge = 8;
constexpr int kBlockElements = kBlockEdge * kBlockEdge;

constexpr int kTileEdge = 128;
constexpr int kTileElements = kTileEdge * kTileEdge;
constexpr int kTileBlocks = kTileEdge / kBlockEdge;

}  // namespace bd::cuda
