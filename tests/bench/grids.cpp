#include "grids.hpp"

namespace bench {
namespace {

using S = Spectrum;

GridRow solve(int batch, int n, int nrhs, double target_us = 0) {
  return {batch, n, target_us, 0, S::kDense, nrhs};
}

GridRow large(int batch, int n, double target_ms, double values_target_ms = 0) {
  return {batch, n, 1000 * target_ms, 0, S::kDense, 1, 1000 * values_target_ms};
}

GridRow mixed(const char* mix, double target_us) { return {0, 0, target_us, 0, S::kDense, 1, 0, mix}; }

/// The same shapes in double precision, where only the mean has a target.
Grid in_double(Grid grid, const char* name, double speedup) {
  for (GridRow& row : grid.rows) row.target_us = 0;
  return {name, grid.routine, Scalar::real64, speedup, speedup, grid.rows};
}

// clang-format off
std::vector<Grid> whole_grids() {
  const Grid trsm{"strsm", Routine::kTrsm, Scalar::real32, 4.3, 4.3, {
      solve(100000, 8, 8, 35), solve(4096, 32, 32, 22), solve(2000, 64, 8, 18), solve(256, 128, 128, 30),
      solve(256, 256, 256, 110), solve(64, 500, 500, 140), solve(64, 1024, 1024, 600), solve(8, 2048, 2048, 550),
      solve(1, 1024, 100000, 900), solve(1, 4096, 17, 260), solve(1, 4096, 4096, 650), solve(1, 8192, 8192, 3600)}};
  const Grid potri{"spotri", Routine::kPotri, Scalar::real32, 7.5, 7.5, {
      {100000, 8, 22}, {4096, 32, 20}, {1024, 64, 40}, {256, 128, 45}, {64, 500, 170}, {16, 1024, 220},
      {1, 4096, 650}, {1, 8192, 2900}}};
  return {
      {"potrf-contest", Routine::kPotrf, Scalar::real32, 7, 8.5, {
          {4096, 32, 16, 16}, {1024, 64, 24, 24}, {256, 128, 42, 42}, {64, 256, 80, 75}, {16, 512, 150, 135},
          {640, 512, 1200, 900}, {4, 1024, 270, 240}, {60, 1024, 750, 520}, {2, 2048, 520, 460},
          {8, 2048, 800, 600}, {1, 4096, 1000, 880}, {2, 4096, 1250, 1000}, {1, 8192, 3100, 2200},
          {1, 16384, 14000, 7000}, {1, 32768, 85000, 35000}}},
      {"potrf-field", Routine::kPotrf, Scalar::real32, 4.9, 4.9, {
          {1000000, 3, 50}, {1000000, 6, 160}, {200000, 16, 200}, {20000, 33, 140}, {10000, 50, 180},
          {5000, 100, 340}, {1000, 200, 310}, {200, 385, 340}, {100, 700, 650}, {3, 3000, 1000}}},
      {"dpotrf", Routine::kPotrf, Scalar::real64, 5.2, 5.2, {
          {200000, 8}, {4096, 32}, {1024, 64}, {256, 128}, {64, 256}, {160, 512}, {8, 2048}, {1, 8192}}},
      {"cpotrf", Routine::kPotrf, Scalar::complex64, 4, 4, {{4096, 32}, {256, 128}, {160, 512}}},
      {"zpotrf", Routine::kPotrf, Scalar::complex128, 2.8, 2.8, {{4096, 32}, {256, 128}, {160, 512}}},
      {"potrf-mixed", Routine::kPotrf, Scalar::real32, 0, 0, {
          mixed("20000x1..32", 50), mixed("5000x1..128", 130), mixed("1000x1..512", 520),
          mixed("101x100..500/4", 130), mixed("16x256..4096/256", 1100)}},
      {"spotrs", Routine::kPotrs, Scalar::real32, 5, 5, {
          {4096, 32}, {1024, 64}, {256, 128}, {64, 256}, {640, 512}, {60, 1024}}},
      {"sposv", Routine::kPosv, Scalar::real32, 0, 0, {{1000000, 6, 125}}},
      trsm, in_double(trsm, "dtrsm", 2.7), potri, in_double(potri, "dpotri", 4.7),
      {"syevd-contest", Routine::kSyevd, Scalar::real32, 16, 20, {
          {20, 32, 75}, {40, 176, 650}, {40, 352, 2000}, {640, 512, 26000, 0, S::kGraded},
          {60, 1024, 23000, 0, S::kGraded}, {8, 2048, 33000}, {640, 512, 26000, 0, S::kMixed},
          {60, 1024, 23000, 0, S::kMixed}, {640, 512, 26000, 0, S::kRankdef},
          {640, 512, 26000, 0, S::kClustered}, {60, 1024, 23000, 0, S::kNearrank},
          {640, 512, 26000, 0, S::kEven}, {60, 1024, 23000, 0, S::kGeometric}}},
      {"syevd-field", Routine::kSyevd, Scalar::real32, 4.0, 4.0, {
          {1000000, 3, 200}, {100000, 8, 400}, {20000, 16, 450}, {10000, 32, 1200}, {10000, 40, 2600},
          {4000, 64, 2500}, {2000, 100, 3200}, {500, 256, 5200}, {24, 768, 8500}, {1, 1024, 6000},
          {1, 4096, 62000}}},
      {"syevd-mixed", Routine::kSyevd, Scalar::real32, 0, 0, {
          mixed("20000x1..32", 250), mixed("5000x1..128", 1600), mixed("1000x1..512", 7000),
          mixed("101x100..500/4", 1900), mixed("16x256..4096/256", 45000)}},
      {"dsyevd", Routine::kSyevd, Scalar::real64, 17, 17, {
          {100000, 8}, {4000, 32}, {2000, 64}, {200, 176}, {64, 512}, {8, 1024}}},
      {"cheevd", Routine::kSyevd, Scalar::complex64, 12, 12, {{4000, 32}, {2000, 64}, {200, 176}, {64, 512}}},
      {"zheevd", Routine::kSyevd, Scalar::complex128, 8.5, 8.5, {{4000, 32}, {2000, 64}, {200, 176}, {64, 512}}},
      {"syevd-large", Routine::kSyevd, Scalar::real32, 6, 6, {
          large(1, 4096, 17, 13), large(1, 4097, 18), large(4, 5000, 70), large(1, 8192, 85, 50),
          large(1, 16384, 400, 170)}},
      {"dsyevd-large", Routine::kSyevd, Scalar::real64, 3.2, 3.2, {
          large(1, 4096, 42, 25), large(1, 4097, 44), large(4, 5000, 200), large(1, 8192, 200, 90),
          large(1, 16384, 1200, 370)}},
      {"cheevd-large", Routine::kSyevd, Scalar::complex64, 0, 0, {large(1, 4096, 55)}},
      {"zheevd-large", Routine::kSyevd, Scalar::complex128, 0, 0, {large(1, 4096, 130)}},
  };
}

/// Its targets are for the strided form, which is cuSolverDx's.
Grid tiny_grid() {
  return {"potrf-tiny", Routine::kPotrf, Scalar::real32, 0, 0, {
      {1000000, 3, 26}, {1000000, 6, 100}, {400000, 8, 72}, {200000, 16, 128}, {65536, 32, 165}}};
}
// clang-format on

Grid small_rows(const std::vector<Grid>& whole, const char* name, Routine routine, Scalar type, int max_n) {
  Grid small{name, routine, type, 0, 0, {}};
  for (const Grid& grid : whole) {
    if (grid.routine != routine || grid.type != type) continue;
    for (const GridRow& row : grid.rows) {
      if (row.n <= max_n && *row.mix == 0) small.rows.push_back(row);
    }
  }
  return small;
}

bool describes(const Grid& grid, const Case& problem) {
  return grid.routine == problem.routine && grid.type == problem.type && problem.part.whole() &&
         (problem.nrhs == 1 || grid.routine == Routine::kTrsm);
}

}  // namespace

const std::vector<Grid>& grids() {
  static const std::vector<Grid> all = [] {
    const std::vector<Grid> whole = whole_grids();
    std::vector<Grid> list{small_rows(whole, "potrf-small", Routine::kPotrf, Scalar::real32, 128),
                           small_rows(whole, "dpotrf-small", Routine::kPotrf, Scalar::real64, 128),
                           small_rows(whole, "syevd-small", Routine::kSyevd, Scalar::real32, 32),
                           small_rows(whole, "dsyevd-small", Routine::kSyevd, Scalar::real64, 32)};
    list.insert(list.end(), whole.begin(), whole.end());
    list.push_back(tiny_grid());
    return list;
  }();
  return all;
}

const Grid* find_grid(const std::string& name) {
  for (const Grid& grid : grids()) {
    if (name == grid.name) return &grid;
  }
  return nullptr;
}

double target_us(const Case& problem, bool fast) {
  double target = 0;
  for (const Grid& grid : grids()) {
    if (!describes(grid, problem)) continue;
    for (const GridRow& row : grid.rows) {
      const bool same_sizes =
          problem.mix.empty() ? row.batch == problem.batch && row.n == problem.n : problem.mix == row.mix;
      if (!same_sizes || row.spectrum != problem.spectrum || row.nrhs != problem.nrhs) continue;
      target = fast && row.fast_target_us > 0 ? row.fast_target_us : row.target_us;
      if (!problem.vectors) target = row.values_target_us;
      if (problem.grid == grid.name) return target;
    }
  }
  return target;
}

double target_speedup(const Case& problem, bool fast) {
  const Grid* grid = find_grid(problem.grid);
  if (grid == nullptr || !describes(*grid, problem) || !problem.vectors) return 0;
  return fast ? grid->fast_speedup : grid->speedup;
}

}  // namespace bench
