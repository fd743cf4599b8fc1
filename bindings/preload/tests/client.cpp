// A cuSOLVER program that knows nothing of libbdsolve. It makes every call that the preload serves, and
// checks the results; then it makes calls that the preload must leave alone, and prints what came of them.
#include <cuda_runtime_api.h>
#include <cusolverDn.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <list>
#include <string>
#include <vector>

namespace {

constexpr int kN = 40, kLd = 43, kBatch = 3;
constexpr cublasFillMode_t kLower = CUBLAS_FILL_MODE_LOWER;
constexpr cusolverEigMode_t kVectors = CUSOLVER_EIG_MODE_VECTOR;

bool on_gpu = false;
cusolverDnHandle_t handle = nullptr;
cudaStream_t stream = nullptr;
syevjInfo_t jacobi = nullptr;
int failures = 0;

void expect(bool condition, const std::string& what) {
  if (condition) return;
  std::printf("FAILED: %s\n", what.c_str());
  ++failures;
}

/// Memory that both sides can use, kept until the program ends.
template <class T>
T* shared(size_t count) {
  static std::list<std::vector<T>> kept;
  std::vector<T>& plain = kept.emplace_back(std::max<size_t>(count, 1));
  void* memory = plain.data();
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T is a pointer for the arrays of pointers.
  if (on_gpu) cudaMallocHost(&memory, sizeof(T) * plain.size());
  return static_cast<T*>(memory);
}

template <class T>
T* workspace(size_t count) {
  void* memory = nullptr;
  if (on_gpu) cudaMalloc(&memory, sizeof(T) * std::max<size_t>(count, 1));
  return on_gpu ? static_cast<T*>(memory) : shared<T>(count);
}

void finish(cusolverStatus_t status, const std::string& call) {
  expect(status == CUSOLVER_STATUS_SUCCESS, call + " returned " + std::to_string(status));
  if (on_gpu) expect(cudaStreamSynchronize(stream) == cudaSuccess, call + " faulted");
}

using Complex = std::complex<double>;

template <class T>
struct Element {
  using Real = T;
  static constexpr double kTurn = 0;
  static T from(Complex z) { return z.real(); }
  static Complex to(T x) { return x; }
};

template <class T, class R>
struct ComplexElement {
  using Real = R;
  static constexpr double kTurn = 1;
  static T from(Complex z) { return {R(z.real()), R(z.imag())}; }
  static Complex to(T z) { return {z.x, z.y}; }
};
template <>
struct Element<cuComplex> : ComplexElement<cuComplex, float> {};
template <>
struct Element<cuDoubleComplex> : ComplexElement<cuDoubleComplex, double> {};

/// A batch whose matrix k is tridiagonal, with k + 3 on the diagonal and -1 beside it, and b = A (1, 2, ...
/// n).
template <class T>
struct Problem {
  using E = Element<T>;
  using Real = typename E::Real;
  T* a = shared<T>(kLd * kN * kBatch);
  T* b = shared<T>(kLd * kBatch);
  Real* w = shared<Real>(kN * kBatch);
  T** a_list = shared<T*>(kBatch);
  T** b_list = shared<T*>(kBatch);
  int* info = shared<int>(kBatch);

  /// A complex matrix is the real one with row i turned by phase(i), and each column turned back.
  static Complex phase(int i) { return std::polar(1.0, E::kTurn * i); }
  static Complex entry(int k, int i, int j) {
    return phase(i - j) * (i == j ? k + 3.0 : std::abs(i - j) == 1 ? -1.0 : 0.0);
  }
  static bool near(Complex x, double y) {
    return std::abs(x - y) <= 50 * kN * std::numeric_limits<Real>::epsilon();
  }

