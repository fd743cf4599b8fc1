#include "cholesky/plans.hpp"

#include "cholesky/block_triangle.hpp"
#include "cholesky/real_form.hpp"
#include "cholesky/tile_layout.hpp"

namespace bd::cuda {
namespace {

bool fits_thread(const Shape& shape, const DeviceFacts& /*device*/) {
  return shape.n <= potrf_thread_max_order(size_of(shape.type));
}

bool fits_lanes(const Shape& shape, const DeviceFacts& /*device*/) {
  return shape.n <= lanes_max_order(size_of(shape.type));
}

bool fits_strips(const Shape& shape, const DeviceFacts& /*device*/) { return real_order(shape) <= kTileEdge; }

bool fits_shared_memory(const Shape& shape, const DeviceFacts& device) {
  return !is_complex(shape.type) &&
         block_triangle_elements(shape.n) <= device.shared_bytes_per_block / size_of(shape.type);
}

bool fits_real(const Shape& shape, const DeviceFacts& /*device*/) { return !is_complex(shape.type); }

bool fits_anything(const Shape& /*shape*/, const DeviceFacts& /*device*/) { return true; }

constexpr Scalar S = Scalar::real32;
constexpr Scalar D = Scalar::real64;
constexpr Scalar C = Scalar::complex64;
constexpr Scalar Z = Scalar::complex128;

}  // namespace

const PlanTable& potrf_plans() {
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
          {"tiles1", kPotrfTiles, 1, fits_real},
          {"tiles2", kPotrfTiles, 2, fits_real},
          {"stream1", kPotrfStream, 1, fits_anything},
          {"stream2", kPotrfStream, 2, fits_anything},
          {"stream4", kPotrfStream, 4, fits_anything},
      },
      {
          {S, 8, kAny, "thread"},
          {S, 48, kAny, "lanes"},
          {S, 64, kAny, "block2"},
          {S, 128, kAny, "block4"},
          {S, 256, kAny, "block8"},
          on_trial({S, 6144, kAny, "stream1"}),
          on_trial({S, kAny, kAny, "stream2"}),
          {S, 8192, kAny, "tiles1"},
          {S, kAny, kAny, "tiles2"},
          {D, 8, kAny, "thread"},
          {D, 32, kAny, "lanes"},
          {D, 64, kAny, "block2"},
          {D, 128, kAny, "block4"},
          {D, 232, kAny, "block8"},
          on_trial({D, kAny, kAny, "stream1"}),
          {D, kAny, kAny, "tiles1"},
          on_trial({C, 8, kAny, "thread"}),
          on_trial({C, 32, kAny, "lanes"}),
          on_trial({C, 64, kAny, "strips"}),
          on_trial({C, kAny, kAny, "stream1"}),
          on_trial({Z, 6, kAny, "thread"}),
          on_trial({Z, 16, kAny, "lanes"}),
          on_trial({Z, 64, kAny, "strips"}),
          on_trial({Z, kAny, kAny, "stream1"}),
      }};
  // clang-format on
  return table;
}

size_t workspace_bytes(const Plan& plan, const PotrfProblem& problem, const DeviceFacts& /*device*/) {
  if (plan.family != kPotrfTiles && plan.family != kPotrfStream) return 0;
  Arena counter;
  lay_out_tiles(counter, problem);
  return counter.bytes();
}

}  // namespace bd::cuda
