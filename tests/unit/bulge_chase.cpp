// Bulge chasing and its back-transform under emulation.
#include "emulation/block.hpp"
// The kernels need the emulation's names.
#include "eigen/sb2st/apply.cu"
#include "eigen/sb2st/chase.cu"
#include "eigen/sb2st/pack.cu"
#include "support/harness.hpp"
#include "support/reduction.hpp"

namespace bd::test {
namespace {

using cuda::ChaseTeam;
using cuda::kBandwidth;

/// Chases a batch of equal bands, and judges the last. Whatever must not be read is NaN.
template <class T>
class Chased {
  using R = Real<T>;
  static constexpr int kParts = bd::kParts<T>;
  static constexpr size_t kWorkspaceBytes = size_t{4} << 20U;

 public:
  /// Entry (i, j) is random, times `scale(i, j)`, and the diagonal has `shift` added.
  template <class Scale>
  Chased(int n, int batch, const ChaseTeam& team, Scale scale, R shift = 0) : n_(n), batch_(batch) {
    Random random(n);
    a_ = self_adjoint<T>(n, [&](int i, int j) {
      return j - i <= kBandwidth ? R(scale(i, j)) * normal_scalar<T>(random) : T{};
    });
    for (int i = 0; i < n; ++i) a_(i, i) += T(shift);
    const std::vector<int> is_split(batch);
    const cuda::Band<T> band(arena_, n, batch);
    for (int j = 0; j < n * batch; ++j) {
      for (int i = max(0, j % n - kBandwidth); i <= j % n; ++i) band.at(j / n, i, j % n) = a_(i, j % n);
    }
    const cuda::Queue queue{max(team.blocks, 2), {max(team.blocks, 2), cuda::kPortableSharedBytes, false}};
    const cuda::Sb2stLayout<T> layout(arena_, n, batch, queue.device, team);
    cuda::sb2st(band, is_split.data(), batch, true, &diagonal_(0, 0), &off_diagonal_(0, 0), reflectors_,
                layout, queue);
  }

  Chased(int n, int batch, const ChaseTeam& team) : Chased(n, batch, team, [](int, int) { return 1; }) {}

  [[nodiscard]] R diagonal(int i) const { return diagonal_(i, batch_ - 1); }
  [[nodiscard]] R off_diagonal(int i) const {
    return i >= 0 && i + 1 < n_ ? off_diagonal_(i, batch_ - 1) : 0;
  }

  /// A Q = Q T, column by column, relative to the norm of A.
  void check_similarity() const { check_similarity(6 + std::sqrt(n_)); }

  void check_similarity(double most_eps) const {
    const Matrix<Double<T>> q =
        reflected(tabulate<Double<T>>(n_, n_, [](int i, int j) { return i == j ? 1 : 0; }));
    double error = 0, norm = 0;
    for (int j = 0; j < n_; ++j) {
      double squares = 0;
      for (int i = 0; i < n_; ++i) {
        Double<T> sum = q(i, j) * diagonal(j) + q(i, max(j - 1, 0)) * off_diagonal(j - 1) +
                        q(i, min(j + 1, n_ - 1)) * off_diagonal(j);
        for (int k = max(0, i - kBandwidth); k < min(n_, i + kBandwidth + 1); ++k)
          sum -= Double<T>(a_(i, k)) * q(k, j);
        squares += squared_modulus(sum);
      }
      error = worse(error, std::sqrt(squares));
      norm = worse(norm, std::abs(diagonal(j)) + std::abs(off_diagonal(j)));
    }
    expect(error <= most_eps * kEps<T> * norm, "n = ", n_, ": the residual is ", error / norm / kEps<T>,
           " eps");
  }

