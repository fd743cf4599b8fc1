// A group of matrices is copied into one packed triangle of vectors, factored there and copied back. Lanes
// never mix, so a matrix's bits depend neither on its neighbours nor on its place in the batch.
//
// The code is written once, on the compiler's vector types, and inlined into one function for each
// instruction set.
#include "host/interleaved_cholesky.hpp"

#include <omp.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace bd::host {
namespace {

constexpr int row_start(int i) { return i * (i + 1) / 2; }
constexpr int kMostEntries = row_start(kLargestInterleaved);

/// The reals that are moved at once. Moving them singly takes several times as long as the arithmetic.
constexpr int kRun = 4;

/// How a stored triangle is copied to and from the packed one, which holds rows of a lower triangle. The
/// upper triangle of a Hermitian matrix is the lower one of its conjugate, whose factor is the conjugate
/// factor, so no copy conjugates.
template <int kParts>
struct Moves {
  template <int kLength>
  struct Move {
    int64_t offset;                   ///< Of consecutive reals in the stored matrix.
    std::array<int, kLength> places;  ///< Of each in the packed triangle.
  };

  /// A column's last run overlaps the one before, so that nothing outside the triangle is touched.
  explicit Moves(const PotrfProblem& problem) {
    for (int column = 0; column < problem.n; ++column) {
      const int first = problem.upper() ? 0 : kParts * column;
      const int end = kParts * (problem.upper() ? column + 1 : problem.n);
      const int64_t origin = int64_t{kParts} * column * problem.a.ld;
      const auto place = [&](int real) {
        const int row = real / kParts;
        return kParts * (row_start(std::max(row, column)) + std::min(row, column)) + real % kParts;
      };
      for (int real = first; real < end && end - first < kRun; ++real)
        singles[single_count++] = {origin + real, {place(real)}};
      for (int real = first; real < end && end - first >= kRun; real += kRun) {
        const int start = std::min(real, end - kRun);
        runs[run_count++] = {origin + start,
                             {place(start), place(start + 1), place(start + 2), place(start + 3)}};
      }
    }
  }

  static constexpr int kMostRuns = kParts * kMostEntries / kRun + kLargestInterleaved;
  // As std::array, these draw a false warning about bounds from GCC 12.
  Move<kRun> runs[kMostRuns];
  Move<1> singles[row_start(kRun - 1)];
  int run_count = 0;
  int single_count = 0;
};

template <class T, int kBytes>
class Group {
 public:
  using R = Real<T>;
  static constexpr int kLanes = kBytes / sizeof(R);
  static constexpr int kParts = kIsComplex<T> ? 2 : 1;

  explicit Group(const PotrfProblem& problem) : n_(problem.n), moves_(problem) {}

  /// Factors `matrices`, of which there are `count`, from 1 to kLanes.
  [[gnu::always_inline]] void run(T* const* matrices, int* const* info, int count) {
    // Spare lanes repeat the last matrix, so that they raise no floating-point exception of their own.
    for (int lane = 0; lane < kLanes; ++lane)
      load(lane, reinterpret_cast<R*>(matrices[std::min(lane, count - 1)]));
    interleave();
    factor();
    separate();
    for (int lane = 0; lane < count; ++lane) {
      store(lane, reinterpret_cast<R*>(matrices[lane]));
      *info[lane] = static_cast<int>(info_[lane]);
    }
  }

 private:
  using Vector [[gnu::vector_size(kBytes), gnu::may_alias]] = R;
  using Run [[gnu::vector_size(kRun * sizeof(R)), gnu::aligned(sizeof(R)), gnu::may_alias]] = R;

  // memcpy would move these in halves, and a load that spans two recent stores waits for both to retire.
  static Vector& as_vector(R* lanes) { return *reinterpret_cast<Vector*>(lanes); }
  [[gnu::always_inline]] static void copy_run(R* to, const R* from) {
    *reinterpret_cast<Run*>(to) = *reinterpret_cast<const Run*>(from);
  }

