// The launcher of the columns kernel.
#pragma once

#include "eigen/small/column_kernel.cuh"
#include "eigen/small/solvers.hpp"

namespace bd::cuda::small {

/// How the matrices of a launch are put into blocks.
template <class Shape>
struct ColumnBlocks {
  ColumnLayout<Shape> layout;
  int per_block;

  [[nodiscard]] int warps() const { return ceil_div(per_block * layout.order * Shape::kCopies, kWarpSize); }
  [[nodiscard]] size_t bytes() const { return static_cast<size_t>(per_block) * layout.bytes; }

  /// The matrices that a multiprocessor has the registers and the shared memory for.
  [[nodiscard]] int resident(const DeviceFacts& device) const {
    constexpr int kSchedulers = 4,
                  kWarps = round_up(Shape::kBlocks * Shape::kThreads / kWarpSize, kSchedulers);
    const size_t fitting =
        (device.shared_bytes_per_block + kReservedSharedBytes) / (bytes() + kReservedSharedBytes);
    return per_block * std::min(kWarps / warps(), static_cast<int>(fitting));
  }

  /// A batch of more than a wave takes parking or the largest blocks, if more of it is then resident.
  static ColumnBlocks of(int n, int batch, const DeviceFacts& device) {
    const ColumnLayout<Shape> layout(n);
    const int threads = layout.order * Shape::kCopies;
    const ColumnBlocks usual{layout,
                             matrices_per_block(threads, Shape::kThreads, layout.bytes, batch, device)};
    const ColumnBlocks parking{parking_layout<Shape>(n), usual.per_block},
        largest{layout, Shape::kThreads / threads};
    const int resident = usual.resident(device);
    if (batch <= resident * device.multiprocessors) return usual;
    if (kMayPark<Shape> && parking.resident(device) > resident) return parking;
    return largest.resident(device) > resident ? largest : usual;
  }
};

/// Compiles only the instances of one range.
template <ColumnRange kRange, class T>
void launch_columns(const ClassJob<T>& job, const Queue& queue) {
  with_column_shape<T>(job.n, job.batch, queue.device, [&](auto shape) {
    using Shape = decltype(shape);
    if constexpr (column_range(Shape::kMaxOrder) == kRange) {
      const auto blocks = ColumnBlocks<Shape>::of(job.n, job.batch, queue.device);
      const Grid grid{dim3(ceil_div(job.batch, blocks.per_block)), dim3(blocks.warps() * kWarpSize),
                      blocks.bytes()};
      launch(solve_by_columns<Shape>, grid, queue.stream, blocks.layout, blocks.per_block, job);
    }
  });
}

}  // namespace bd::cuda::small
