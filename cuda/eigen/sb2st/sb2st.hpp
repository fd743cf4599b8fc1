// The second of two stages: from a band to a real tridiagonal matrix by bulge chasing, and its
// back-transform.
#pragma once

#include "eigen/sb2st/back_layout.hpp"
#include "eigen/sb2st/layout.hpp"
#include "runtime/launch.hpp"

namespace bd::cuda {

/// `diagonal` and `off_diagonal` are as in Reduced (reduced.hpp). The band is only read, and without
/// `vectors` the reflectors are not touched. `is_split` is as in Components.
template <class T>
void sb2st(const Band<T>& band, const int* is_split, int batch, bool vectors, Real<T>* diagonal,
           Real<T>* off_diagonal, const ChaseReflectors<T>& reflectors, const Sb2stLayout<T>& layout,
           const Queue& queue);

/// Brings each rhombus into the form that the tensor cores take.
template <class T>
void pack_rhombi(int batch, const ChaseReflectors<T>& reflectors, const ChaseBackLayout<T>& layout,
                 const Queue& queue);

template <class T>
void apply_rhombi(int batch, const Strips<Real<T>>& strips, const ChaseBackLayout<T>& layout,
                  const Queue& queue);

/// Multiplies the eigenvectors by Q (reflectors.hpp), in place. All their
/// entries must be below 8, even in the padding.
template <class T>
void apply_chase(int batch, const ChaseReflectors<T>& reflectors, const Strips<Real<T>>& strips,
                 const ChaseBackLayout<T>& layout, const Queue& queue) {
  if (strips.n < 2 || strips.count == 0) return;
  pack_rhombi(batch, reflectors, layout, queue);
  apply_rhombi(batch, strips, layout, queue);
}

}  // namespace bd::cuda