  [[gnu::always_inline]] void load(int lane, const R* matrix) {
    for (int r = 0, runs = moves_.run_count; r < runs; ++r)
      copy_run(&staged_[r][kRun * lane], matrix + moves_.runs[r].offset);
    for (int s = 0; s < moves_.single_count; ++s) staged_singles_[s][lane] = matrix[moves_.singles[s].offset];
  }

  [[gnu::always_inline]] void store(int lane, R* matrix) const {
    for (int r = 0, runs = moves_.run_count; r < runs; ++r)
      copy_run(matrix + moves_.runs[r].offset, &staged_[r][kRun * lane]);
    for (int s = 0; s < moves_.single_count; ++s) matrix[moves_.singles[s].offset] = staged_singles_[s][lane];
  }

  /// The compiler turns the loops over lanes here and in separate() into shuffles.
  [[gnu::always_inline]] void interleave() {
    for (int r = 0; r < moves_.run_count; ++r) {
      alignas(kBytes) R turned[kRun][kLanes];
#pragma omp simd simdlen(kLanes)
      for (int lane = 0; lane < kLanes; ++lane) {
#pragma GCC unroll 4
        for (int k = 0; k < kRun; ++k) turned[k][lane] = staged_[r][kRun * lane + k];
      }
      for (int k = 0; k < kRun; ++k) l_[moves_.runs[r].places[k]] = as_vector(turned[k]);
    }
    for (int s = 0; s < moves_.single_count; ++s)
      l_[moves_.singles[s].places[0]] = as_vector(staged_singles_[s]);
  }

  [[gnu::always_inline]] void separate() {
    for (int r = 0; r < moves_.run_count; ++r) {
      alignas(kBytes) R turned[kRun][kLanes];
      for (int k = 0; k < kRun; ++k) as_vector(turned[k]) = l_[moves_.runs[r].places[k]];
#pragma omp simd simdlen(kLanes)
      for (int lane = 0; lane < kLanes; ++lane) {
#pragma GCC unroll 4
        for (int k = 0; k < kRun; ++k) staged_[r][kRun * lane + k] = turned[k][lane];
      }
    }
    for (int s = 0; s < moves_.single_count; ++s)
      as_vector(staged_singles_[s]) = l_[moves_.singles[s].places[0]];
  }

  /// Subtracts from entry (i, j) the product of rows i and j of the factor so far, and scales it.
  [[gnu::always_inline]] void update(int i, int j, const Vector& scale) {
    Vector* const x = l_ + kParts * row_start(i);
    const Vector* const y = l_ + kParts * row_start(j);
    Vector real = x[kParts * j];
    Vector imaginary = kIsComplex<T> && i != j ? x[2 * j + 1] : Vector{};
#pragma GCC unroll 16
    for (int k = 0; k < kParts * j; k += kParts) {
      real -= x[k] * y[k];
      if constexpr (kIsComplex<T>) {
        real -= x[k + 1] * y[k + 1];
        if (i != j) imaginary = imaginary + x[k] * y[k + 1] - x[k + 1] * y[k];
      }
    }
    x[kParts * j] = real * scale;
    if constexpr (kIsComplex<T>) x[2 * j + 1] = imaginary * scale;
  }

  /// A lane whose pivot fails goes on with 1; what it leaves from there on is unspecified. This is a loop
  /// because GCC splits a comparison of vectors into scalars before it knows the instruction set.
  [[gnu::always_inline]] void take_roots(Vector& pivots, int j) {
    alignas(kBytes) R roots[kLanes];
    as_vector(roots) = pivots;
#pragma omp simd simdlen(kLanes)
    for (int lane = 0; lane < kLanes; ++lane) {
      const bool good = (roots[lane] > 0) & (roots[lane] <= std::numeric_limits<R>::max());
      info_[lane] = (good | (info_[lane] != 0)) ? info_[lane] : static_cast<R>(j + 1);
      roots[lane] = good ? roots[lane] : 1;
    }
#pragma omp simd simdlen(kLanes)
    for (int lane = 0; lane < kLanes; ++lane) roots[lane] = std::sqrt(roots[lane]);
    pivots = as_vector(roots);
  }

