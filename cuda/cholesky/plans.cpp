#include "cholesky/plans.hpp"

#include <algorithm>

#include "cholesky/fragment_triangle.hpp"
#include "cholesky/panels.hpp"
#include "cholesky/tile_layout.hpp"

namespace bd::cuda {
namespace {

bool fits_thread(const Shape& shape, const DeviceFacts& /*device*/) {
  return shape.n <= potrf_thread_max_order(size_of(shape.type));
}

/// BDSOLVE_PLAN may force the plan on C up to n = 40. Past the lanes kernel's last order, strips runs.
bool fits_lanes(const Shape& shape, const DeviceFacts& /*device*/) {
  return shape.n <= (shape.type == Scalar::complex64 ? 40 : lanes_max_order(shape.type));
}

bool fits_strips(const Shape& shape, const DeviceFacts& device) {
  return with_any_scalar(shape.type, [&](auto zero) {
    using T = decltype(zero);
    const int strips = ceil_div(shape.n, kSquareOrder<T>);
    return strips <= kMostStrips<T> &&
           PanelLayout<T>::bytes_with_scales(strips) <= device.shared_bytes_per_block;
  });
}

bool fits_shared_memory(const Shape& shape, const DeviceFacts& device) {
  return fragment_triangle_elements(shape.n) <= device.shared_bytes_per_block / size_of(shape.type);
}

bool fits_dual(const Shape& shape, const DeviceFacts& device) {
  return device.wgmma && real_type(shape.type) == Scalar::real32;
}

}  // namespace

const PlanTable& potrf_plans() {
  using namespace type_letters;
  // clang-format off
  static const PlanTable table{
      "potrf",
      {
          {"thread", kPotrfThread, 0, fits_thread},
          {"lanes", kPotrfLanes, 0, fits_lanes},
          {"strips", kPotrfStrips, 0, fits_strips},
          {"block1", kPotrfBlock, 1, fits_shared_memory},
          {"block2", kPotrfBlock, 2, fits_shared_memory},
          {"block4", kPotrfBlock, 4, fits_shared_memory},
          {"block8", kPotrfBlock, 8, fits_shared_memory},
          {"tiles1", kPotrfTiles, 1, fits_anything},
          {"tiles2", kPotrfTiles, 2, fits_anything},
          {"dual1", kPotrfDual, 1, fits_dual},
          {"dual2", kPotrfDual, 2, fits_dual},
      },
      {
#include "cholesky/tuning.inc"
          {S, kAny, kAny, "tiles2"},
          {D, kAny, kAny, "tiles2"},
          {C, kAny, kAny, "dual2"},
          {C, kAny, kAny, "tiles2"},
          {Z, kAny, kAny, "tiles2"},
      }};
  // clang-format on
  return table;
}

const Plan& plan_of(PotrfFamily family) {
  const std::vector<Plan>& plans = potrf_plans().plans;
  return *std::find_if(plans.begin(), plans.end(), [&](const Plan& plan) { return plan.family == family; });
}

size_t workspace_bytes(const Plan& plan, const PotrfProblem& problem, const DeviceFacts& /*device*/) {
  if (!is_tiled(plan)) return 0;
  Arena counter;
  lay_out_tiles(counter, problem);
  return counter.bytes();
}

}  // namespace bd::cuda
