// The shared memory of one matrix in the kernels that give a thread to each column.
#pragma once

#include "eigen/secular.hpp"

namespace bd::cuda::fallback {

/// Columns are walked four rows at a time.
constexpr int kQuad = 4;

BD_HOST_DEVICE constexpr int whole_quads(int count) { return (count + kQuad - 1) / kQuad * kQuad; }

/// Offsets in elements, each a multiple of 16 bytes.
template <class T>
struct ColumnLayout {
  int pitch;       ///< Of the square: an odd number of 16 bytes, so that columns start in different banks.
  int reflectors;  ///< Reflector h has h + 1 entries, padded with zeros to whole quads.
  int taus;
  int off_diagonal;
  int keys;
  int order;
  int poles;     ///< The reduction keeps its vectors here.
  int spacings;  ///< The reduction keeps its sums here.
  int size;      ///< Odd in the same way.

  BD_HOST_DEVICE constexpr ColumnLayout(int n, bool with_reflectors)
      : pitch(made_odd(whole_quads(n))),
        reflectors(n * pitch),
        // A merge reads up to 32 rows past a short column and drops them; nothing there is written meanwhile.
        taus(reflectors + (with_reflectors ? reflector_start(n) : 0)),
        off_diagonal(taus + (n < 32 ? 32 : whole_quads(n))),
        keys(off_diagonal + whole_quads(n)),
        order(keys + whole_quads(n)),
        poles(order + whole_quads(n)),
        spacings(poles + 4 * whole_quads(n)),
        size(made_odd(spacings + 4 * whole_quads(n))) {}

  BD_HOST_DEVICE static constexpr int reflector_start(int h) {
    return (h / kQuad + 1) * (h / kQuad * kQuad / 2 + h % kQuad) * kQuad;
  }

 private:
  BD_HOST_DEVICE static constexpr int made_odd(int elements) {
    return elements | static_cast<int>(16 / sizeof(T));
  }
};

}  // namespace bd::cuda::fallback
