// The workspace of the chase's back-transform: each rhombus (reflectors.hpp) as an operand of the tensor
// cores.
//
// A complex operand is two real ones, its *planes*. A lane of a strip holds whole complex numbers, so a
// plane's fragment takes its even columns from one fragment of the strip and its odd ones from the next.
#pragma once

#include "eigen/sb2st/reflectors.hpp"
#include "plan/device_facts.hpp"

namespace bd::cuda {

/// Which of an eigenvector's entries a column of a plane holds.
template <class T>
BD_HOST_DEVICE constexpr int entry_in_column(int column) {
  return kIsComplex<T> ? column - column % 8 + column % 2 * 4 + column % 8 / 2 : column;
}

constexpr int kRhombusRows = 2 * kBandwidth;

/// Single precision: the product of the reflectors, as a 64 x 64 matrix times kLift. Each plane has FP16 high
/// halves and then low ones, as row-major fragments, fragment column after fragment column.
struct ExplicitRhombus {
  static constexpr float kLift = 4096;
  static constexpr int kColumnBytes = kRhombusRows * kFragmentEdge * 2;
  static constexpr int kHalvesBytes = kRhombusRows / kFragmentEdge * kColumnBytes;
  static constexpr int kPlaneElements = kRhombusRows * kRhombusRows;
};

/// Double precision: four *bundles* of eight reflectors, each as I - Y V' on its 40 rows. A bundle has five
/// fragments of V' and then five of -Y, each with its planes.
struct BundledRhombus {
  static constexpr int kBundles = kBandwidth / kFragmentEdge;
  static constexpr int kFragments = kBundles + 1;
  static constexpr int kPlaneElements = kBundles * 2 * kFragments * kFragmentElements;
};

/// The groups that are applied while a strip goes through the registers once: a *pass*.
template <class T>
constexpr int kGroupsPerPass = by_scalar<T>(4, 4, 3, 2);

/// For one chunk of the batch.
template <class T>
struct ChaseBackLayout {
  using R = Real<T>;
  static constexpr int kPackedElements =
      kParts<T> *
      (sizeof(R) == sizeof(float) ? ExplicitRhombus::kPlaneElements : BundledRhombus::kPlaneElements);

  Store<R> packed;
  int passes;
  int* counters;  ///< The next task to be taken, and for each pass over each strip the steps that it has
                  ///< finished.

  ChaseBackLayout(Arena& arena, int n, int chunk, const DeviceFacts& /*device*/)
      : packed(Store<R>::take(arena, checked_product(rhombi_before(groups_of(n)), kPackedElements), chunk)),
        passes(ceil_div(groups_of(n), kGroupsPerPass<T>)),
        counters(arena.take<int>(chunk > 0 ? counters_for(chunk, n) : 0)) {}

  [[nodiscard]] size_t counters_for(int batch, int vectors) const {
    return 1 + checked_product(checked_product(passes, ceil_div(vectors, kSquareEdge)), batch);
  }
};

}  // namespace bd::cuda