  void reset() {
    for (int k = 0; k < kBatch; ++k) {
      a_list[k] = a + k * kLd * kN;
      b_list[k] = b + k * kLd;
      info[k] = -7;
      for (int i = 0; i < kN; ++i) {
        Complex sum = w[k * kN + i] = 0;
        for (int j = 0; j < kN; ++j) {
          a_list[k][i + j * kLd] = E::from(entry(k, i, j));
          sum += entry(k, i, j) * (j + 1.0);
        }
        b_list[k][i] = E::from(sum);
      }
    }
  }

  void solved(cusolverStatus_t status, const std::string& call, int batch) {
    finish(status, call);
    for (int k = 0; k < batch; ++k) {
      bool right = info[k] == 0;
      for (int i = 0; i < kN; ++i) right = right && near(E::to(b_list[k][i]) / (i + 1.0), 1);
      expect(right, call + " solves its system");
    }
    reset();
  }

  void diagonalised(cusolverStatus_t status, const std::string& call, int batch) {
    finish(status, call);
    for (int k = 0; k < batch; ++k) {
      bool right = info[k] == 0;
      for (int j = 0; j < kN; ++j) {
        const double angle = M_PI * (j + 1) / (kN + 1);
        right = right && near(w[k * kN + j] / (k + 3 - 2 * std::cos(angle)), 1);
        Complex along = 0;
        for (int i = 0; i < kN; ++i) {
          along += E::to(a_list[k][i + j * kLd]) * phase(-i) * std::sin(angle * (i + 1));
        }
        right = right && near(std::abs(along) * std::sqrt(2.0 / (kN + 1)), 1);
      }
      expect(right, call + " diagonalises its matrix");
    }
    reset();
  }
};

template <class T, class Size, class Potrf, class Potrs, class PotrfBatched, class PotrsBatched>
void cholesky(Size* size, Potrf* potrf, Potrs* potrs, PotrfBatched* potrf_batched,
              PotrsBatched* potrs_batched) {
  Problem<T> p;
  p.reset();
  int lwork = 0;
  finish(size(handle, kLower, kN, p.a, kLd, &lwork), "potrf_bufferSize");
  finish(potrf(handle, kLower, kN, p.a, kLd, workspace<T>(lwork), lwork, p.info), "potrf");
  p.solved(potrs(handle, kLower, kN, 1, p.a, kLd, p.b, kLd, p.info), "potrs", 1);
  finish(potrf_batched(handle, kLower, kN, p.a_list, kLd, p.info, kBatch), "potrfBatched");
  p.solved(potrs_batched(handle, kLower, kN, 1, p.a_list, kLd, p.b_list, kLd, p.info, kBatch), "potrsBatched",
           kBatch);
  p.a_list[1][4 + 4 * kLd] = Element<T>::from(-1);
  finish(potrf_batched(handle, kLower, kN, p.a_list, kLd, p.info, kBatch), "potrfBatched");
  expect(p.info[0] == 0 && p.info[1] == 5 && p.info[2] == 0, "potrfBatched names the bad pivot");
}

template <class T, class Size, class Syevd, class JacobiSize, class Syevj, class BatchedSize, class Batched>
void eigen(Size* size, Syevd* syevd, JacobiSize* jacobi_size, Syevj* syevj, BatchedSize* batched_size,
           Batched* batched) {
  Problem<T> p;
  p.reset();
  int lwork = 0, sweeps = -1;
  double residual = -1;
  finish(size(handle, kVectors, kLower, kN, p.a, kLd, p.w, &lwork), "syevd_bufferSize");
  p.diagonalised(syevd(handle, kVectors, kLower, kN, p.a, kLd, p.w, workspace<T>(lwork), lwork, p.info),
                 "syevd", 1);
  finish(jacobi_size(handle, kVectors, kLower, kN, p.a, kLd, p.w, &lwork, jacobi), "syevj_bufferSize");
  p.diagonalised(
      syevj(handle, kVectors, kLower, kN, p.a, kLd, p.w, workspace<T>(lwork), lwork, p.info, jacobi), "syevj",
      1);
  finish(cusolverDnXsyevjGetSweeps(handle, jacobi, &sweeps), "syevjGetSweeps");
  finish(cusolverDnXsyevjGetResidual(handle, jacobi, &residual), "syevjGetResidual");
  expect(sweeps >= 0 && residual >= 0 && residual < 1e-3, "the getters report convergence");
  finish(batched_size(handle, kVectors, kLower, kN, p.a, kLd, p.w, &lwork, jacobi, kBatch),
         "syevjBatched_bufferSize");
  p.diagonalised(batched(handle, kVectors, kLower, kN, p.a, kLd, p.w, workspace<T>(lwork), lwork, p.info,
                         jacobi, kBatch),
                 "syevjBatched", kBatch);
  std::printf("sweeps after a batch: status %d\n", cusolverDnXsyevjGetSweeps(handle, jacobi, &sweeps));
}

template <class T>
void generic(cudaDataType type, cudaDataType real) {
  Problem<T> p;
  p.reset();
  size_t device = 0, host = 0;
  finish(cusolverDnXpotrf_bufferSize(handle, nullptr, kLower, kN, type, p.a, kLd, type, &device, &host),
         "Xpotrf_bufferSize");
  finish(cusolverDnXpotrf(handle, nullptr, kLower, kN, type, p.a, kLd, type, workspace<char>(device), device,
                          shared<char>(host), host, p.info),
         "Xpotrf");
  p.solved(cusolverDnXpotrs(handle, nullptr, kLower, kN, 1, type, p.a, kLd, type, p.b, kLd, p.info), "Xpotrs",
           1);
  finish(cusolverDnXsyevd_bufferSize(handle, nullptr, kVectors, kLower, kN, type, p.a, kLd, real, p.w, type,
                                     &device, &host),
         "Xsyevd_bufferSize");
  p.diagonalised(cusolverDnXsyevd(handle, nullptr, kVectors, kLower, kN, type, p.a, kLd, real, p.w, type,
                                  workspace<char>(device), device, shared<char>(host), host, p.info),
                 "Xsyevd", 1);
#if CUSOLVER_VERSION >= 11701
  finish(cusolverDnXsyevBatched_bufferSize(handle, nullptr, kVectors, kLower, kN, type, p.a, kLd, real, p.w,
                                           type, &device, &host, kBatch),
         "XsyevBatched_bufferSize");
  p.diagonalised(
      cusolverDnXsyevBatched(handle, nullptr, kVectors, kLower, kN, type, p.a, kLd, real, p.w, type,
                             workspace<char>(device), device, shared<char>(host), host, p.info, kBatch),
      "XsyevBatched", kBatch);
#endif
}

void left_to_cusolver() {
  Problem<float> p, q;
  p.reset();
  q.reset();
  int lwork = 0, sweeps = -1;
  const auto report = [&](const char* what, cusolverStatus_t status) {
    finish(CUSOLVER_STATUS_SUCCESS, what);
    std::printf("%s: status %d, info %d\n", what, status, p.info[0]);
    p.reset();
  };
  finish(cusolverDnSpotrf_bufferSize(handle, kLower, kN, p.a, kLd, &lwork), "potrf_bufferSize");
  auto* work = workspace<float>(lwork);
  report("short lda", cusolverDnSpotrf(handle, kLower, kN, p.a, kN - 1, work, lwork, p.info));
  report("n = 0", cusolverDnSpotrf(handle, kLower, 0, p.a, kLd, work, lwork, p.info));
  report("mixed types", cusolverDnXsyevd(handle, nullptr, kVectors, kLower, kN, CUDA_R_32F, p.a, kLd,
                                         CUDA_R_64F, p.w, CUDA_R_32F, work, 0, nullptr, 0, p.info));

  constexpr auto kType = CUSOLVER_EIG_TYPE_1;
  finish(cusolverDnSsygvj_bufferSize(handle, kType, kVectors, kLower, kN, p.a, kLd, q.a, kLd, p.w, &lwork,
                                     jacobi),
         "sygvj_bufferSize");
  report("sygvj", cusolverDnSsygvj(handle, kType, kVectors, kLower, kN, p.a, kLd, q.a, kLd, p.w,
                                   workspace<float>(lwork), lwork, p.info, jacobi));
  std::printf("sweeps after sygvj: status %d\n", cusolverDnXsyevjGetSweeps(handle, jacobi, &sweeps));

  // The mock looks at no matrix, so only it is given an order that these arrays do not have.
  if (on_gpu) return;
  report("n = 4097", cusolverDnSsyevd(handle, kVectors, kLower, 4097, p.a, 4097, p.w, work, lwork, p.info));
  report("no handle", cusolverDnSpotrf(nullptr, kLower, kN, p.a, kLd, work, lwork, p.info));
  std::printf("the mock's answers: lwork %d, sweeps %d\n", lwork, sweeps);
}

}  // namespace

