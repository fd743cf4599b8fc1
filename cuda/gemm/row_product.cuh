// Tile products whose left operand never passes through shared memory: each warp makes or loads its own 16
// rows of it. The right operands are one stream of packed tiles, known in advance and so fetched far ahead.
//
// A *row product* (this one, half_row_product.cuh) is built by all eight warps on kSharedBytes of shared
// memory and a stream, after a barrier. It has
//   pack(tile, row, column, block)       writes one 8 x 8 block of a tile of the stream, and
//   add(tile, extent, left)              tile += A B', where B is as many of the stream's next tiles as the
//                                        terms reach, and left(k) gives the warp's Stack in block column k.
//   add(tile, extent, hold(left, spare)) the same for one tile, whose A is a Tile that serves many products.
//                                        It may be kept in `spare`, a tile of global memory.
// Once the stream is used up, and after a barrier, the first kReusableBytes are the caller's again.
//
// This product uses warp-level fragments. A packed tile is its blocks, block column after block column, and a
// ring of three stages takes 16 KiB a step. One barrier per step both publishes the stage that has landed and
// frees the one that was read last.
#pragma once

#include "core/scalar.hpp"
#include "device/async_copy.cuh"
#include "gemm/tile.cuh"

namespace bd::cuda {

/// A lane's share of 16 rows by 8 columns.
template <class T>
struct alignas(16) Stack {
  Block<T> top, bottom;
};

template <class T>
__device__ __forceinline__ Stack<T> stack_of(const Tile<T>& tile, int k) {
  return {tile.blocks[0][k], tile.blocks[1][k]};
}

template <class T>
__device__ __forceinline__ void set_stack(Tile<T>& tile, int k, const Stack<T>& stack) {
  tile.blocks[0][k] = stack.top;
  tile.blocks[1][k] = stack.bottom;
}

/// One thread's Stacks of tiles in memory, by block column. They lie in the order of the threads.
template <class T>
class OwnStacks {
 public:
  __device__ explicit OwnStacks(T* tiles) : first_(reinterpret_cast<Stack<T>*>(tiles) + threadIdx.x) {}

  __device__ __forceinline__ Stack<T>& operator[](int k) const { return first_[k * kTileThreads]; }

  __device__ __forceinline__ void load(Tile<T>& tile) const {
#pragma unroll
    for (int k = 0; k < kTileBlocks; ++k) {
      const Stack<T> stack = (*this)[k];
      set_stack(tile, k, stack);
    }
  }

  __device__ __forceinline__ void store(const Tile<T>& tile) const {
#pragma unroll
    for (int k = 0; k < kTileBlocks; ++k) (*this)[k] = stack_of(tile, k);
  }

 private:
  Stack<T>* first_;
};

/// The whole warp calls it. Lanes of odd and even rows send opposite halves, so two shuffles move everything.
template <class T>
__device__ __forceinline__ Block<T> transposed(const Block<T>& block) {
  const int odd = fragment_row() % 2, source = 4 * fragment_column() + fragment_row() / 2;
  const T same = __shfl_sync(kAllLanes, odd ? block.at[1] : block.at[0], source + 4 * odd);
  const T other = __shfl_sync(kAllLanes, odd ? block.at[0] : block.at[1], source + 4 * (1 - odd));
  return {{odd ? other : same, odd ? same : other}};
}

/// The part of a product that lies inside the matrix. A product may leave out the rest, or work out all of
/// it.
struct Extent {
  int rows, columns, terms;

  [[nodiscard]] __device__ int tiles() const { return ceil_div(terms, kTileEdge); }
};

template <class Product>
struct ProductTag {
  using Type = Product;
};

template <class T>
class FragmentRowProduct {
  static constexpr int kStepBytes = 16 * 1024;
  static constexpr int kStepElements = kStepBytes / sizeof(T);
  static constexpr int kColumnElements = kTileBlocks * kBlockElements;
  static constexpr int kStepColumns = kStepElements / kColumnElements;
  static constexpr int kStages = 3;

 public:
  using Element = T;
  static constexpr bool kCompiled = true;
  static constexpr int kSharedBytes = kStages * kStepBytes;
  static constexpr int kReusableBytes = kSharedBytes;
  static constexpr int kRoomForTiles = 0;  ///< Beside kSharedBytes, on every GPU that runs it.

  __device__ FragmentRowProduct(char* shared, const T* stream, int tiles)
      : shared_(reinterpret_cast<T*>(shared)), stream_(stream), steps_(tiles * (kTileBlocks / kStepColumns)) {
    for (int step = 0; step < kStages - 1; ++step) fetch(step);
  }

  static __device__ __forceinline__ void pack(T* tile, int row, int column, const Block<T>& block) {
    store_block(tile + column * kColumnElements + row * kBlockElements, block);
  }

  /// A block that reads what it has packed itself calls this, then a barrier.
  static __device__ __forceinline__ void finish_packing() {}

  template <class Left>
  __device__ __forceinline__ void add(Tile<T>& tile, const Extent& extent, Left left) {
    const int depth = holds_any_of(extent.rows) ? ceil_div(extent.terms, kBlockEdge) : 0;
    const int end = step_ + extent.tiles() * (kTileBlocks / kStepColumns);
    Stack<T> ahead = left(0);
#pragma unroll 1
    for (int k = 0; step_ < end; ++step_) {
      wait_copy_groups<kStages - 2>();
      __syncthreads();
      fetch(step_ + kStages - 1);
      const T* right = stage(step_);
#pragma unroll 1
      for (int column = 0; column < kStepColumns && k < depth; ++column, right += kColumnElements) {
        const Factor<T> top(ahead.top), bottom(ahead.bottom);
        if (++k < depth) ahead = left(k);
        add_outer_product(tile, top, bottom, right, extent.columns);
      }
    }
  }

  static __device__ __forceinline__ OwnStacks<T> hold(const Tile<T>& tile, T* spare) {
    const OwnStacks<T> held(spare);
    held.store(tile);
    return held;
  }

  __device__ __forceinline__ void add(Tile<T>& tile, const Extent& extent, const OwnStacks<T>& held) {
    add(tile, extent, [&](int k) { return held[k]; });
  }

 private:
  __device__ T* stage(unsigned step) const { return shared_ + step % kStages * kStepElements; }

  __device__ __forceinline__ void fetch(int step) const {
    if (step < steps_)
      copy_by_block<kStepBytes, kTileThreads>(stage(step), stream_ + int64_t{step} * kStepElements);
    commit_copies();
  }

  T* shared_;
  const T* stream_;
  int steps_, step_ = 0;
};

}  // namespace bd::cuda
