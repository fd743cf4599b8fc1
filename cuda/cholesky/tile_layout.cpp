#include "cholesky/tile_layout.hpp"

#include <algorithm>

namespace bd::cuda {
namespace {

constexpr size_t kMiB = size_t{1} << 20;
constexpr size_t kAllowance = 63 * kMiB;  // The contract allows the input's size and 64 MiB.
constexpr size_t kAmple = 2048 * kMiB;    // A chunk of this size fills the device many times over.

}  // namespace

int tile_rows(const Shape& shape) { return ceil_div(shape.n, kTileStrips * square_order(shape.type)); }

size_t tile_budget(double input_bytes) {
  return static_cast<size_t>(std::min<double>(input_bytes + kAllowance, kAmple));
}

TileWorkspace lay_out_chunk(Arena& arena, const Shape& shape, int chunk) {
  const int tiles = tile_rows(shape);
  const auto take = [&](size_t count, size_t bytes) {
    return arena.take<char>(checked_product(checked_product(count, chunk), bytes));
  };
  TileWorkspace workspace{};
  workspace.tiles = tiles;
  workspace.chunk = chunk;
  workspace.progress = arena.take<int>(checked_product(tiles, chunk));
  workspace.flags = arena.take<int>(checked_product(tiles, chunk));
  with_any_scalar(shape.type, [&](auto zero) {
    using T = decltype(zero);
    workspace.scales = take(tiles, sizeof(Real<T>) * kTileOrder<T>);
    workspace.panels = take(tiles - 1, sizeof(T) * kTilePanelElements<T>);
    workspace.operands = take(workspace.operand_count(), sizeof(T) * kTileOrder<T> * kTileOrder<T>);
  });
  return workspace;
}

TaskList lay_out_list(Arena& arena, size_t tasks) {
  return {arena.take<TileJob>(tasks + 1), arena.take<int>(1), static_cast<int>(tasks)};
}

std::pair<TileWorkspace, TaskList> lay_out_tiles(Arena& arena, const Shape& shape) {
  const auto lay_out = [&](Arena& in, int chunk) {
    const TileWorkspace workspace = lay_out_chunk(in, shape, chunk);
    return std::pair(workspace, lay_out_list(in, triangular<size_t>(workspace.tiles) * chunk));
  };
  Arena one;
  lay_out(one, 1);
  const size_t budget =
      tile_budget(static_cast<double>(size_of(shape.type)) * shape.n * shape.n * shape.batch);
  const auto most =
      static_cast<int>(std::clamp<size_t>(budget / std::max<size_t>(one.bytes(), 1), 1, shape.batch));
  return lay_out(arena, equal_share(shape.batch, most));
}

bool high_halves_pay(const Shape& shape, const DeviceFacts& device) {
  const int64_t tiles = tile_rows(shape);
  return shape.type == Scalar::real32 &&
         (tiles > 8 || (tiles > 2 && tiles * shape.batch > device.multiprocessors));
}

}  // namespace bd::cuda
