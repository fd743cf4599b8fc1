#include "host/simd/eigen_group.hpp"

#include <limits>

#include "host/uncoupled_blocks.hpp"

namespace bd::host {
namespace {

/// Returns whether the matrix is finite.
template <class T>
bool load_lane(const Hermitian<T>& a, int lane, const EigenGroup& group) {
  const ptrdiff_t lanes = group.lanes;
  const ptrdiff_t step = kParts<T> * lanes;
  int* const origins = group.origins + lane * a.n;
  UncoupledBlocks<T> blocks(a, origins, group.labels);
  if (!blocks.scaling().finite()) return false;
  double* to = group.packed + lane;
  const auto load_block = [&](int first, int end) {
    // The diagonal is best larger at the last row, in a block that is not sorted too.
    if (end - first > kLargestSortedBlock &&
        magnitude_bits(a.diagonal(origins[first])) > magnitude_bits(a.diagonal(origins[end - 1])))
      std::reverse(origins + first, origins + end);
    const double scale = blocks.scaling().apply(Real<T>{1});
    const double unscale = blocks.scaling().undo(1);
    const auto put = [&](double real, [[maybe_unused]] double imaginary) {
      to[0] = real;
      if constexpr (kIsComplex<T>) to[lanes] = imaginary;
      to += step;
    };
    for (int j = first; j < end; ++j) {
      group.values[j * lanes + lane] = unscale;
      const int column = origins[j];
      for (int i = 0; i < first; ++i) put(0, 0);
      for (int i = first; i < j; ++i) {
        const T entry = a.stored(origins[i], column);
        put(scale * real_part(entry),
            (a.mirrored(origins[i], column) ? -scale : scale) * imaginary_part(entry));
      }
      put(scale * a.diagonal(column), 0);
    }
  };
  // The usual case stands apart so that the compiler knows its bounds.
  if (blocks.single()) {
    blocks.advance();
    load_block(0, a.n);
  } else {
    while (blocks.advance()) load_block(blocks.first(), blocks.end());
  }
  return true;
}

template <class T>
void load(const SyevdProblem& problem, int n, Range matrices, const EigenGroup& group) {
  const Batch<T> a = problem.a.as<T>();
  for (int lane = 0; lane < group.lanes; ++lane) {
    const int64_t matrix = matrices.first + lane;
    if (matrix < matrices.end) {
      const bool finite = load_lane<T>({a[matrix], n, a.ld, problem.upper()}, lane, group);
      problem.info[matrix] = finite ? 0 : 1;
      if (finite) continue;
    }
    for (int k = 0; k < kParts<T> * packed_start(n); ++k) group.packed[k * group.lanes + lane] = 0;
    for (int i = 0; i < n; ++i) group.values[i * group.lanes + lane] = 0;
  }
}

template <class T>
void store(const SyevdProblem& problem, int n, Range matrices, const EigenGroup& group) {
  using R = Real<T>;
  const ptrdiff_t lanes = group.lanes;
  const ptrdiff_t step = kParts<T> * lanes;
  const ptrdiff_t row_step = group.ld * step;
  const bool with_vectors = problem.vectors();
  const Subset subset = problem.subset;
  const Batch<T> a = problem.a.as<T>();
  for (int lane = 0; lane < matrices.end - matrices.first; ++lane) {
    const int64_t matrix = matrices.first + lane;
    R* const w = problem.w.as<R>()[matrix];
    if (problem.info[matrix] != 0) {
      std::fill_n(w, subset.count(n), std::numeric_limits<R>::quiet_NaN());
      continue;
    }
    const int* const origins = group.origins + lane * n;
    T* const vectors = a[matrix];
    // Listed first, since a branch on each rank could not be predicted.
    int* const ascending = group.labels;
    for (int j = 0; j < n; ++j) ascending[group.ranks[j * lanes + lane]] = j;
    for (int64_t place = 0, count = subset.count(n); place < count; ++place) {
      const int j = ascending[subset.below + place];
      w[place] = static_cast<R>(group.values[j * lanes + lane]);
      if (!with_vectors) continue;
      T* const column = vectors + place * a.ld;
      const double* from = group.basis + (group.selected ? place : j) * step + lane;
      // Adding zero clears the sign of a zero, which is all that the other lanes can change.
      for (int i = 0; i < n; ++i, from += row_step) {
        if constexpr (kIsComplex<T>) {
          column[origins[i]] = {static_cast<R>(from[0] + 0.0), static_cast<R>(from[lanes] + 0.0)};
        } else {
          column[origins[i]] = static_cast<R>(from[0] + 0.0);
        }
      }
    }
  }
}

/// Calls `body(zero, n)`. For the tiniest real matrices n is a constant, since loops of two or three turns
/// would take longer than the arithmetic.
template <class Body>
void with_type_and_order(const Shape& shape, const Body& body) {
  with_any_scalar(shape.type, [&](auto zero) {
    if constexpr (!kIsComplex<decltype(zero)>) {
      if (shape.n == 2) return body(zero, 2);
      if (shape.n == 3) return body(zero, 3);
      if (shape.n == 4) return body(zero, 4);
    }
    body(zero, shape.n);
  });
}

}  // namespace

[[gnu::flatten]] void load_eigen_group(const SyevdProblem& problem, Range matrices, const EigenGroup& group) {
  with_type_and_order(problem, [&](auto zero, int n) { load<decltype(zero)>(problem, n, matrices, group); });
}

[[gnu::flatten]] void store_eigen_group(const SyevdProblem& problem, Range matrices,
                                        const EigenGroup& group) {
  with_type_and_order(problem, [&](auto zero, int n) { store<decltype(zero)>(problem, n, matrices, group); });
}

}  // namespace bd::host
