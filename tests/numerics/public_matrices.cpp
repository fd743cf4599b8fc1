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

  Dense read() {
    int count = n;
    if (!tridiagonal) in_ >> count >> count;
    Dense a(n, n);
    for (int i = 0, j = 0; count > 0; --count) {
      in_ >> i;
      if (tridiagonal) {
        j = i;
      } else {
        in_ >> j;
      }
      if (!in_ || j < 1 || j > i || i > n) break;
      in_ >> a(i - 1, j - 1);
      double below = 0;
      if (tridiagonal && in_ >> below && i < n) a(i, j - 1) = below;
    }
    if (!in_ || count > 0) abandon_test("cannot read " + name);
    mirror_lower(a);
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
void check_file(Routine routine, const fs::path& path) {
  MatrixFile file(path);
  if (options().small && file.n > 130) skip_test("too large for --small");
  const Dense a = file.read();
  Samples<T> samples{sample<T>(file.name, a, failing_pivot(file.name))};
  Random random(file.n);
  if (file.tridiagonal) samples.push_back(sample<T>(file.name + " rotated", rotated(a, random)));
  const auto check = [&](const Task& task, int layout) {
    const auto job = make_job(task, samples, layout_for(file.n, layout));
    for (const Variant& variant : job->variants()) {
      // Judging a large result takes far longer than computing it.
      if (file.n <= 700 || variant.is_table() || !options().plan.empty()) job->run(variant);
    }
  };
  check({routine}, 0);
  if (routine == Routine::syevd) {
    check({routine, BD_MATH_DEFAULT, BD_EIG_MODE_NOVECTOR}, 1);
  } else {
    check({routine}, 1);
  }
}

void add_file(const fs::path& path) {
  const MatrixFile file(path);
  if (file.complex) return;
  const char* range =
      file.n <= 160 ? "1-160/" : (file.n <= 400 ? "161-400/" : (file.n <= 1200 ? "401-1200/" : "large/"));
  for (const Routine routine : kRoutines) {
    if (file.tridiagonal && routine != Routine::syevd) continue;
    if (routine == Routine::potrs && failing_pivot(file.name) != 0) continue;
    const bool takes_long = routine == Routine::syevd && file.n > 700;
    add_typed_tests(
        name_of(routine) + "/public", range + file.name,
        [=](auto zero) { check_file<decltype(zero)>(routine, path); },
        (takes_long && !environment_flag("BDSOLVE_TEST_ALL_SIZES") ? kCudaOnly : 0U) |
            (file.n > 1200 ? kSlow : 0U));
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
