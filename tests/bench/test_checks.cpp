// On a GPU: the benchmark's inputs are what it says, and its checks notice a spoilt result.
#include <algorithm>
#include <cmath>

#include "accuracy.hpp"
#include "library.hpp"
#include "support/harness.hpp"

namespace bench {
namespace {

using namespace bd::test;

constexpr int kBatch = 3;

Workload solved(Routine routine, Scalar type, int n, Spectrum spectrum = Spectrum::kDense) {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) skip_test("there is no GPU");
  Workload workload({"", routine, type, kBatch, n, spectrum});
  complete_input(workload, true);
  const LibraryCall call(workload, {});
  workload.restore();
  call();
  check(cudaStreamSynchronize(stream()), "the call");
  return workload;
}

template <class T>
std::vector<T> download(const Buffer& buffer) {
  std::vector<T> values(buffer.bytes() / sizeof(T));
  copy(values.data(), buffer.data(), buffer.bytes());
  return values;
}

/// The verdict with the buffer's last element replaced.
template <class T>
std::string fault_with(const Workload& workload, const Buffer& buffer, T value) {
  T* last = buffer.data<T>() + buffer.bytes() / sizeof(T) - 1;
  const T kept = download<T>(buffer).back();
  copy(last, &value, sizeof(T));
  const Accuracy accuracy = measure_accuracy(workload, {}, true);
  copy(last, &kept, sizeof(T));
  return fault(workload.problem, false, accuracy);
}

/// For a complex type, it spoils an imaginary part.
template <class Element>
void spoilt_results(int n) {
  using T = bd::Real<Element>;
  for (const Routine routine : {Routine::kPotrf, Routine::kPotrs, Routine::kPosv, Routine::kSyevd}) {
    const Workload workload = solved(routine, bd::kScalarOf<Element>, n);
    const Buffer& result = workload.problem.solves() ? workload.x : workload.work;
    const T right = download<T>(result).back();
    expect_equal(fault_with(workload, result, right), "", name(routine), ": the verdict on the result");
    for (const T wrong : {std::abs(right) * 2 + 1, T{NAN}}) {
      expect_equal(fault_with(workload, result, wrong), "residual", name(routine), ": the verdict on ",
                   wrong);
    }
    expect_equal(fault_with(workload, workload.info, 5),
                 routine == Routine::kPotrs ? "info[0] = 5" : "info[2] = 5", name(routine),
                 ": the verdict on info");
    if (routine != Routine::kSyevd) continue;
    workload.x.fill(0xff);
    BD_EXPECT(!measure_accuracy(workload, {}, true).ascending);
  }
}

/// Against the host's extended precision, which a sum in plain double precision would miss by far.
template <class T>
void cholesky_ratio(int n) {
  const Workload workload = solved(Routine::kPotrf, bd::kScalarOf<T>, n);
  const std::vector<T> a = download<T>(workload.a);
  const std::vector<T> l = download<T>(workload.work);
  long double worst = 0;
  for (int origin = 0; origin < kBatch * n * n; origin += n * n) {
    long double error_norm = 0;
    long double norm = 0;
    for (int j = 0; j < n; ++j) {
      long double errors = 0;
      long double entries = 0;
      for (int i = 0; i < n; ++i) {
        long double sum = -a[origin + i + j * n];
        entries += std::abs(sum);
        for (int k = 0; k <= std::min(i, j); ++k) {
          sum += static_cast<long double>(l[origin + i + k * n]) * l[origin + j + k * n];
        }
        errors += std::abs(sum);
      }
      error_norm = std::max(error_norm, errors);
      norm = std::max(norm, entries);
    }
    worst = std::max(worst, error_norm / (n * std::numeric_limits<T>::epsilon() * norm));
  }
  const double found = measure_accuracy(workload, {}, true).residual;
  expect(std::abs(found / worst - 1) < 0.01, "the ratio is ", found, ", not ", worst);
}

/// A part passes, and its neighbour's eigenpairs do not pass for it.
void parts(Scalar type) {
  Case problem = solved(Routine::kSyevd, type, 1).problem;
  problem.n = 150;
  problem.part = {10, 30};
  const Workload workload(problem);
  complete_input(workload, true);
  workload.restore();
  const LibraryCall call(workload, {});
  call();
  expect_equal(fault(problem, false, measure_accuracy(workload, {}, true, {10, 30})), "", "the verdict");
  BD_EXPECT(measure_accuracy(workload, {}, true, {12, 32}).residual > 50);
}

void spectra(Scalar type) {
  constexpr int kOrder = 32;
  const auto expect_sizes = [type](Spectrum spectrum, std::initializer_list<std::pair<int, double>> sizes,
                                   double tolerance) {
    const Workload workload = solved(Routine::kSyevd, type, kOrder, spectrum);
    std::vector<double> w = download<double>(workload.x);
    w.resize(kOrder);
    for (double& value : w) value = std::abs(value);
    std::sort(w.begin(), w.end());
    for (const auto& [k, size] : sizes) {
      expect(std::abs(w[k] - size) <= tolerance, name(spectrum), ": size ", k, " is ", w[k], ", not ", size);
    }
    const std::vector<double> a = download<double>(workload.a);
    const int real_diagonals = is_complex(type) ? kBatch * kOrder : 0;
    expect(std::count(a.begin(), a.end(), 0.0) == real_diagonals, name(spectrum), " is not a full matrix");
  };
  expect_sizes(Spectrum::kEven, {{0, 0}, {10, 10 / 31.0}, {31, 1}}, 1e-13);
  expect_sizes(Spectrum::kGeometric, {{0, 0}, {30, std::exp2(-51 / 31.0)}, {31, 1}}, 1e-13);
  expect_sizes(Spectrum::kRankdef, {{7, 0}, {8, 0.1}, {31, 1}}, 1e-13);
  expect_sizes(Spectrum::kNearrank, {{7, 0}, {8, 0.1}, {31, 1}}, 1e-6);
  expect_sizes(Spectrum::kClustered, {{0, 1}, {31, 1}}, 1e-5);
}

const Registration registration([] {
  for (const int n : {20, 150}) {  // On both sides of the switch to cuBLAS.
    add_tests_of_all_types("checks/spoilt", text(n), [n](auto zero) { spoilt_results<decltype(zero)>(n); });
    add_typed_tests("checks/ratio", text(n), [n](auto zero) { cholesky_ratio<decltype(zero)>(n); });
  }
  add_test("checks/ratio/d/split", [] { cholesky_ratio<double>(1030); });
  add_test("checks/part/d", [] { parts(Scalar::real64); });
  add_test("checks/part/z", [] { parts(Scalar::complex128); });
  add_test("checks/spectra/d", [] { spectra(Scalar::real64); });
  add_test("checks/spectra/z", [] { spectra(Scalar::complex128); });
});

}  // namespace
}  // namespace bench
