// The eigenvectors of the levels above the leaves: those of a node's halves times the merge's matrix.
//
// The product is formed transposed, so that the merge's matrix is the left operand and is never stored. A
// block takes one strip of 128 new eigenvectors, a warp 16 of them, and streams some rows of tiles of the old
// ones. Shared memory and barriers are the row product's.
#include "device/prefetch.cuh"
#include "eigen/back/strips.cuh"
#include "gemm/best_row_product.cuh"

namespace bd::cuda {
namespace {

/// Stores rows `row` of the eigenvectors in `strip`, as the next stage reads them.
template <class Product, class R>
__device__ __forceinline__ void store_vectors(const FinishJob<R>& job, int level, int64_t matrix, int strip,
                                              int row, const Span& node, const Tile<R>& tile) {
  if (level == job.tree.levels()) {
    R* const to = strip_of(job, matrix, strip) + int64_t{row} * job.parts * kTileElements;
    if (job.parts == 1) return OwnStacks<R>(to).store(tile);
#pragma unroll
    for (int k = 0; k < kTileBlocks; ++k)
      fill_strip(to, job.parts, threadIdx.x / kWarpSize, k, stack_of(tile, k));
    return;
  }
  const int start = job.tree.row_start(level + 1, job.tree.tile_span(level + 1, row), row);
  R* const to = job.vectors_of(level).tile(matrix, start + strip - node.first);
#pragma unroll
  for (int h = 0; h < 2; ++h) {
#pragma unroll
    for (int k = 0; k < kTileBlocks; ++k)
      Product::pack(to, k, tile_block_row(h), transposed(tile.blocks[h][k]));
  }
}

/// A strip's rows of tiles are dealt to `shares` blocks.
template <class Product, class R = typename Product::Element>
__global__ void __launch_bounds__(kTileThreads, 1)
    merge_vectors(const __grid_constant__ FinishJob<R> job, int level, int shares) {
  if constexpr (Product::kCompiled) {
    const MergeTree& tree = job.tree;
    const int64_t matrix = blockIdx.x / (tree.tiles() * shares),
                  records = Spectrum<R>::start(tree, matrix, level);
    const int strip = blockIdx.x % tree.tiles(), share = blockIdx.x / tree.tiles() % shares;
    const Span node = tree.tile_span(level, strip);
    const int first = node.first + node.size() * share / shares;
    const int end = node.first + node.size() * (share + 1) / shares;
    if (first == end) return;
    const int start = tree.row_start(level, node, first);
    const auto entries_of = [&](int half) {
      const int j = strip * kTileEdge + tile_row(half);
      return ColumnEntries<R>(job.spectrum.columns[records + j], j);
    };
    const ColumnEntries<R> top = entries_of(0), bottom = entries_of(1);
    const Pole<R>* const poles = job.spectrum.rows + records;
    if (threadIdx.x == kWarpSize) prefetch(poles + node.first * kTileEdge, node.size() * kTileEdge);
    Product product(held_in_register(dynamic_shared<char>()), job.vectors_of(level - 1).tile(matrix, start),
                    tree.row_start(level, node, end) - start);
#pragma unroll 1
    for (int row = first; row < end; ++row) {
      const int half = row < node.middle ? node.first : node.middle;
      const int own = half * kTileEdge + fragment_column();
      const int reach = min(tree.n(), (row < node.middle ? node.middle : node.end) * kTileEdge);
      const Extent extent{tree.n() - strip * kTileEdge, tree.n() - row * kTileEdge, reach - half * kTileEdge};
      Tile<R> tile{};
      product.add(tile, extent, [&](int block) {
        const int k = own + block * kBlockEdge;
        const Pole<R> even = poles[k], odd = poles[k + 1];
        return Stack<R>{{{top(even, k), top(odd, k + 1)}}, {{bottom(even, k), bottom(odd, k + 1)}}};
      });
      store_vectors<Product>(job, level, matrix, strip, row, node, tile);
    }
  }
}

/// The number of blocks a strip that finishes first, given that each block pays about two products to start.
int blocks_per_strip(int strips, int width, int multiprocessors) {
  const auto cost = [&](int blocks) {
    return ceil_div(int64_t{strips} * blocks, int64_t{multiprocessors}) *
           (ceil_div(width, blocks) * ceil_div(width, 2) + 2);
  };
  int best = 1;
  for (int blocks = 2; blocks <= width; ++blocks) best = cost(blocks) < cost(best) ? blocks : best;
  return best;
}

}  // namespace

template <class R>
void multiply_merges(const FinishJob<R>& job, const Queue& queue) {
  const int strips = job.batch * job.tree.tiles();
  with_row_product<R>(queue.device.hopper, [&](auto tag) {
    using Product = typename decltype(tag)::Type;
    for (int level = kLeafLevels + 1; level <= job.tree.levels(); ++level) {
      const int shares = blocks_per_strip(strips, job.tree.width(level), queue.device.multiprocessors);
      launch(merge_vectors<Product>, {dim3(strips * shares), kTileThreads, Product::kSharedBytes},
             queue.stream, job, level, shares);
    }
  });
}

template void multiply_merges(const FinishJob<float>&, const Queue&);
template void multiply_merges(const FinishJob<double>&, const Queue&);

}  // namespace bd::cuda
