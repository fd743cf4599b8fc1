// The emulation has no warpgroup products.
#pragma once

#include "gemm/row_product.cuh"

namespace bd::cuda {

template <class T, class Body>
void with_row_product(bool /*hopper*/, Body body) {
  body(ProductTag<FragmentRowProduct<T>>{});
}

}  // namespace bd::cuda
