#include "eigen/small/column_launch.cuh"
#include "runtime/each_type.hpp"

namespace bd::cuda::small {

template <class T>
void solve_middle_columns(const ClassJob<T>& job, const Queue& queue) {
  launch_columns<ColumnRange::middle>(job, queue);
}

BD_INSTANTIATE(solve_middle_columns);

}  // namespace bd::cuda::small
