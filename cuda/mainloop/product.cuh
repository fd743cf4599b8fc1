// The pipelined product of a 128 x 128 tile (mma/tile.cuh), as Cholesky and the eigensolver use it.
//
// There is one for each architecture, Sm80Product and Sm90Product, with the same interface. The right operand
// B is packed in global memory and goes through the architecture's pipeline, a step at a time. The left
// operand A does so too, or is made in registers, each warp making its own strip.
//
// A block of kWarps warps builds a product on kSharedBytes of shared memory. When no step is left, and after
// a barrier, the first kReusableBytes are the caller's; if kLendsStages, that holds between calls too. A
// kernel must do nothing unless kCompiled, which is false where the product's instructions do not exist.
//
// With Left::packed (Sm90Product, and packed_loop.cuh for all four types), and after a barrier:
//   pack_quarter(fragments, quarter, to)
//       writes a quarter of a tile's columns to an operand of kOperandBytes.
//   subtract(tile, a, b, k_tiles, rows, published, load)
//       tile -= A B', for packed tiles side by side. One whole warp calls published() for the number of
//       k-tiles that other blocks have finished. All threads call load(), which fills the tile, perhaps
//       during the first copies. Only the first `rows` rows are sure to be updated, and if a is b, only the
//       squares on and below the diagonal.
//
// With Left::registers, for real types, it is built on one stream of PackedOperands and on the number of rows
// that the block has. A warp that is not needed() may leave. Past those rows and B's, the tile stays finite.
//   restart(stream, elements)
//       goes on to another stream, when the last is used up. A stream may be empty.
//   pack(to, operand, row, column, fragment)
//       writes one fragment of an operand. The same block may read it after finish_packing() and a barrier.
//   add<sums>(tile, operand, fetch, make)
//       tile += A B', where B is the stream's next operand and the warp's Stack in fragment column k of A is
//       make(fetch(k), k). `fetch` only loads, so it can be called early.
//   add(tile, operand, hold(left))
//       the same for an A that serves many products. That takes kHeldBytes more of shared memory, beside
//       which every GPU that runs the product has room for kRoomForTiles tiles.
//   add_square(tile, operand)
//       tile += B B', on the product's Wide form, which has eight warps.
#pragma once

#include "mainloop/sm80_product.cuh"
#include "mainloop/sm90_product.cuh"

namespace bd::cuda {

template <class Product>
struct ProductTag {
  using Type = Product;
};

/// A multiprocessor has the registers for one tile's warps.
template <class Product>
constexpr int kResidentBlocks = kTileWarps / Product::kWarps;

/// Calls `body` with the tag of the best product for T that makes its left operand in registers.
template <class T, class Body>
void with_row_product(bool wgmma, Body body) {
  if constexpr (sizeof(T) == sizeof(float)) {
    if (wgmma) return body(ProductTag<Sm90Product<Left::registers>>{});
  }
  body(ProductTag<Sm80Product<T>>{});
}

}  // namespace bd::cuda
