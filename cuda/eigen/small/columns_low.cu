#include "eigen/small/column_launch.cuh"
#include "runtime/each_type.hpp"

namespace bd::cuda::small {

template <class T>
void solve_low_columns(const ClassJob<T>& job, const Queue& queue) {
  launch_columns<ColumnRange::low>(job, queue);
}

BD_INSTANTIATE(solve_low_columns);

}  // namespace bd::cuda::small
