#include "eigen/reduce/team_times.hpp"

namespace bd::cuda {
namespace {

/// The part of a step that does not depend on the order: the sums, the messages and the scalar work.
double chain_time(const Team& team) {
  if (team.kind == TeamKind::spilled_grid) return 6000;
  if (team.kind == TeamKind::grid) return 1900 + 50 * team.side;
  return team.kind == TeamKind::cluster ? 700 + 40 * team.side : 450;
}

}  // namespace

int teams_at_once(const Team& team, const DeviceFacts& device) {
  if (team.kind == TeamKind::cluster) return device.square_clusters[team.side];
  return device.multiprocessors * blocks_per_multiprocessor(team.kind) / team.blocks();
}

TeamTimes team_times(const Team& team, int order, const Shape& shape, const DeviceFacts& device) {
  const size_t scalar_bytes = size_of(shape.type);
  const double words = static_cast<double>(scalar_bytes) / 4;
  const double arithmetic = is_complex(shape.type) ? 2 * words : words;
  const StageLayout layout(team, order, scalar_bytes, device.shared_bytes_per_block);
  const int local = ceil_div(order, kThreadSide * team.side);
  const int entries = triangle_count(local);
  const int in_registers =
      std::min(entries, triangle_count(kQuad * register_groups(team.kind, scalar_bytes)));
  const int in_global = std::max(
      0, entries - in_registers - (layout.shared_quads > 0 ? layout.shared_tiles * kQuad * kQuad : 0));

  const int at_once = teams_at_once(team, device), waves = ceil_div(shape.batch, at_once);
  const bool crowded = team.kind == TeamKind::small_block && shape.batch > device.multiprocessors;
  const double pass =
      5 * arithmetic * in_registers + 14 * words * (entries - in_registers) + 26 * words * in_global;
  const double step = (crowded ? 1.3 : 1) * (chain_time(team) * (0.75 + 0.25 * words) + pass);
  const int launches = team.cooperative() ? waves : 1;
  return {waves * step, 4000.0 * launches + waves * (3000 + 50 * words * entries)};
}

}  // namespace bd::cuda
