// The reduction's kernel under emulation: a few columns with each kind of team, across the orders at which
// its triangle leaves global memory, shared memory, or a column of registers.
#include "emulation/block.hpp"
// The kernel needs the emulation's names.
#include "eigen/sytrd/columns_phase.cuh"
#include "eigen/sytrd/phase_kernel.cuh"
#include "support/harness.hpp"
#include "support/reduction.hpp"

namespace bd::test {
namespace {

using cuda::TeamKind;

template <class T, int kSide>
using Cluster = cuda::MultiBlockTeam<T, cuda::ClusterExchange<T>, kSide>;
template <class T>
using Grid = cuda::MultiBlockTeam<T, cuda::GridExchange<T>, 0>;

/// The matrix is scaled by 8, and has NaN in the other triangle.
template <class T, class TeamType, TeamKind kKind>
void check_phase(int side, int n, int to, bool upper) {
  Random random(n);
  const Matrix<T> a = self_adjoint<T>(n, [&](int, int) { return normal_scalar<T>(random); });
  const T nan = not_a_number<Real<T>>();
  Matrix<T> stored =
      tabulate<T>(n, n, [&](int i, int j) { return (upper ? i <= j : i >= j) ? Real<T>{8} * a(i, j) : nan; });
  Matrix<T> rest(n, n);
  std::vector<Real<T>> diagonal(n), off_diagonal(n);
  Reduction<T> result(n);
  const int exponent = Format<Real<T>>::kBias + 3, is_split = 0;

  const cuda::Phase phase{{kKind, side}, n - 1, to};
  const int blocks = phase.team.blocks();
  const cuda::PhaseLayout layout(phase.team, phase.from, sizeof(T), size_t{130} * 1024);
  std::vector<T> overflow(size_t{cuda::kQuad} * layout.global_quads * blocks, nan);
  std::vector<uint64_t> messages(sizeof(T) / 2 * layout.message_quads() * blocks);
  const Batch<T> source{nullptr, stored.entries.data(), 0, n}, left{nullptr, rest.entries.data(), 0, n};
  const cuda::Reduced<T> reduced{diagonal.data(), off_diagonal.data(), result.taus.data(), source};
  const cuda::PhaseJob<T> job{phase,           layout, n,         0,        source,
                              upper,           true,   left,      reduced,  overflow.data(),
                              messages.data(), 1,      &exponent, &is_split};
  if constexpr (kKind == TeamKind::columns) {
    const auto columns = cuda::small::ColumnLayout<TeamType>::without_z(phase.from);
    emulate_grid(1, TeamType::kThreads, columns.bytes, [&] { cuda::reduce_by_columns<T>(job, columns); });
  } else {
    emulate_grid(
        blocks, cuda::kPhaseThreads, layout.shared_quads * sizeof(cuda::Quad<T>),
        [&] { cuda::reduce_phase<T, TeamType, kKind>(job); }, blocks);
  }

  result.take(stored, rest, to, diagonal, off_diagonal);
  const double error = result.error(a);
  expect(error < 4, "side ", side, ", order ", n, " to ", to, ": the error is ", error);
}

const Registration registration([] {
  using Z = Complex<double>;
  add_test("reduction/kernel/columns", [] {
    for (const int n : {1, 2, 35, 129})
      check_phase<float, cuda::LastPhaseShape<float>, TeamKind::columns>(1, n, 0, n == 35);
    for (const bool upper : {false, true})
      check_phase<Z, cuda::LastPhaseShape<Z>, TeamKind::columns>(1, 22, 0, upper);
  });
  add_test("reduction/kernel/block", [] {
    for (int n = 35; n < 400; n += 32)
      check_phase<float, cuda::SingleBlockTeam<float>, TeamKind::block>(1, n, n - 5, n % 3 == 0);
    check_phase<Z, cuda::SingleBlockTeam<Z>, TeamKind::block>(1, 132, 126, false);
    check_phase<Z, cuda::SingleBlockTeam<Z>, TeamKind::block>(1, 5, 0, true);
  });
  add_test("reduction/kernel/cluster", [] {
    check_phase<float, Cluster<float, 2>, TeamKind::cluster>(2, 516, 510, false);
    check_phase<float, Cluster<float, 3>, TeamKind::cluster>(3, 196, 190, true);
    check_phase<float, Cluster<float, 4>, TeamKind::cluster>(4, 67, 62, false);
  });
  // A quad of these types is several pieces, and the larger orders have more pieces than a block has threads.
  add_test("reduction/kernel/pieces", [] {
    using C = Complex<float>;
    check_phase<double, cuda::SingleBlockTeam<double>, TeamKind::block>(1, 516, 511, true);
    check_phase<Z, cuda::SingleBlockTeam<Z>, TeamKind::block>(1, 260, 255, false);
    check_phase<C, Cluster<C, 3>, TeamKind::cluster>(3, 196, 191, false);
    check_phase<Z, Cluster<Z, 2>, TeamKind::cluster>(2, 516, 511, true);
    check_phase<double, Grid<double>, TeamKind::grid>(5, 84, 79, true);
    check_phase<Z, Grid<Z>, TeamKind::grid>(2, 516, 511, false);
  });
  add_test("reduction/kernel/grid", [] {
    check_phase<float, Grid<float>, TeamKind::grid>(6, 99, 94, false);
    check_phase<float, Grid<float>, TeamKind::grid>(9, 4, 0, true);
    check_phase<Z, Grid<Z>, TeamKind::spilled_grid>(2, 132, 126, true);
  });
});

}  // namespace
}  // namespace bd::test
