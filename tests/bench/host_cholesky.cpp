// Times the host back end's Cholesky on tiny matrices beside a threaded loop of LAPACK calls.
#include <bdsolve.h>
#include <omp.h>

#include <cstdio>

#include "host/lapack.hpp"
#include "support/generators.hpp"
#include "support/residuals.hpp"

namespace {

using namespace bd;
using namespace bd::test;

constexpr int kElements = 4'000'000;
constexpr int kRepetitions = 21;

template <class T>
class Row {
 public:
  explicit Row(int n) : n_(n), batch_(kElements / (n * n)), info_(batch_) {
    Random random(n);
    for (int i = 0; i < batch_; ++i) {
      const Matrix<T> a = converted<T>(covariance(n, random));
      input_.insert(input_.end(), a.entries.begin(), a.entries.end());
    }
  }

  /// Prints the row and returns the speed-up, or NaN if a result is wrong.
  template <class Entry>
  double measure(bdHandle_t handle, Entry entry) {
    std::vector<double> ours;
    std::vector<double> theirs;
    const auto library = [&] {
      entry(handle, BD_FILL_MODE_LOWER, n_, work_.data(), n_, n_ * n_, info_.data(), batch_);
    };
    const auto loop = [&] {
#pragma omp parallel for schedule(static)
      for (int i = 0; i < batch_; ++i)
        host::Lapack<T>::potrf("L", &n_, &work_[i * n_ * n_], &n_, &info_[i], 1);
    };
    // In turns, so that a change in the machine's load falls on both.
    for (int repetition = 0; repetition < kRepetitions; ++repetition) {
      theirs.push_back(seconds(loop));
      ours.push_back(seconds(library));
    }
    const double residual = worst_residual();
    const double speedup = residual < 15 ? median(theirs) / median(ours) : std::nan("");
    std::printf("%s %7d x %-2d %9.0f %9.0f %7.1fx %9.2f\n", sizeof(T) == 4 ? "S" : "D", batch_, n_,
                1e6 * median(theirs), 1e6 * median(ours), speedup, residual);
    return speedup;
  }

 private:
  double seconds(const std::function<void()>& body) {
    work_ = input_;
    std::fill(info_.begin(), info_.end(), -1);
    const double start = omp_get_wtime();
    body();
    return omp_get_wtime() - start;
  }

  static double median(std::vector<double> times) {
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
  }

  [[nodiscard]] double worst_residual() const {
    double worst = 0;
    for (int m = 0; m < batch_; ++m) {
      const auto at = [&](int i, int j) { return (m * n_ + j) * n_ + i; };
      const double ratio =
          Ratios<T>::factor(tabulate<T>(n_, n_, [&](int i, int j) { return input_[at(i, j)]; }),
                            tabulate<T>(n_, n_, [&](int i, int j) { return i < j ? 0 : work_[at(i, j)]; }));
      worst = worse(worst, info_[m] == 0 ? ratio : std::nan(""));
    }
    return worst;
  }

  int n_;
  int batch_;
  std::vector<int> info_;
  std::vector<T> input_;
  std::vector<T> work_;
};

template <class T, class Entry>
bool measure_type(bdHandle_t handle, Entry entry) {
  double product = 1;
  for (const int n : {3, 8, 16}) product *= Row<T>(n).measure(handle, entry);
  std::printf("%-34s %7.1fx\n", "  geometric mean", std::cbrt(product));
  return !std::isnan(product);
}

}  // namespace

int main() {
  bdHandle_t handle = nullptr;
  if (bdCreateWithBackend(&handle, BD_BACKEND_HOST) != BD_STATUS_SUCCESS) return 1;
  std::printf("%d threads; median microseconds\n    batch x n     LAPACK      ours speed-up  residual\n",
              omp_get_max_threads());
  const bool single_right = measure_type<float>(handle, bdSpotrfStridedBatched);
  const bool double_right = measure_type<double>(handle, bdDpotrfStridedBatched);
  bdDestroy(handle);
  return single_right && double_right ? 0 : 1;
}
