// syevd on LAPACK, which is only ever shown finite matrices of norm near 1.
#include <algorithm>
#include <climits>
#include <cmath>
#include <limits>
#include <vector>

#include "host/lapack.hpp"
#include "host/memory.hpp"
#include "host/routines.hpp"
#include "host/team.hpp"

namespace bd::host {
namespace {

/// LAPACK's documented minimum, plus panels for its blocked reduction and back-transformation. Its own query
/// answers in floating point, which rounds down in single precision. It covers both of heevd's arrays too.
int64_t work_length(const SyevdProblem& problem) {
  constexpr int64_t kPanel = 64;
  const int64_t n = problem.n;
  if (!problem.vectors()) return 1 + (2 + kPanel) * n;
  const int64_t square = std::min<int64_t>(n * n, INT_MAX);  // Beyond this it is refused anyway.
  return 1 + 6 * n + square + std::max(square, kPanel * (n + kPanel + 1));
}

/// OpenBLAS's complex gemv reads one stride past its vector, which in heevd on the upper triangle is a column
/// past the matrix. Such a matrix is solved in a copy that has room for it.
bool needs_copy(const SyevdProblem& problem) { return is_complex(problem.type) && problem.upper(); }

/// One thread's workspace.
template <class T>
struct Scratch {
  Scratch(const SyevdProblem& problem, Arena& arena)
      : lwork(static_cast<int>(work_length(problem))),
        liwork(problem.vectors() ? 3 + 5 * problem.n : 1),
        work(arena.take<T>(lwork)),
        rwork(arena.take<Real<T>>(kIsComplex<T> ? lwork : 0)),
        iwork(arena.take<int>(liwork)),
        copy(arena.take<T>(needs_copy(problem) ? checked_product(problem.n, problem.n + size_t{1}) : 0)) {}

