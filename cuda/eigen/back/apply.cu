// The back-transform. For each panel in turn, a strip S becomes S - (S V) Y', and the last panel writes Q.
//
// A block takes a strip and streams all panels once. Eigenvectors are independent, so each thread keeps its
// own entries of S. The first tiles, which every panel changes, stay in shared memory if the product leaves
// room. The only barriers are the row product's.
#include "device/prefetch.cuh"
#include "eigen/back/strips.cuh"
#include "gemm/best_row_product.cuh"

namespace bd::cuda {
namespace {

/// Writes one tile of rows of each eigenvector to its column of Q.
template <class R>
__device__ __forceinline__ void write_rows(const Tile<R>& tile, R* const (&columns)[2], int row, int length) {
  const int first = row * kTileEdge + fragment_column();
#pragma unroll
  for (int h = 0; h < 2; ++h) {
    if (columns[h] == nullptr) continue;
    R* const to = columns[h] + first;
    const int left = length - first;
    if (reinterpret_cast<uintptr_t>(to) % sizeof(Block<R>) == 0 && length % 2 == 0) {
#pragma unroll
      for (int k = 0; k < kTileBlocks; ++k) {
        if (k * kBlockEdge < left) store_pack(to + k * kBlockEdge, tile.blocks[h][k]);
      }
    } else {
#pragma unroll
      for (int i = 0; i < 2 * kTileBlocks; ++i) {
        const int offset = i / 2 * kBlockEdge + i % 2;
        if (offset < left) to[offset] = tile.blocks[h][i / 2].at[i % 2];
      }
    }
  }
}

template <class Product, class R = typename Product::Element>
__global__ void __launch_bounds__(kTileThreads, 1) apply_to_strip(const __grid_constant__ FinishJob<R> job) {
  if constexpr (Product::kCompiled) {
    const int64_t matrix = blockIdx.x / job.tree.tiles();
    const int index = blockIdx.x % job.tree.tiles(), panels = job.panel_count();
    const int vectors = job.tree.n() - index * kTileEdge;
    char* const shared = held_in_register(dynamic_shared<char>());
    R* const far = strip_of(job, matrix, index);
    R* const near = reinterpret_cast<R*>(shared + Product::kSharedBytes);
    const auto own = [&](int row) {
      return OwnStacks<R>((row < Product::kRoomForTiles ? near : far) + int64_t{row} * kTileElements);
    };
    const auto start_fetching = [&](int row) {
      if (row >= panels) return;
      if (row < Product::kRoomForTiles) {
        copy_by_block<kTileElements * sizeof(R), kTileThreads>(near + row * kTileElements,
                                                               far + row * kTileElements);
      } else if (threadIdx.x == 0) {
        prefetch(far + int64_t{row} * kTileElements, kTileElements);
      }
    };
    start_fetching(0);
    const auto column_of = [&](int half) -> R* {
      const int j = index * kTileEdge + tile_row(half);
      if (j >= job.tree.n()) return nullptr;
      return job.q[matrix] + int64_t{job.q.ld} * job.parts * job.ranks[matrix * job.tree.padded() + j];
    };
    R* const columns[2] = {column_of(0), column_of(1)};
    Product product(shared, job.panels.tile(matrix, 0), panels * (panels + 1));
#pragma unroll 1
    for (int tiles = 1; tiles <= panels; ++tiles) {
      if (tiles <= Product::kRoomForTiles) wait_copies();
      start_fetching(tiles);
      const int reach = min(tiles * kTileEdge, job.length()), width = reach - (tiles - 1) * kTileEdge;
      Tile<R> tile{};
      product.add(tile, {vectors, width, reach},
                  [&](int k) { return own(k / kTileBlocks)[k % kTileBlocks]; });
      const auto weights = Product::hold(tile, job.spare.tile(matrix, index));
#pragma unroll 1
      for (int row = 0; row < tiles; ++row) {
        own(row).load(tile);
        product.add(tile, {vectors, reach - row * kTileEdge, width}, weights);
        if (tiles == panels) {
          write_rows(tile, columns, row, job.length());
        } else {
          own(row).store(tile);
        }
      }
    }
  }
}

}  // namespace

template <class R>
void apply_panels(const FinishJob<R>& job, const Queue& queue) {
  with_row_product<R>(queue.device.hopper, [&](auto tag) {
    using Product = typename decltype(tag)::Type;
    const size_t bytes = Product::kSharedBytes + Product::kRoomForTiles * kTileElements * sizeof(R);
    launch(apply_to_strip<Product>, {dim3(job.batch * job.tree.tiles()), kTileThreads, bytes}, queue.stream,
           job);
  });
}

template void apply_panels(const FinishJob<float>&, const Queue&);
template void apply_panels(const FinishJob<double>&, const Queue&);

}  // namespace bd::cuda