extern "C" __attribute__((visibility("default"))) int run() {
  on_gpu = cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess;
  if (cusolverDnCreate(&handle) != CUSOLVER_STATUS_SUCCESS) return 77;
  finish(cusolverDnSetStream(handle, stream), "SetStream");
  finish(cusolverDnCreateSyevjInfo(&jacobi), "CreateSyevjInfo");
  cholesky<float>(cusolverDnSpotrf_bufferSize, cusolverDnSpotrf, cusolverDnSpotrs, cusolverDnSpotrfBatched,
                  cusolverDnSpotrsBatched);
  cholesky<double>(cusolverDnDpotrf_bufferSize, cusolverDnDpotrf, cusolverDnDpotrs, cusolverDnDpotrfBatched,
                   cusolverDnDpotrsBatched);
  eigen<float>(cusolverDnSsyevd_bufferSize, cusolverDnSsyevd, cusolverDnSsyevj_bufferSize, cusolverDnSsyevj,
               cusolverDnSsyevjBatched_bufferSize, cusolverDnSsyevjBatched);
  eigen<double>(cusolverDnDsyevd_bufferSize, cusolverDnDsyevd, cusolverDnDsyevj_bufferSize, cusolverDnDsyevj,
                cusolverDnDsyevjBatched_bufferSize, cusolverDnDsyevjBatched);
  cholesky<cuComplex>(cusolverDnCpotrf_bufferSize, cusolverDnCpotrf, cusolverDnCpotrs,
                      cusolverDnCpotrfBatched, cusolverDnCpotrsBatched);
  eigen<cuComplex>(cusolverDnCheevd_bufferSize, cusolverDnCheevd, cusolverDnCheevj_bufferSize,
                   cusolverDnCheevj, cusolverDnCheevjBatched_bufferSize, cusolverDnCheevjBatched);
  cholesky<cuDoubleComplex>(cusolverDnZpotrf_bufferSize, cusolverDnZpotrf, cusolverDnZpotrs,
                            cusolverDnZpotrfBatched, cusolverDnZpotrsBatched);
  eigen<cuDoubleComplex>(cusolverDnZheevd_bufferSize, cusolverDnZheevd, cusolverDnZheevj_bufferSize,
                         cusolverDnZheevj, cusolverDnZheevjBatched_bufferSize, cusolverDnZheevjBatched);
  generic<cuComplex>(CUDA_C_32F, CUDA_R_32F);
  generic<cuDoubleComplex>(CUDA_C_64F, CUDA_R_64F);
  generic<float>(CUDA_R_32F, CUDA_R_32F);
  generic<double>(CUDA_R_64F, CUDA_R_64F);
  left_to_cusolver();
  finish(cusolverDnDestroySyevjInfo(jacobi), "DestroySyevjInfo");
  expect(cusolverDnDestroy(handle) == CUSOLVER_STATUS_SUCCESS, "Destroy");
  std::fflush(stdout);
  return failures > 0 ? 1 : 0;
}

int main() { return run(); }
