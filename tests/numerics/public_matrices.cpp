// The SuiteSparse and STCollection matrices in the folder that BDSOLVE_TEST_DATA names.
#include <filesystem>
#include <fstream>
#include <set>

#include "core/environment.hpp"
#include "support/job.hpp"

namespace bd::test {
namespace {

namespace fs = std::filesystem;

/// The indefinite ones, with potrf's info.
int failing_pivot(const std::string& name) {
  if (name == "tumorAntiAngiogenesis_2") return 7;
  return name == "zenios" || name == "reorientation_1" || name == "GD97_b" ? 1 : 0;
}

/// A Matrix Market file of a lower triangle, or an STCollection file of rows: index, diagonal, off-diagonal.
class MatrixFile {
 public:
  explicit MatrixFile(const fs::path& path)
      : name(path.stem()), tridiagonal(path.extension() == ".dat"), in_(path) {
    for (std::string comment; in_.peek() == '%' && std::getline(in_, comment);) {
      if (comment.rfind("%%MatrixMarket", 0) == 0) complex = comment.find("complex") != std::string::npos;
    }
    in_ >> n;
  }

  /// Stacked, if the matrix is complex.
  Dense read() {
    int count = n;
    if (!tridiagonal) in_ >> count >> count;
    Dense a(complex ? 2 * n : n, n);
    for (int i = 0, j = 0; count > 0; --count) {
      in_ >> i;
      if (tridiagonal) {
        j = i;
      } else {
        in_ >> j;
      }
      if (!in_ || j < 1 || j > i || i > n) break;
      in_ >> a(i - 1, j - 1);
      if (complex) in_ >> a(n + i - 1, j - 1);
      double below = 0;
      if (tridiagonal && in_ >> below && i < n) a(i, j - 1) = below;
    }
    if (!in_ || count > 0) abandon_test("cannot read " + name);
    return a;
  }

  std::string name;
  bool tridiagonal;
  bool complex = false;
  int n = 0;

 private:
  std::ifstream in_;
};

template <class T>
Samples<T> read_samples(MatrixFile& file) {
  if (options().small && file.n > 150) skip_test("too large for --small");
  Dense a = file.read();
  if (file.complex) {
    Matrix<T> hermitian = unstacked<T>(a);
    mirror_lower(hermitian);
    return {sample_of(file.name, hermitian)};
  }
  mirror_lower(a);
  Samples<T> samples{sample<T>(file.name, a, failing_pivot(file.name))};
  Random random(file.n);
  if (file.tridiagonal) samples.push_back(sample<T>(file.name + " rotated", rotated(a, random)));
  return samples;
}

template <class T>
void check_pair(const fs::path& path) {
  MatrixFile a(path);
  MatrixFile b(path.parent_path() / "lund_b.mtx");
  const Samples<T> samples = read_samples<T>(a);
  samples[0]->partner = read_samples<T>(b)[0];
  for (const int itype : {1, 2, 3}) {
    for (const bdEigMode_t jobz : {BD_EIG_MODE_VECTOR, BD_EIG_MODE_NOVECTOR}) {
      check_batch({Routine::sygvd, BD_MATH_DEFAULT, {jobz, 1, BD_OP_N, itype}}, samples, 2);
    }
  }
}

template <class T>
void check_file(Routine routine, const fs::path& path) {
  MatrixFile file(path);
  const Samples<T> samples = read_samples<T>(file);
  const auto check = [&](const Task& task, int layout) {
    const auto job = make_job(task, samples, layout_for(file.n, layout));
    for (const Variant& variant : job->variants()) {
      // Judging a large result takes far longer than computing it.
      if (file.n <= 700 || variant.is_table() || !options().plan.empty()) job->run(variant);
    }
  };
  check({routine}, 0);
  if (routine == Routine::syevd) {
    check({routine, BD_MATH_DEFAULT, {BD_EIG_MODE_NOVECTOR}}, 1);
  } else {
    check({routine}, 1);
  }
}

void add_file(const fs::path& path) {
  const MatrixFile file(path);
  if (file.name == "LUNDA") {
    add_tests_of_all_types("sygvd/public", "1-160/LUND",
                           [=](auto zero) { check_pair<decltype(zero)>(path); });
  }
  const char* range =
      file.n <= 160 ? "1-160/" : (file.n <= 400 ? "161-400/" : (file.n <= 1200 ? "401-1200/" : "large/"));
  for (const Routine routine :
       {Routine::potrf, Routine::potrs, Routine::syevd, Routine::posv, Routine::potri}) {
    if (file.tridiagonal && routine != Routine::syevd) continue;
    if (routine == Routine::potrs && failing_pivot(file.name) != 0) continue;
    if (is_composed(routine) && file.n > 700) continue;
    const bool takes_long = routine == Routine::syevd && file.n > 700 && !file.complex;
    const unsigned traits = (takes_long && !environment_flag("BDSOLVE_TEST_ALL_SIZES") ? kCudaOnly : 0U) |
                            (file.n > 1200 ? kSlow : 0U);
    for (const Scalar type : kScalars) {
      // Small real matrices are also turned into complex ones.
      if (is_complex(type) ? !file.complex && file.n > 400 : file.complex) continue;
      add_test(
          text(name_of(routine), "/public/", std::string(1, "sdcz"[static_cast<int>(type)]), "/", range,
               file.name),
          [=] { with_any_scalar(type, [&](auto zero) { check_file<decltype(zero)>(routine, path); }); },
          traits);
    }
  }
}

const Registration registration([] {
  const std::string folder = environment_text("BDSOLVE_TEST_DATA");
  if (folder.empty()) {
    for (const Routine routine : kRoutines) {
      add_test(name_of(routine) + "/public", [] { skip_test("BDSOLVE_TEST_DATA is not set"); });
    }
    return;
  }
  std::set<fs::path> paths;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const fs::path& path = entry.path();
    if (path.extension() == ".mtx" || path.extension() == ".dat") paths.insert(path);
  }
  if (paths.empty()) throw std::invalid_argument("BDSOLVE_TEST_DATA = " + folder + " holds no matrix");
  for (const fs::path& path : paths) add_file(path);
});

}  // namespace
}  // namespace bd::test
