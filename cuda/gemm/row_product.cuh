// Products whose left operand never passes between warps: each makes or loads its own 16 rows of it. The
// right operands are one stream of sheets (sheet.hpp), known in advance and so fetched ahead.
//
// A *row product* (this one, half_row_product.cuh) is built by a block of kWarps warps, after a barrier, on
// kSharedBytes of shared memory, a stream, and the number of rows that the block has. It offers
//   pack(to, sheet, row, column, block)  writes one 8 x 8 block of a sheet,
//   add(tile, sheet, fetch, make)        tile += A B', where B is the stream's next sheet, and the warp's
//   Stack
//                                        in block column k of A is make(fetch(k), k); fetch only loads,
//   add(tile, sheet, hold(left))         the same for a Tile that serves many products, which takes
//                                        kHeldBytes more of shared memory, and
//   add_square(tile, sheet)              tile += B B', on the product's Wide form, which has eight warps.
// Past the block's rows and the sheet's, the tile stays finite. A warp that is not needed() may leave.
// Once the stream is used up, and after a barrier, the first kReusableBytes are the caller's again.
//
// This product uses warp-level fragments, and small blocks, so that one multiplies while another on the same
// multiprocessor loads or stores. Two stages take 16 KiB a step in turn. One barrier per step both publishes
// the stage that has landed and frees the other.
#pragma once

#include "device/async_copy.cuh"
#include "device/prefetch.cuh"
#include "device/stores.cuh"
#include "gemm/sheet.hpp"
#include "gemm/stacks.cuh"

namespace bd::cuda {

template <class Product>
struct ProductTag {
  using Type = Product;
};

/// A multiprocessor has the registers for one tile's warps.
template <class Product>
constexpr int kResidentBlocks = kTileWarps / Product::kWarps;

template <class T, int kBlockWarps = kTileWarps / 2>
class FragmentRowProduct {
  static constexpr int kStepBytes = 16 * 1024;
  static constexpr int kStepElements = kStepBytes / sizeof(T);
  static constexpr int kStepsAhead = 4;  ///< Are on their way to L2.

 public:
  using Element = T;
  using Wide = FragmentRowProduct<T, kTileWarps>;
  static constexpr bool kCompiled = true;
  static constexpr int kWarps = kBlockWarps;
  static constexpr int kFewestWarps = kWarps;
  static constexpr int kSharedBytes = 2 * kStepBytes;
  static constexpr int kReusableBytes = kSharedBytes;
  static constexpr int kHeldBytes = kWarps * kStripElements * sizeof(T);
  static constexpr int kRoomForTiles = 0;  ///< Beside those, on every GPU that runs it.

  __device__ FragmentRowProduct(char* shared, const T* stream, int elements, int rows)
      : shared_(reinterpret_cast<T*>(shared)),
        stream_(stream),
        steps_(elements / kStepElements),
        has_rows_(holds_any_of(rows)) {
    fetch_step(0);
    if (threadIdx.x == 0) prefetch(stream + kStepElements, (min(steps_, kStepsAhead) - 1) * kStepElements);
  }

  static __device__ constexpr bool needed() { return true; }

  static __device__ __forceinline__ void pack(T* to, const Sheet<T>& sheet, int row, int column,
                                              const Block<T>& block) {
    store_pair(to + column * kBlockEdge * sheet.pitch() + row * kBlockElements + 2 * lane_index(), block.at);
  }

  /// A block that reads what it has packed itself calls this, then a barrier.
  static __device__ __forceinline__ void finish_packing() {}

  template <class Fetch, class Make>
  __device__ __forceinline__ void add(Tile<T>& tile, const Sheet<T>& sheet, Fetch fetch, Make make) {
    decltype(fetch(0)) ahead[2] = {fetch(0), fetch(1)};
    run(tile, sheet, [&](int pair, int side, const T* /*right*/) {
      const Stack<T> stack = make(ahead[side], pair + side);
      if ((pair + 2) * kBlockEdge < sheet.terms) ahead[side] = fetch(pair + 2 + side);
      return stack;
    });
  }

  __device__ __forceinline__ OwnStacks<T> hold(const Tile<T>& tile) const {
    const OwnStacks<T> held(shared_ + 2 * kStepElements + threadIdx.x / kWarpSize * kStripElements,
                            kTileBlocks);
    held.store(tile);
    return held;
  }

  __device__ __forceinline__ void add(Tile<T>& tile, const Sheet<T>& sheet, const OwnStacks<T>& held) {
    run(tile, sheet,
        [&](int pair, int side, const T* /*right*/) { return held[(pair + side) % kTileBlocks]; });
  }

  __device__ __forceinline__ void add_square(Tile<T>& tile, const Sheet<T>& sheet) {
    run(tile, sheet, [](int /*pair*/, int /*side*/, const T* right) {
      const T* const mine = right + tile_block_row(0) * kBlockElements;
      return Stack<T>{load_block(mine), load_block(mine + kBlockElements)};
    });
  }

 private:
  /// Takes the block columns in pairs. `left(pair, side, right)` gives the Stack for one of them.
  template <class Left>
  __device__ __forceinline__ void run(Tile<T>& tile, const Sheet<T>& sheet, Left left) {
    const int column_elements = sheet.pitch() * kBlockEdge, end = step_ + sheet.elements() / kStepElements;
    const int depth = has_rows_ ? ceil_div(sheet.terms, kBlockEdge) : 0;
#pragma unroll 1
    for (int pair = 0; step_ < end; ++step_) {
      wait_copies();
      __syncthreads();
      fetch_step(step_ + 1);
#pragma unroll 1
      for (int at = 0; at < kStepElements && pair < depth; at += 2 * column_elements, pair += 2) {
        const auto add_pair = [&](int columns) {
#pragma unroll
          for (int side = 0; side < 2; ++side) {
            const T* const right = stage(step_) + at + side * column_elements;
            const Stack<T> stack = left(pair, side, right);
            add_outer_product(tile, Factor<T>(stack.top), Factor<T>(stack.bottom), right, columns);
          }
        };
        // The usual case has no branches, so its loads run ahead of its products.
        sheet.rows > kTileEdge * 3 / 4 ? add_pair(kTileEdge) : add_pair(min(sheet.rows, kTileEdge * 3 / 4));
      }
    }
  }

  __device__ T* stage(unsigned step) const { return shared_ + step % 2 * kStepElements; }

  __device__ __forceinline__ void fetch_step(int step) const {
    if (step >= steps_) return;
    const T* const from = stream_ + int64_t{step} * kStepElements;
    copy_by_block<kStepBytes, kWarps * kWarpSize>(stage(step), from);
    if (threadIdx.x == 0 && step + kStepsAhead < steps_)
      prefetch(from + kStepsAhead * kStepElements, kStepElements);
  }

  T* shared_;
  const T* stream_;
  int steps_, step_ = 0;
  bool has_rows_;
};

}  // namespace bd::cuda
