// LAPACK's own matrix types, and the kinds of input on which GPU solvers are known to fail.
#include "support/families.hpp"
#include "support/recipes.hpp"

namespace bd::test {
namespace {

template <class T>
void check_catalogue(Routine routine, Catalogue catalogue, int n) {
  const Samples<T> samples = cook_all<T>(catalogue, n);
  check_batch({routine}, samples, n <= 160 && !options().small ? 2 : 1, n);
  if (routine == Routine::syevd)
    check_batch({routine, BD_MATH_DEFAULT, {BD_EIG_MODE_NOVECTOR}}, samples, 1, n + 1);
  if (routine == Routine::potrs) check_batch(with_sides(routine, 15), samples, 1, n);
  if (catalogue == benchmark_spectra && distinct_modes(kScalarOf<T>).size() > 1) {
    check_batch({routine, BD_MATH_FAST}, samples, 1, n);
    check_batch({routine, BD_MATH_FAST, {BD_EIG_MODE_NOVECTOR}}, samples, 1, n + 1);
  }
}

void add_catalogue(Routine routine, const char* kind, Catalogue catalogue, int largest) {
  add_family_tests(routine, kind, largest,
                   [=](auto zero, int n) { check_catalogue<decltype(zero)>(routine, catalogue, n); });
}

void check_large_covariance(int n) {
  if (options().small) skip_test("too large for --small");
  Random random(n);
  check_batch({Routine::potrf}, Samples<float>{sample<float>("RBF covariance", rbf_covariance(n, random))}, 1,
              n);
}

/// Every sum over it has equal terms. The orders put its first two reflectors in one panel, and in two.
template <class T>
void check_equal_entries() {
  for (const int n : {130, 200, 258, 385, 514, 640, 1026, 1500}) {
    if (n > (options().small ? 130 : on_cuda() ? 1500 : 258)) break;
    const auto ones = sample<T>("all ones", tabulate<double>(n, n, [](int, int) { return 1.0; }));
    ones->coherent = true;
    check_batch({Routine::syevd}, Samples<T>{ones}, 1, n);
  }
}

/// Fast mode's reduction takes only batches that fill the GPU. One matrix is padded with the identity, and
/// one fails.
void check_fast_crowd(int n, int batch) {
  if (options().small) skip_test("too large for --small");
  Samples<float> samples = cook_all<float>(benchmark_spectra, n);
  Random random(n);
  const Dense part = symmetric_normal(n - 40, random);
  samples.push_back(
      sample<float>("padded", symmetric(n, [&](int i, int j) {
                      return std::max(i, j) < part.rows ? 1e-6 * part(i, j) : i == j ? 1.0 : 0.0;
                    })));
  samples.push_back(spoiled(*samples[0], n - 1, 3, std::nan("")));
  for (const bdFillMode_t uplo : {BD_FILL_MODE_LOWER, BD_FILL_MODE_UPPER}) {
    const Modes modes{uplo == BD_FILL_MODE_LOWER ? BD_EIG_MODE_VECTOR : BD_EIG_MODE_NOVECTOR};
    make_job({Routine::syevd, BD_MATH_FAST, modes}, repeated(samples, batch), {uplo})->run({Routine::syevd});
  }
}

const Registration registration([] {
  for (const auto& shape : {std::pair{257, 264}, {350, 132}, {481, 132}, {600, 132}, {1000, 17}}) {
    add_test(
        text("syevd/spectra/s/fast/", shape.first), [=] { check_fast_crowd(shape.first, shape.second); },
        kCudaOnly);
  }
  add_catalogue(Routine::potrf, "lapack", lapack_definite_types, 520);
  add_catalogue(Routine::potrs, "lapack", lapack_definite_types, 520);
  add_catalogue(Routine::syevd, "lapack", lapack_symmetric_types, 520);
  add_catalogue(Routine::potrf, "hard", hard_definite_matrices, 1100);
  add_catalogue(Routine::syevd, "hard", hard_spectra, 1100);
  add_catalogue(Routine::syevd, "spectra", benchmark_spectra, 1100);
  add_tests_of_all_types(
      "syevd/hard", "equal_entries", [](auto zero) { check_equal_entries<decltype(zero)>(); }, kSlow);
  for (const int n : {2049, 4096}) {
    add_test(
        text("potrf/hard/s/large/", n), [=] { check_large_covariance(n); }, kSlow);
  }
});

}  // namespace
}  // namespace bd::test