  /// Against the reflectors, taken one at a time.
  void check_back_transform(int count, bool hopper, int multiprocessors) {
    const auto z = random_vectors(count);
    const auto found = transformed(z, hopper, multiprocessors);
    const auto expected = reflected(converted<Double<T>>(z));
    double error = 0;
    for (int j = 0; j < count; ++j) {
      double squares = 0;
      for (int i = 0; i < n_; ++i) squares += squared_modulus(Double<T>(found(i, j)) - expected(i, j));
      error = worse(error, std::sqrt(squares));
    }
    expect(error <= (6 + std::sqrt(n_)) * kEps<T>, "n = ", n_, ": an eigenvector is off by ", error / kEps<T>,
           " eps");
  }

  /// Sums that are rounded towards zero would lose several eps in each round.
  void check_lengths(int rounds) {
    auto z = random_vectors(cuda::kSquareEdge);
    const auto squares = [&] {
      double sum = 0;
      for (const T& x : z.entries) sum += squared_modulus(Double<T>(x));
      return sum;
    };
    const double before = squares();
    for (int round = 0; round < rounds; ++round) z = transformed(z, round % 2 == 0, 1);
    const double drift = (squares() / before - 1) / kEps<T>;
    expect(std::abs(drift) <= 2, "the squared lengths drift by ", drift, " eps");
  }

 private:
  [[nodiscard]] Matrix<T> random_vectors(int count) const {
    Random random(count);
    return tabulate<T>(n_, count,
                       [&](int, int) { return normal_scalar<T>(random) / R(std::sqrt(n_ * kParts)); });
  }

  Matrix<T> transformed(const Matrix<T>& z, bool hopper, int multiprocessors) {
    Arena arena = arena_;
    const int length = cuda::in_whole_squares(n_ * kParts), rows = cuda::in_whole_squares(z.columns);
    const cuda::Strips<R> strips{cuda::Store<R>::take(arena, int64_t{rows} * length, batch_), n_, kParts,
                                 z.columns};
    std::fill_n(strips.base, strips.share * batch_, 0);
    for (int j = 0; j < z.columns; ++j) {
      for (int i = 0; i < n_; ++i) entry(strips, i, j) = z(i, j);
    }
    const cuda::Queue queue{3, {multiprocessors, cuda::kPortableSharedBytes, hopper}};
    cuda::apply_chase(batch_, reflectors_, strips, cuda::ChaseBackLayout<T>(arena, n_, batch_, queue.device),
                      queue);
    return tabulate<T>(n_, z.columns, [&](int i, int j) { return entry(strips, i, j); });
  }

  /// Of eigenvector j.
  [[nodiscard]] T& entry(const cuda::Strips<R>& strips, int i, int j) const {
    const int column = i * kParts, lane = j % 8 * 4 + column % 8 / 2, half = j / 8 % 2;
    const int within =
        sizeof(R) == sizeof(float) ? 4 * lane + 2 * half : 2 * lane + half * cuda::kFragmentElements;
    const int strip = j / 16 * 16 * cuda::in_whole_squares(strips.length());
    return reinterpret_cast<T&>(
        strips[batch_ - 1][strip + column / 8 * cuda::kStackElements + within + column % 2]);
  }

  [[nodiscard]] Matrix<Double<T>> reflected(Matrix<Double<T>> z) const {
    for (int sweep = n_ - 2; sweep >= 0; --sweep) {
      for (int head = n_ - 2 - sweep, k = 0; head >= 0; head -= kBandwidth, ++k) {
        const T* const stored = reflectors_.vectors_of(batch_ - 1, k) + reflectors_.offset_of(sweep);
        const std::vector<Double<T>> w(stored, stored + min(kBandwidth, head + 1));
        double squares = 0;
        for (const Double<T>& x : w) squares += squared_modulus(x);
        if (squares == 0) continue;
        const Double<T> gamma = w[0] * (2 * real_part(w[0]) / squared_modulus(w[0]) / squares);
        for (int j = 0; j < z.columns; ++j) {
          Double<T> weight{};
          for (size_t i = 0; i < w.size(); ++i) weight += conjugate(w[i]) * z(head - i, j);
          for (size_t i = 0; i < w.size(); ++i) z(head - i, j) -= gamma * weight * w[i];
        }
      }
    }
    return z;
  }

