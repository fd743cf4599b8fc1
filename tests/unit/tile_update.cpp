// The packing and arithmetic of the Cholesky tiles' product, under emulation. Small integers make it exact.
#include "emulation/block.hpp"
// The header needs the emulation's names.
#include "mma/tile_update.cuh"
#include "support/harness.hpp"
#include "support/matrix.hpp"
#include "support/random.hpp"

namespace bd::test {
namespace {

template <class T>
Matrix<T> random_tile(Random& random) {
  return tabulate<T>(cuda::kTileOrder<T>, cuda::kTileOrder<T>, [&](int, int) {
    T entry = static_cast<Real<T>>(random.between(-9, 9));
    if constexpr (kIsComplex<T>) entry.im = static_cast<Real<T>>(random.between(-9, 9));
    return entry;
  });
}

/// Calls `visit(register, entry)` for this thread's share of the columns from `first` on.
template <class T, size_t kRows, size_t kCount, class Visit>
void for_each_entry(cuda::Fragment<T> (&fragments)[kRows][kCount], Matrix<T>& a, int first, Visit visit) {
  const int top = cuda::warp_index() * cuda::kSquareOrder<T> + cuda::fragment_row();
  for (int h = 0; h < int{kRows}; ++h) {
    for (int j = 0; j < 2 * int{kCount}; ++j) {
      const int column = first + j / 2 * cuda::kFragmentEdge + cuda::fragment_column() + j % 2;
      visit(fragments[h][j / 2].at[j % 2], a(top + h * cuda::kFragmentEdge, column));
    }
  }
}

template <class T, class Update, int kQuartersAtOnce = 1>
void check_update(int strips) {
  constexpr int kOrder = cuda::kTileOrder<T>;
  const int columns = strips * cuda::kSquareOrder<T>;
  Random random(columns);
  Matrix<T> factors[2] = {random_tile<T>(random), random_tile<T>(random)}, c = random_tile<T>(random);
  const auto expected = tabulate<T>(kOrder, columns, [&](int i, int j) {
    T entry = c(i, j);
    for (int k = 0; k < kOrder; ++k) entry -= factors[0](i, k) * conjugate(factors[1](j, k));
    return entry;
  });

  const auto load = [](T& held, T entry) { held = entry; };
  emulate_grid(1, cuda::kTileThreads, 8 * Update::kQuarterBytes, [&] {
    const auto packed = [](int side, int quarter) {
      return cuda::dynamic_shared<char>() + (4 * side + quarter) * Update::kQuarterBytes;
    };
    for (int side = 0; side < 2; ++side) {
      for (int k = 0; k < 4; ++k) {
        cuda::Quarter<T> quarter;
        for_each_entry(quarter, factors[side], k * kOrder / 4, load);
        Update::pack_quarter(quarter, packed(side, k));
      }
    }
    __syncthreads();
    cuda::Tile<T> tile;
    for_each_entry(tile.fragments, c, 0, load);
    cuda::HeldTile<T> held(tile);
    for (int k = 0; k < 4; k += kQuartersAtOnce) {
      Update::template subtract<kQuartersAtOnce * Update::kQuarterBytes>(held, packed(0, k), packed(1, k),
                                                                         columns, [] {});
    }
    for_each_entry(tile.fragments, c, 0, [](T result, T& entry) { entry = result; });
  });
  expect(std::equal(expected.entries.begin(), expected.entries.end(), c.entries.begin()), "the first ",
         columns, " columns are not C - A B'");
}

const Registration registration([] {
  add_tests_of_all_types("tile_update", "", [](auto zero) {
    using T = decltype(zero);
    if constexpr (sizeof(Real<T>) == sizeof(double)) {
      for (const int strips : {1, 4, 5, 8}) check_update<T, cuda::DoubleUpdate<T>>(strips);
    } else {
      for (const int strips : {4, 5}) check_update<T, cuda::HalvesUpdate<T>>(strips);
      for (const int strips : {4, 8}) check_update<T, cuda::WarpgroupUpdate<T>, kParts<T>>(strips);
    }
  });
});

}  // namespace
}  // namespace bd::test
