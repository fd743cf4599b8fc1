// The reduction in 16 bits under emulation: each kind of team, far pieces, and a change of teams.
#include "emulation/block.hpp"
// The kernel needs the emulation's names.
#include "eigen/latrd/phase.cu"
#include "eigen/latrd/schedule.hpp"
#include "support/harness.hpp"
#include "support/reduction.hpp"
#include "support/variants.hpp"

namespace bd::test {
namespace {

using cuda::latrd::Phase;

/// The leading block and the column beside it, from the pieces that a phase leaves.
Matrix<float> handed_over(const Matrix<float>& rest, int order) {
  return tabulate<float>(order, order + 1, [&](int i, int j) {
    if (j == order) return rest.entries[order * order / 2 + i];
    const int side = i / 16 * (order / 16) + j / 16, lane = i % 8 * 4 + j % 8 / 2;
    const float2 pair = cuda::from_halves(
        bit_cast<uint32_t>(rest.entries[(side * 32 + lane) * 4 + j / 8 % 2 * 2 + i / 8 % 2]));
    return j % 2 == 0 ? pair.x : pair.y;
  });
}

/// The matrix is stored times 8, with NaN in the other triangle. Returns the error in units of 2^-11.
double reduction_error(const Matrix<float>& a, const std::vector<Phase>& phases, bool upper) {
  const int n = a.rows, to = phases.back().to;
  Matrix<float> stored =
      tabulate<float>(n, n, [&](int i, int j) { return (upper ? i <= j : i >= j) ? 8 * a(i, j) : NAN; });
  Matrix<float> rest(n, n);
  std::vector<float> diagonal(n), off_diagonal(n);
  Reduction<float> result(n);
  const int exponent = Format<float>::kBias + 3, is_split = 0;
  const Batch<float> source{nullptr, stored.entries.data(), 0, n}, left{nullptr, rest.entries.data(), 0, n};
  const cuda::Reduced<float> reduced{diagonal.data(), off_diagonal.data(), result.taus.data(), source};
  for (const Phase& phase : phases) {
    cuda::latrd::launch_phase(
        {phase, {phase.team, phase.from}, n, source, upper, true, left, reduced, &exponent, &is_split}, 1,
        phase.team.blocks);
  }
  result.take(stored, handed_over(rest, to), to, diagonal, off_diagonal);
  for (int h = to; h < n - 1; ++h) {
    double squares = 0;
    for (int i = 0; i <= h; ++i) squares += std::pow(result.reflectors(i, h), 2);
    expect(result.taus[h] == 0 || std::abs(result.taus[h] * squares - 2) < 16 * kEps<float>, "reflector ", h,
           " is not orthogonal");
  }
  return result.error(a) * kEps<float> * 0x1p11;
}

void check(int n, const std::vector<Phase>& phases, bool upper) {
  Random random(n);
  const auto dense = self_adjoint<float>(n, [&](int, int) { return random.uniform(-1, 1); });
  const double error = reduction_error(dense, phases, upper);
  expect(error < 2, "order ", n, " in ", phases[0].team.blocks, " blocks: the error is ", error);
}

void check_schedules(const cuda::DeviceFacts& device) {
  for (int n = 150; n < 900; n += 7) {
    for (const int batch : {1, 60, 5000}) {
      const auto schedule = cuda::latrd::schedule_phases(n, batch, device);
      expect(schedule || n < 160 || n > (device.wgmma ? 768 : 256), "no team takes order ", n);
      if (!schedule) continue;
      int order = n - 1;
      for (const auto& [team, from, to] : schedule->phases) {
        const cuda::latrd::SharedLayout layout(team, from);
        BD_EXPECT(from == std::exchange(order, to) && to < from && to % cuda::latrd::kPieceColumns == 0);
        BD_EXPECT(2 * layout.pieces <= team.blocks * team.warps * team.strips &&
                  static_cast<size_t>(layout.bytes) <= device.shared_bytes_per_block);
        BD_EXPECT(team.blocks == 1 || device.clusters[team.blocks] > 0);
      }
      BD_EXPECT(order == 0);
    }
  }
}

const Registration registration([] {
  add_test("reduction/halves/schedules", [] {
    for (const auto& device : {kH100, cuda::portable(kH100)}) check_schedules(device);
  });
  add_test("reduction/halves/block", [] {
    check(55, {{{1, 4, 1}, 54, 32}, {{1, 8, 2}, 32, 0}}, false);
    check(262, {{{1, 8, 3}, 261, 256}}, true);
  });
  add_test("reduction/halves/cluster", [] {
    check(84, {{{3, 4, 1}, 83, 64}}, true);
    check(38, {{{4, 4, 2}, 37, 32}}, false);
    check(260, {{{2, 4, 3}, 259, 256}}, false);
    check(134, {{{8, 4, 1}, 133, 128}}, true);
  });
  // After one step the columns are rounding errors, or zero.
  add_test("reduction/halves/rank_one", [] {
    for (const float entry : {1.0F, 1.3F}) {
      const auto equal = self_adjoint<float>(22, [=](int, int) { return entry; });
      BD_EXPECT(reduction_error(equal, {{{1, 4, 1}, 21, 0}}, false) < 3);
    }
  });
});

}  // namespace
}  // namespace bd::test