  int n_, batch_;
  Matrix<T> a_;
  Matrix<R> diagonal_{n_, batch_}, off_diagonal_{n_, batch_};
  std::vector<char> workspace_ = std::vector<char>(kWorkspaceBytes, -1);
  Arena arena_{workspace_.data()};
  cuda::ChaseReflectors<T> reflectors_{arena_, n_, batch_};
};

template <class T>
Chased<T> chased_by(int n, int batch, int windows, int ghosts) {
  return {n, batch, ChaseTeam::of(n, windows, ghosts)};
}

/// What the diagonal's entries share is rounded once, and not in every sweep. The judge's own errors would
/// hide that in double precision.
template <class T>
void check_near_identity() {
  const auto small = [](int, int) { return 1e-3; };
  for (const ChaseTeam& team : {ChaseTeam::of(70, 2, 1), ChaseTeam{}})
    Chased<T>(70, 2, team, small, -1.5).check_similarity(1);
}

const Registration registration([] {
  add_tests_of_all_types("chase", "one_block", [](auto zero) {
    for (const int n : {1, 2, 3, 33, 34, 70}) chased_by<decltype(zero)>(n, 2, 4, 0).check_similarity();
  });
  add_test("chase/teams_agree", [] {
    constexpr int kOrder = 171;
    const auto alone = chased_by<float>(kOrder, 1, 8, 0);
    alone.check_similarity();
    for (const ChaseTeam& team : {ChaseTeam::of(kOrder, 2, 0), ChaseTeam::of(kOrder, 3, 2),
                                  ChaseTeam::of(kOrder, 5, 2), ChaseTeam{}}) {
      const Chased<float> other(kOrder, 1, team);
      int differences = 0;
      for (int i = 0; i < kOrder; ++i)
        differences +=
            other.diagonal(i) != alone.diagonal(i) || other.off_diagonal(i) != alone.off_diagonal(i) ? 1 : 0;
      expect_equal(differences, 0, team.windows, " windows: the count of differences");
    }
  });
  add_test("chase/batches", [] {
    chased_by<Complex<double>>(100, 2, 3, 1).check_similarity();
    Chased<Complex<float>>(67, 3, ChaseTeam{}).check_similarity();
  });
  add_tests_of_all_types("chase", "uncoupled_parts", [](auto zero) {
    // The last part's squares underflow, and the one before it is zero.
    const auto part = [](int i) { return i < 41 ? 0 : i < 50 ? 1 : i < 55 ? 2 : 3; };
    const double scales[] = {1, 1, 0, sizeof(Real<decltype(zero)>) == sizeof(float) ? 1e-22 : 1e-160};
    const Chased<decltype(zero)> chased(66, 1, ChaseTeam::of(66, 4, 0), [&](int i, int j) {
      return part(i) == part(j) ? scales[part(i)] : 0;
    });
    chased.check_similarity();
    for (const int i : {40, 49, 50, 53, 54})
      expect_equal(chased.off_diagonal(i), 0, "off-diagonal entry ", i);
  });
  add_test("chase/s/near_identity", check_near_identity<float>);
  add_test("chase/c/near_identity", check_near_identity<Complex<float>>);
  add_tests_of_all_types("chase", "back_transform", [](auto zero) {
    using T = decltype(zero);
    chased_by<T>(2, 1, 4, 0).check_back_transform(2, false, 1);
    chased_by<T>(33, 2, 4, 0).check_back_transform(33, false, 1);
    auto chased = chased_by<T>(kIsComplex<T> ? 104 : 140, 1, 4, 0);
    chased.check_back_transform(17, false, 1);
    if (sizeof(Real<T>) == sizeof(float)) chased.check_back_transform(70, true, 100);
  });
  // The last block lacks a warpgroup, and the others have three that pass the token.
  add_test("chase/many_vectors", [] { chased_by<float>(34, 1, 4, 0).check_back_transform(300, true, 1); });
  add_test("chase/lengths", [] { chased_by<float>(70, 1, 4, 0).check_lengths(8); });
});

}  // namespace
}  // namespace bd::test
