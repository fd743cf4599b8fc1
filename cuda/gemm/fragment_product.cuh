// The tile product from warp-level fragments: double precision on every GPU, and single precision on those
// without Hopper's instructions. See tile.cuh for what a product offers.
//
// A packed tile is its 8 x 8 blocks, block column after block column. A step takes 16 KiB of each operand
// through a ring of three stages, which fits the 99 KiB that every supported GPU has. One barrier per step
// both publishes the stage that has landed and frees the one that was read last.
#pragma once

#include "device/async_copy.cuh"
#include "gemm/tile.cuh"

namespace bd::cuda {

template <class T>
class FragmentProduct {
  static constexpr int kStepBytes = 16 * 1024;
  static constexpr int kColumnElements = kTileBlocks * kBlockElements;
  static constexpr int kStages = 3;

 public:
  using Element = T;
  static constexpr bool kCompiled = true;
  static constexpr int kOperandBytes = kTileElements * sizeof(T);
  static constexpr int kStageBytes = kStages * 2 * kStepBytes;
  static constexpr int kSharedBytes = kStageBytes;

  __device__ explicit FragmentProduct(char* shared) : shared_(shared) {}

  static __device__ __forceinline__ void pack_quarter(const Quarter<T>& blocks, int quarter, char* to) {
    T* const first =
        reinterpret_cast<T*>(to) + 4 * quarter * kColumnElements + tile_block_row(0) * kBlockElements;
#pragma unroll
    for (int i = 0; i < 8; ++i)
      store_block(first + i % 4 * kColumnElements + i / 4 * kBlockElements, blocks[i / 4][i % 4]);
  }

  template <class Published, class Load>
  __device__ __forceinline__ void subtract_slabs(Tile<T>& tile, const char* a, const char* b, int slabs,
                                                 int rows, Published published, Load load) const {
    constexpr int kSlabBytes = kOperandBytes / kTileSlabs;
    const int columns = !holds_any_of(rows) ? 0 : a == b ? (warp_index() + 1) * kSquareEdge : kTileEdge;
    load();
    for (int done = 0; done < slabs;) {
      int ready = done;
      while (threadIdx.x < kWarpSize && ready <= done) ready = min(slabs, published());
      const int count = __syncthreads_count(done + int(threadIdx.x) < ready);
      run(tile, a + int64_t{done} * kSlabBytes, b + int64_t{done} * kSlabBytes,
          count * (kSlabBytes / kStepBytes), columns);
      done += count;
    }
  }

 private:
  __device__ __forceinline__ void run(Tile<T>& tile, const char* a, const char* b, int steps,
                                      int columns) const {
    const auto fetch = [&](int step) {
      if (step < steps) {
        copy_by_block<kStepBytes, kTileThreads>(stage(step), a + int64_t{step} * kStepBytes);
        copy_by_block<kStepBytes, kTileThreads>(stage(step) + kStepBytes, b + int64_t{step} * kStepBytes);
      }
      commit_copies();
    };
    for (int step = 0; step < kStages - 1; ++step) fetch(step);
#pragma unroll 1
    for (int step = 0; step < steps; ++step) {
      wait_copy_groups<kStages - 2>();
      __syncthreads();
      fetch(step + kStages - 1);
      if (columns == 0) continue;
      const T* const left = reinterpret_cast<const T*>(stage(step)) + tile_block_row(0) * kBlockElements;
      const T* const right = reinterpret_cast<const T*>(stage(step) + kStepBytes);
#pragma unroll 2
      for (int k = 0; k < int{kStepBytes / sizeof(T)}; k += kColumnElements) {
        const Factor<T> top(negated(load_block(left + k))),
            bottom(negated(load_block(left + k + kBlockElements)));
        add_outer_product(tile, top, bottom, right + k, columns);
      }
    }
  }

  __device__ char* stage(unsigned step) const { return shared_ + step % kStages * (2 * kStepBytes); }

  char* shared_;
};

}  // namespace bd::cuda
