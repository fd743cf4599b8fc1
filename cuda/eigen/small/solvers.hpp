// The solvers that take one launch and no workspace.
#pragma once

#include "eigen/small/class_job.hpp"
#include "runtime/launch.hpp"

namespace bd::cuda::small {

/// The thread kernel's higher orders are most of its code, and only large batches take them. They are in a
/// file of their own, which other calls need not load.
constexpr int kLowThreadOrders = 6;
template <class T>
void solve_low_orders(const ClassJob<T>& job, const Queue& queue);
template <class T>
void solve_high_orders(const ClassJob<T>& job, const Queue& queue);

/// A thread per matrix, for the shapes of fits_thread(). The matrices must be of one order.
template <class T>
void solve_per_thread(const ClassJob<T>& job, const Queue& queue) {
  job.n <= kLowThreadOrders ? solve_low_orders(job, queue) : solve_high_orders(job, queue);
}

/// The columns kernel's instances are in three files too. Each range ends at the order of an instance.
enum class ColumnRange { low, middle, high };
constexpr ColumnRange column_range(int n) {
  return n <= 32 ? ColumnRange::low : n <= 64 ? ColumnRange::middle : ColumnRange::high;
}
template <class T>
void solve_low_columns(const ClassJob<T>& job, const Queue& queue);
template <class T>
void solve_middle_columns(const ClassJob<T>& job, const Queue& queue);
template <class T>
void solve_high_columns(const ClassJob<T>& job, const Queue& queue);

/// Householder reduction, then divide and conquer, a thread per column, for those of fits_columns(). Matrices
/// are padded in shared memory to the class's order, whose instance must look for grading if theirs would.
template <class T>
void solve_per_column(const ClassJob<T>& job, const Queue& queue) {
  const ColumnRange range = column_range(job.n);
  if (range == ColumnRange::low) return solve_low_columns(job, queue);
  range == ColumnRange::middle ? solve_middle_columns(job, queue) : solve_high_columns(job, queue);
}

}  // namespace bd::cuda::small