  int lwork;
  int liwork;
  T* work;
  Real<T>* rwork;
  int* iwork;
  T* copy;
};

template <class T, class Visit>
void for_each_in_triangle(const SyevdProblem& problem, T* a, const Visit& visit) {
  for (int j = 0; j < problem.n; ++j) {
    T* column = a + int64_t{j} * problem.a.ld;
    const int end = problem.upper() ? j + 1 : problem.n;
    for (int i = problem.upper() ? 0 : j; i < end; ++i) visit(column[i]);
  }
}

/// The largest real or imaginary part in the triangle; infinite if it holds NaN or Inf.
template <class T>
Real<T> largest_entry(const SyevdProblem& problem, T* a) {
  Real<T> largest = 0;
  for_each_in_triangle(problem, a, [&](T entry) {
    for (const Real<T> part : {real_part(entry), imaginary_part(entry)}) {
      largest =
          std::isnan(part) ? std::numeric_limits<Real<T>>::infinity() : std::max(largest, std::abs(part));
    }
  });
  return largest;
}

/// Multiplies the triangle by 2^exponent, in two steps because that power may lie outside the type.
template <class T>
void scale_triangle(const SyevdProblem& problem, T* a, int exponent) {
  const Real<T> first = std::scalbn(Real<T>{1}, exponent / 2);
  const Real<T> second = std::scalbn(Real<T>{1}, exponent - exponent / 2);
  for_each_in_triangle(problem, a, [&](T& entry) { entry = entry * first * second; });
}

/// Divide and conquer merges its halves by their computed roots, which can leave neighbours swapped.
template <class T>
void sort_ascending(const SyevdProblem& problem, T* a, Real<T>* w) {
  for (int next = 1; next < problem.n; ++next) {
    for (int j = next; j > 0 && w[j] < w[j - 1]; --j) {
      std::swap(w[j], w[j - 1]);
      T* column = a + int64_t{j} * problem.a.ld;
      if (problem.vectors()) std::swap_ranges(column, column + problem.n, column - problem.a.ld);
    }
  }
}

/// Returns LAPACK's info.
template <class T>
int call_lapack(const SyevdProblem& problem, T* a, int ld, Real<T>* w, const Scratch<T>& scratch) {
  int info = 0;
  const auto call = [&](auto... real_work) {
    Lapack<T>::syevd(problem.vectors() ? "V" : "N", uplo_letter(problem.upper()), &problem.n, a, &ld, w,
                     scratch.work, &scratch.lwork, real_work..., scratch.iwork, &scratch.liwork, &info, 1, 1);
  };
  if constexpr (kIsComplex<T>) {
    call(scratch.rwork, &scratch.lwork);
  } else {
    call();
  }
  return info;
}

template <class T>
int call_lapack_on_copy(const SyevdProblem& problem, T* a, Real<T>* w, const Scratch<T>& scratch) {
  const int64_t n = problem.n;
  for (int64_t j = 0; j < n; ++j) std::copy_n(a + j * problem.a.ld, j + 1, scratch.copy + j * n);
  const int info = call_lapack(problem, scratch.copy, problem.n, w, scratch);
  for (int64_t j = 0; problem.vectors() && j < n; ++j)
    std::copy_n(scratch.copy + j * n, n, a + j * problem.a.ld);
  return info;
}

/// Returns whether there is a result.
template <class T>
bool diagonalise(const SyevdProblem& problem, T* a, Real<T>* w, const Scratch<T>& scratch) {
  make_diagonal_real(problem.n, a, problem.a.ld);
  const Real<T> largest = largest_entry(problem, a);
  if (!std::isfinite(largest)) return false;
  const int exponent = largest > 0 ? std::ilogb(largest) : 0;
  scale_triangle(problem, a, -exponent);

  const int info = needs_copy(problem) ? call_lapack_on_copy(problem, a, w, scratch)
                                       : call_lapack(problem, a, problem.a.ld, w, scratch);
  if (info != 0 || !std::all_of(w, w + problem.n, [](Real<T> x) { return std::isfinite(x); })) return false;

  sort_ascending(problem, a, w);
  for (int j = 0; j < problem.n; ++j) w[j] = std::scalbn(w[j], exponent);
  return true;
}

template <class T>
std::vector<Scratch<T>> carve(const SyevdProblem& problem, int members, Arena& arena) {
  std::vector<Scratch<T>> pieces;
  pieces.reserve(members);
  for (int member = 0; member < members; ++member) pieces.emplace_back(problem, arena);
  return pieces;
}

size_t scratch_bytes(const SyevdProblem& problem, int members) {
  if (work_length(problem) > INT_MAX) {
    throw Error(BD_STATUS_NOT_SUPPORTED, "n = " + std::to_string(problem.n) +
                                             " is too large for the host: LAPACK's lwork overflows 32 bits");
  }
  Arena counter;
  with_any_scalar(problem.type, [&](auto zero) { carve<decltype(zero)>(problem, members, counter); });
  return counter.bytes();
}

template <class T>
void diagonalise_batch(const SyevdProblem& problem, const Workspace& reserve) {
  const Team team(problem);
  // All memory is found before the first write, so that running out leaves the input intact.
  const size_t bytes = scratch_bytes(problem, team.size());
  const Memory own = bytes > reserve.bytes ? allocate_aligned(bytes) : nullptr;
  Arena arena(own ? own.get() : reserve.memory);
  const std::vector<Scratch<T>> scratch = carve<T>(problem, team.size(), arena);

  const auto a = problem.a.as<T>();
  const auto w = problem.w.as<Real<T>>();
  team.for_each_matrix([&](int64_t i, int member) noexcept {
    const bool solved = diagonalise(problem, a[i], w[i], scratch[member]);
    if (!solved) std::fill_n(w[i], problem.n, std::numeric_limits<Real<T>>::quiet_NaN());
    problem.info[i] = solved ? 0 : 1;
  });
}

}  // namespace

size_t scratch_bytes(const SyevdProblem& problem) { return scratch_bytes(problem, Team::size_for(problem)); }

void compute(const SyevdProblem& problem, const Workspace& reserve) {
  with_any_scalar(problem.type, [&](auto zero) { diagonalise_batch<decltype(zero)>(problem, reserve); });
}

}  // namespace bd::host
