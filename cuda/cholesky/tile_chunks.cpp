#include "cholesky/tile_chunks.hpp"

#include "cholesky/plans.hpp"

namespace bd::cuda {
namespace {

TileProduct product_of(const Plan& plan) {
  return plan.family == kPotrfDual ? TileProduct::dual : TileProduct::wide;
}

TileProduct product_for(const Plan& plan, const Shape& shape, const Queue& queue) {
  return queue.fast_math && high_halves_pay(shape, queue.device) ? TileProduct::high_halves
                                                                 : product_of(plan);
}

int resident_blocks(TileProduct product, const DeviceFacts& device) {
  return device.multiprocessors * (product == TileProduct::dual ? 2 : 1);
}

/// With so many matrices in a cohort (tile_schedule.hpp), a task seldom waits for those that it needs.
/// With more, fewer of their packed tiles stay in L2.
int largest_cohort(TileProduct product, const DeviceFacts& device) {
  return device.multiprocessors * (product == TileProduct::dual ? 4 : 3) / 2;
}

bool publishes_eagerly(int matrices, const DeviceFacts& device) {
  return matrices <= device.multiprocessors / 2;
}

/// Matrices of a class that become a cohort once they have their workspace.
struct CohortShape {
  Shape shape;  ///< Its order is the largest with so many tile rows.
  int first;
};

/// No less than a matrix adds to a chunk's workspace, its tasks and its share of the tables included.
size_t bytes_of_one(const Shape& shape) {
  Arena one;
  const size_t tiles = lay_out_chunk(one, shape, 1).tiles;
  lay_out_list(one, triangular(tiles));
  one.take<Slice>(tiles);
  one.take<Cohort>(1);
  return one.bytes();
}

struct ClassChunks {
  const Plan* plan;
  std::vector<std::vector<CohortShape>> chunks;

  /// The plan is that of a batch of the largest order with as many tasks.
  ClassChunks(const GroupedPotrf& problem, const Plan* forced, const DeviceFacts& device) {
    const auto rows_of = [&](const Group& group) { return tile_rows(problem.shape_of(group)); };
    double entries = 0, tasks = 0;
    for (const Group& group : problem.groups) {
      entries += static_cast<double>(group.n) * group.n * group.count;
      tasks += triangular<double>(rows_of(group)) * group.count;
    }
    const Group& largest = problem.groups[0];
    const Shape like{problem.type, largest.n, static_cast<int>(tasks / triangular<double>(rows_of(largest)))};
    plan = &choose_plan(potrf_plans(), like, device, forced);
    if (!is_tiled(*plan)) plan = &plan_of(kPotrfTiles);

    const size_t budget = tile_budget(entries * static_cast<double>(size_of(problem.type)));
    size_t used = 0;
    int first = 0;
    for (const Groups alike : cut_by(problem.groups, rows_of)) {
      Shape shape = problem.shape_of(alike[0]);
      const size_t each = bytes_of_one(shape);
      const auto most = static_cast<int>(std::clamp<size_t>(budget / std::max<size_t>(each, 1), 1,
                                                            largest_cohort(product_of(*plan), device)));
      for (int left = matrices_in(alike); left > 0; left -= shape.batch, first += shape.batch) {
        shape.batch = equal_share(left, most);
        const size_t bytes = each * shape.batch;
        if (chunks.empty() || used + bytes > budget) chunks.emplace_back(), used = 0;
        chunks.back().push_back({shape, first});
        used += bytes;
      }
    }
  }
};

struct ChunkLayout {
  std::vector<Cohort> cohorts;
  int tile_rows = 0;
  TaskList list{};
  Cohort* cohort_table;
  Slice* slice_table;

  ChunkLayout(Arena& arena, const std::vector<CohortShape>& chunk, int band, const DeviceFacts& device) {
    int columns = 0;
    size_t tasks = 0;
    cohorts.reserve(chunk.size());
    for (const auto& [shape, first] : chunk) {
      const TileWorkspace workspace = lay_out_chunk(arena, shape, shape.batch);
      cohorts.push_back({tile_rows, first, shape.batch, shape.batch, band,
                         publishes_eagerly(shape.batch, device), workspace});
      tasks += triangular<size_t>(workspace.tiles) * shape.batch;
      tile_rows += workspace.tiles * shape.batch;
      columns += workspace.tiles;
    }
    list = lay_out_list(arena, tasks);
    cohort_table = TileChunk::Cohorts::take(arena, static_cast<int>(cohorts.size()));
    slice_table = TileChunk::Slices::take(arena, columns);
  }
};

void run_chunk(Scalar type, const TileChunk& chunk, TileProduct product, const Queue& queue) {
  with_any_scalar(type, [&](auto zero) { potrf_tiles<decltype(zero)>(chunk, product, queue); });
}

}  // namespace

void enqueue_tiles(const Plan& plan, const PotrfProblem& problem, const Queue& queue) {
  Arena arena(queue.workspace);
  auto [workspace, list] = lay_out_tiles(arena, problem);
  const TileProduct product = product_for(plan, problem, queue);
  for (int first = 0, count = 0; first < problem.batch; first += count) {
    count = std::min(workspace.chunk, problem.batch - first);
    const Cohort cohort{0,
                        first,
                        count,
                        equal_share(count, largest_cohort(product, queue.device)),
                        plan.parameter,
                        publishes_eagerly(count, queue.device),
                        workspace};
    const int rows = count * workspace.tiles;
    list.count = cohort.schedule().task_count();
    run_chunk(problem.type,
              {problem.a,
               problem.info,
               problem.skip,
               problem.upper(),
               rows > queue.device.multiprocessors,
               rows,
               list,
               SizeClass(problem, problem.a.ld),
               {nullptr, 1, {cohort}},
               {nullptr, 1, {}}},
              product, queue);
  }
}

size_t tiles_bytes(const GroupedPotrf& problem, const Plan* forced, const DeviceFacts& device) {
  const ClassChunks parts(problem, forced, device);
  size_t bytes = 0;
  for (const auto& chunk : parts.chunks) {
    Arena counter;
    const ChunkLayout layout(counter, chunk, parts.plan->parameter, device);
    bytes = std::max(bytes, counter.bytes());
  }
  return bytes;
}

void enqueue_tiles(const GroupedPotrf& problem, const Plan* forced, const SizeClass& members,
                   const Queue& queue) {
  const ClassChunks parts(problem, forced, queue.device);
  for (const auto& chunk : parts.chunks) {
    Arena arena(queue.workspace);
    const ChunkLayout layout(arena, chunk, parts.plan->parameter, queue.device);
    // One product serves the launch, so the low halves are dropped only if a plain call with so many of the
    // smallest matrices would drop them.
    const Shape smallest{problem.type, chunk.back().shape.n,
                         chunk.back().first + chunk.back().shape.batch - chunk[0].first};
    const TileProduct product = product_for(*parts.plan, smallest, queue);
    const std::vector<Slice> slices = interleave(layout.cohorts, resident_blocks(product, queue.device));
    run_chunk(problem.type,
              {pointer_array(problem.a, 0),
               problem.info,
               {},
               problem.upper(),
               layout.tile_rows > queue.device.multiprocessors,
               layout.tile_rows,
               layout.list,
               members,
               TileChunk::Cohorts::send(layout.cohorts.data(), static_cast<int>(layout.cohorts.size()),
                                        layout.cohort_table, queue.stream),
               TileChunk::Slices::send(slices.data(), static_cast<int>(slices.size()), layout.slice_table,
                                       queue.stream)},
              product, queue);
  }
}

}  // namespace bd::cuda