  /// Unrolled over the columns, so that each product of rows has a fixed length.
  [[gnu::always_inline]] void factor() {
    std::fill_n(info_, kLanes, 0);
#pragma GCC unroll 16
    for (int j = 0; j < kLargestInterleaved; ++j) {
      if (j == n_) break;
      update(j, j, Vector{} + 1);
      Vector& diagonal = l_[kParts * (row_start(j) + j)];
      take_roots(diagonal, j);
      const Vector inverse = 1 / diagonal;
#pragma GCC unroll 1
      for (int i = j + 1; i < n_; ++i) update(i, j, inverse);
    }
  }

  Vector l_[kParts * kMostEntries];
  alignas(kBytes) R info_[kLanes];
  alignas(kBytes) R staged_[Moves<kParts>::kMostRuns][kRun * kLanes];  ///< Each run, lane after lane.
  alignas(kBytes) R staged_singles_[row_start(kRun - 1)][kLanes];
  int n_;
  Moves<kParts> moves_;
};

template <class T, int kBytes>
[[gnu::always_inline]] inline void factor_range(const PotrfProblem& problem, int64_t first, int64_t end) {
  constexpr int kLanes = Group<T, kBytes>::kLanes;
  const Batch<T> a = problem.a.as<T>();
  Group<T, kBytes> group(problem);
  std::array<T*, kLanes> matrices;
  std::array<int*, kLanes> info;
  while (first < end) {
    int count = 0;
    for (; first < end && count < kLanes; ++first) {
      if (problem.skip(first)) continue;
      matrices[count] = a[first];
      info[count++] = problem.info + first;
    }
    if (count > 0) group.run(matrices.data(), info.data(), count);
  }
}

#ifdef __x86_64__
template <class T>
[[gnu::target("avx512f,avx512dq,avx512vl,fma")]] void factor_avx512(const PotrfProblem& problem,
                                                                    int64_t first, int64_t end) {
  factor_range<T, 64>(problem, first, end);
}

template <class T>
[[gnu::target("avx2,fma")]] void factor_avx2(const PotrfProblem& problem, int64_t first, int64_t end) {
  factor_range<T, 32>(problem, first, end);
}
#endif

template <class T>
void factor_with([[maybe_unused]] Simd simd, const PotrfProblem& problem, int64_t first, int64_t end) {
#ifdef __x86_64__
  if (simd == Simd::avx512) return factor_avx512<T>(problem, first, end);
  if (simd == Simd::avx2) return factor_avx2<T>(problem, first, end);
#endif
  factor_range<T, 16>(problem, first, end);
}

}  // namespace

Simd widest_simd() {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return Simd::portable;
  const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                    __builtin_cpu_supports("avx512vl");
  return wide ? Simd::avx512 : Simd::avx2;
#else
  return Simd::portable;
#endif
}

const char* name_of(Simd simd) { return std::array{"simd", "avx2", "avx512"}.at(static_cast<size_t>(simd)); }

void factor_interleaved(const PotrfProblem& problem, Simd simd) {
  // A task takes some microseconds, which is what it costs to wake a thread. No BLAS is called, so Team's
  // limits do not apply.
  constexpr int kWidest = 16;
  const int per_task = kWidest * ceil_div(2048, row_start(problem.n));
  const int tasks = ceil_div(problem.batch, per_task);
  with_any_scalar(problem.type, [&](auto zero) {
    using T = decltype(zero);
    if (tasks == 1 || omp_in_parallel() != 0) return factor_with<T>(simd, problem, 0, problem.batch);
#pragma omp parallel for schedule(guided) num_threads(std::min(tasks, omp_get_max_threads()))
    for (int64_t task = 0; task < tasks; ++task) {
      factor_with<T>(simd, problem, task * per_task, std::min<int64_t>((task + 1) * per_task, problem.batch));
    }
  });
}

}  // namespace bd::host
