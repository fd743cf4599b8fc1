#include "eigen/small/column_launch.cuh"
#include "runtime/each_type.hpp"

namespace bd::cuda::small {

template <class T>
void solve_high_columns(const ClassJob<T>& job, const Queue& queue) {
  launch_columns<ColumnRange::high>(job, queue);
}

BD_INSTANTIATE(solve_high_columns);

}  // namespace bd::cuda::small
