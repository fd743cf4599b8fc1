// The orders that the one-launch solvers are compiled for, and the blocks that they run in.
#pragma once

#include <algorithm>

#include "core/problems.hpp"
#include "numerics/components.hpp"
#include "plan/device_facts.hpp"

namespace bd::cuda::small {

/// The largest order at which a thread for each matrix keeps up with the columns kernel. Beyond it, the code
/// outgrows the instruction cache, and the staged matrices leave a multiprocessor too few warps.
template <class T>
constexpr int kThreadSolverOrder = kIsComplex<T> ? 10 : (sizeof(T) == 4 ? 14 : 13);

/// The columns kernel pads a matrix with zeros to whole quads of rows and columns.
constexpr int kQuad = 4;

BD_HOST_DEVICE constexpr int round_up(int count, int unit) { return (count + unit - 1) / unit * unit; }

/// One instance of the columns kernel. Its work follows n, but its registers follow kMaxOrder.
template <class Scalar, int kOrder, int kThreadsPerColumn, int kBlockThreads, int kResidentBlocks,
          int kRowsGivenUp = kQuad>
struct ColumnShape {
  using T = Scalar;
  static constexpr int kMaxOrder = kOrder;
  static constexpr int kCopies = kThreadsPerColumn;
  static constexpr int kThreads = kBlockThreads;  ///< At most.
  static constexpr int kBlocks = kResidentBlocks;
  static constexpr int kParts =
      2 * kCopies;  ///< Threads that share a pair of columns, each with its own rows.
  static constexpr int kBand = kQuad * kParts;  ///< Rows of which each of them holds four.
  static constexpr int kBands = kMaxOrder / kBand;
  /// The rows that a thread gives up at a time as the matrix shrinks. Half a quad saves arithmetic, but
  /// doubles the code, and few warps cannot hide the wait for it.
  static constexpr int kFewer = kRowsGivenUp;
  /// The largest order at which it looks for grading. The wider instances get no such orders.
  static constexpr int kGradedOrder = kMaxOrder <= 32 ? std::min(kMaxOrder, kLargestGradedOrder) : 0;
  static_assert(kMaxOrder % kBand == 0 && kMaxOrder * kCopies <= kThreads);
};

/// Calls `body` with the instance for order n, if there is one. Two threads per column finish a matrix
/// sooner, but one gets more done on a full device.
template <class T, class Body>
void with_column_shape(int n, int batch, const DeviceFacts& device, Body body) {
  const auto first_of = [&](auto... shapes) {
    (void)((n <= shapes.kMaxOrder && (body(shapes), true)) || ...);
  };
  constexpr ColumnShape<T, 64, 2, 128, 2> kDoubled64;
  constexpr int kLargest = sizeof(T) == 16 ? 96 : 128;
  constexpr ColumnShape<T, kLargest, 2, 2 * kLargest, sizeof(T) == 4 ? 2 : 1> kDoubledLargest;
  if (batch <= device.multiprocessors && n <= kLargest) {
    first_of(ColumnShape<T, 32, 2, 64, 4>{}, kDoubled64, kDoubledLargest);
  } else {
    if constexpr (std::is_same_v<T, Complex<double>>) {
      first_of(ColumnShape<T, 16, 1, 128, 4, 2>{}, ColumnShape<T, 24, 1, 128, 3, 2>{},
               ColumnShape<T, 32, 1, 128, 2>{}, ColumnShape<T, 40, 1, 128, 2>{},
               ColumnShape<T, 48, 2, 96, 4, 2>{}, ColumnShape<T, 64, 2, 128, 2, 2>{}, kDoubledLargest);
    } else if constexpr (std::is_same_v<T, float>) {
      first_of(ColumnShape<T, 16, 1, 128, 8>{}, ColumnShape<T, 32, 1, 128, 6>{},
               ColumnShape<T, 40, 1, 160, 4>{}, ColumnShape<T, 64, 1, 128, 4>{},
               ColumnShape<T, 72, 1, 224, 2>{}, ColumnShape<T, 104, 1, 128, 3>{}, kDoubledLargest,
               ColumnShape<T, 144, 2, 288, 2>{}, ColumnShape<T, 192, 2, 384, 1>{});
    } else if constexpr (std::is_same_v<T, double>) {
      first_of(ColumnShape<T, 16, 1, 128, 6>{}, ColumnShape<T, 24, 1, 128, 4>{},
               ColumnShape<T, 32, 1, 128, 4>{}, ColumnShape<T, 48, 1, 128, 3>{},
               ColumnShape<T, 64, 1, 128, 2>{}, ColumnShape<T, 72, 1, 224, 1>{},
               ColumnShape<T, 80, 2, 160, 3>{}, ColumnShape<T, 96, 2, 192, 2>{}, kDoubledLargest);
    } else {
      first_of(ColumnShape<T, 16, 1, 128, 6>{}, ColumnShape<T, 32, 1, 128, 4>{},
               ColumnShape<T, 48, 1, 128, 3>{}, ColumnShape<T, 64, 2, 128, 4>{},
               ColumnShape<T, 80, 2, 160, 3>{}, ColumnShape<T, 96, 2, 192, 2>{}, kDoubledLargest);
    }
  }
}

bool fits_thread(const Shape& shape, const DeviceFacts& device);
bool fits_columns(const Shape& shape, const DeviceFacts& device);

/// How many matrices share a block of the columns kernel.
int matrices_per_block(int matrix_threads, int most_threads, size_t matrix_bytes, int batch,
                       const DeviceFacts& device);

}  // namespace bd::cuda::small
