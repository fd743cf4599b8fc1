// Cholesky of any order: persistent blocks of eight warps work through the tiles, left-looking.
// tile_tasks.cuh has what a block does. This file gives each type and GPU its product.
#include <algorithm>

#include "cholesky/tile_chunks.hpp"
#include "cholesky/tile_tasks.cuh"
#include "mainloop/packed_loop.cuh"
#include "mainloop/product.cuh"
#include "runtime/each_type.hpp"

namespace bd::cuda {
namespace {

template <class T, class Product, int kBlocks>
__global__ void __launch_bounds__(kTileThreads, kBlocks)
    potrf_tiles_kernel(const __grid_constant__ TaskList list) {
  if constexpr (Product::kCompiled)
    TileTasks<T, Product, kBlocks>(list, held_in_register(dynamic_shared<char>())).run();
}

/// Up to kBlocks may share a multiprocessor, and `blocks` do.
template <class T, class Product, int kBlocks = 1>
void launch_tiles(const TileChunk& chunk, const Queue& queue, int blocks = kBlocks) {
  using Tasks = TileTasks<T, Product, kBlocks>;
  list_tile_jobs(kScalarOf<T>, chunk, Product::kOperandBytes, queue);
  Grid grid{unsigned(std::min(chunk.list.count, blocks * queue.device.multiprocessors)), kTileThreads,
            Tasks::kSharedBytes};
  // Asking for over half of the shared memory keeps two blocks apart.
  if (blocks < kBlocks)
    grid.shared_bytes = std::max(grid.shared_bytes, queue.device.shared_bytes_per_block / 2 + 1024);
  grid.overlaps = queue.device.overlaps;
  launch(potrf_tiles_kernel<T, Product, kBlocks>, grid, queue.stream, chunk.list);
}

}  // namespace

template <class T>
void potrf_tiles(const TileChunk& chunk, TileProduct product, const Queue& queue) {
  using PortableFeed = Sm80Feed<Left::packed, kTileWarps>;
  using DualFeed = Sm90Feed<Left::packed, 16 * 1024, 3>;
  if constexpr (sizeof(Real<T>) == sizeof(double)) {
    if (!queue.device.wgmma) return launch_tiles<T, PackedLoop<DoubleUpdate<T>, PortableFeed>>(chunk, queue);
    // A third stage would leave too little L1 for the loads of a tile of doubles.
    launch_tiles<T, PackedLoop<DoubleUpdate<T>, Sm90Feed<Left::packed, 32 * 1024, 2>>>(chunk, queue);
  } else {
    if (!queue.device.wgmma) return launch_tiles<T, PackedLoop<HalvesUpdate<T>, PortableFeed>>(chunk, queue);
    if constexpr (!kIsComplex<T>) {
      if (product == TileProduct::wide) return launch_tiles<T, Sm90Product<Left::packed>>(chunk, queue);
      if (product == TileProduct::high_halves)
        return launch_tiles<T, Sm90Product<Left::packed, true>>(chunk, queue);
    }
    launch_tiles<T, PackedLoop<WarpgroupUpdate<T>, DualFeed>, 2>(chunk, queue,
                                                                 product == TileProduct::dual ? 2 : 1);
  }
}

BD_INSTANTIATE(potrf_tiles);

}  // namespace bd::cuda
