// The reduction's algebra on a matrix that is one update behind, and its choice of stages.
#include "eigen/reduce/schedule.hpp"
#include "eigen/reduce/step_algebra.hpp"
#include "support/harness.hpp"
#include "support/matrix.hpp"
#include "support/random.hpp"
#include "support/variants.hpp"

namespace bd::test {
namespace {

using cuda::DeviceFacts;
using cuda::Stage;
using cuda::TeamKind;

template <class T>
struct Reduction {
  Matrix<T> tridiagonal, reflectors;
  std::vector<T> taus;
};

/// The kernel's steps, in its order, with plain loops.
template <class T>
Reduction<T> reduce_serially(Matrix<T> s) {
  const int n = s.rows;
  Reduction<T> out{{n, n}, {n, n}, std::vector<T>(n)};
  std::vector<T> x(&s(0, n - 1), &s(0, n - 1) + n), u(n), w(n);
  out.tridiagonal(n - 1, n - 1) = x[n - 1];
  for (int head = n - 2; head >= 0; --head) {
    std::vector<cuda::StaleEntry<T>> entries;
    cuda::StaleSums<T> sums{};
    for (int i = 0; i <= head; ++i) {
      T y{};
      for (int j = 0; j <= head; ++j) y += s(i, j) * x[j];
      entries.push_back({y, s(i, head), u[i], w[i], x[i]});
      sums.xy += real_part(conjugate(x[i]) * y);
      if (i == head) break;
      sums.xx += squared_modulus(x[i]);
      sums.ux += conjugate(u[i]) * x[i];
      sums.wx += conjugate(w[i]) * x[i];
    }
    sums.head = entries[head];
    for (int j = 0; j <= head; ++j) {
      for (int i = 0; i <= head; ++i) s(i, j) -= u[i] * conjugate(w[j]) + w[i] * conjugate(u[j]);
    }
    const cuda::StaleStep<T> step(sums);
    u = x;
    for (int i = 0; i <= head; ++i) {
      const cuda::StepEntry<T> entry = step.entry(i, head, entries[i]);
      out.reflectors(i, head) = i < head ? entry.v : T{1};
      x[i] = entry.x;
      w[i] = entry.w;
    }
    out.taus[head] = step.reflection().tau();
    out.tridiagonal(head, head) = step.reflection().diagonal();
    out.tridiagonal(head, head + 1) = out.tridiagonal(head + 1, head) = step.reflection().off_diagonal();
  }
  return out;
}

/// The largest entry of H B H' - A, in units of eps times the Frobenius norm of A.
template <class T>
double error_of(const Matrix<T>& a) {
  const int n = a.rows;
  Reduction<T> reduction = reduce_serially(a);
  Matrix<T>& b = reduction.tridiagonal;
  for (int turn = 0; turn < 2 * (n - 1); ++turn) {  // B becomes (H B)', twice for each H.
    const T* const v = &reduction.reflectors(0, turn / 2);
    std::vector<T> sums(n);
    for (int j = 0; j < n; ++j) {
      for (int i = 0; i < n; ++i) sums[j] += conjugate(v[i]) * b(i, j);
    }
    b = tabulate<T>(
        n, n, [&](int j, int i) { return conjugate(b(i, j) - reduction.taus[turn / 2] * v[i] * sums[j]); });
  }
  double error = 0, norm = 0;
  for (size_t i = 0; i < a.entries.size(); ++i) {
    error = worse(error, squared_modulus(b.entries[i] - a.entries[i]));
    norm += squared_modulus(a.entries[i]);
  }
  return error == 0 ? 0 : std::sqrt(error / norm) / kEps<Real<T>>;
}

template <class T>
void check_steps() {
  Random random(4);
  const auto draw = [&] {
    T z = static_cast<Real<T>>(random.normal());
    if constexpr (kIsComplex<T>) z.im = random.normal();
    return z;
  };
  for (const int n : {1, 2, 3, 9, 40}) {
    std::vector<T> factor(n);
    std::generate(factor.begin(), factor.end(), draw);
    const auto scaled = [&](double scale) { return draw() * static_cast<Real<T>>(scale); };
    const std::pair<const char*, std::function<T(int, int)>> kinds[] = {
        {"dense", [&](int, int) { return draw(); }},
        {"zero", [](int, int) { return T{}; }},
        {"rank one", [&](int i, int j) { return factor[i] * conjugate(factor[j]); }},
        {"tridiagonal", [&](int i, int j) { return scaled(j - i <= 1 ? 1 : 0); }},
        {"almost tridiagonal", [&](int i, int j) { return scaled(j - i <= 1 ? 1 : 1e-6); }},
        {"almost diagonal", [&](int i, int j) { return scaled(i == j ? 1 : 1e-22); }},
        {"growing", [&](int i, int j) { return scaled(std::pow(0.4, 2 * (n - 1) - i - j)); }},
        {"shrinking", [&](int i, int j) { return scaled(std::pow(0.4, i + j)); }}};
    for (const auto& [name, entry] : kinds) {
      Matrix<T> a(n, n);
      for (int j = 0; j < n; ++j) {
        for (int i = 0; i < j; ++i) a(j, i) = conjugate(a(i, j) = entry(i, j));
        a(j, j) = real_part(entry(j, j));
      }
      const double error = error_of(a);
      expect(error < 8, name, " of order ", n, " has an error of ", error);
    }
  }
}

void check_stages(const Shape& shape, const DeviceFacts& device) {
  const std::string what = text("n=", shape.n, " batch=", shape.batch, " on ", device.multiprocessors, ": ");
  const size_t scalar_bytes = size_of(shape.type);
  int order = shape.n - 1;
  for (const Stage& stage : cuda::schedule_stages(shape, device)) {
    expect(stage.from == order && (stage.to < order || shape.n == 1), what,
           "a stage does not follow the last");
    order = stage.to;
    const cuda::Team& team = stage.team;
    const cuda::StageLayout layout(team, stage.from, scalar_bytes, device.shared_bytes_per_block);
    expect(layout.groups <= cuda::kMostGroups &&
               layout.shared_quads * cuda::kQuad * scalar_bytes <= device.shared_bytes_per_block,
           what, "a stage does not fit");
    const int count = cuda::matrices_per_launch(team, shape.batch, device);
    if (team.kind == TeamKind::small_block) BD_EXPECT(layout.shared_tiles + layout.global_quads == 0);
    if (team.kind == TeamKind::cluster) BD_EXPECT(device.square_clusters[team.side] > 0);
    if (team.cooperative()) BD_EXPECT(count > 0 && count * team.blocks() <= device.multiprocessors);
  }
  expect_equal(order, 0, what, "the last order");
}

void check_schedules() {
  for (const DeviceFacts& device : {kH100, cuda::portable(kH100), DeviceFacts{108, size_t{163} * 1024, false},
                                    DeviceFacts{20, cuda::kPortableSharedBytes, false},
                                    DeviceFacts{16, size_t{227} * 1024, true, {0, 0, 4, 1, 0}}}) {
    for (const Scalar type : {Scalar::real32, Scalar::real64, Scalar::complex128}) {
      for (int n = 1; n <= 4096; n += n < 140 ? 1 : 43) {
        for (const int batch : {1, 9, 1000}) {
          if (BD_EXPECT(cuda::can_reduce({type, n, batch}, device))) check_stages({type, n, batch}, device);
        }
      }
    }
  }
}

const Registration registration([] {
  add_typed_tests("reduction/steps", "", [](auto zero) { check_steps<decltype(zero)>(); });
  add_test("reduction/steps/complex", [] {
    check_steps<Complex<float>>();
    check_steps<Complex<double>>();
  });
  add_test("reduction/schedules", check_schedules);
});

}  // namespace
}  // namespace bd::test
