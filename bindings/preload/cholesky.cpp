// cuSOLVER's potrf and potrs.
#include "session.hpp"

using namespace bd::preload;

namespace {

/// The batch of a call on one matrix, as opposed to an array of pointers.
constexpr std::optional<int> kSingle;

struct Potrf {
  cudaDataType type;
  cublasFillMode_t uplo;
  int64_t n, lda;
  void* a = nullptr;
  int* info = nullptr;
  std::optional<int> batch = kSingle;

  [[nodiscard]] bool in_range() const { return positive_ints({n, lda, batch.value_or(1)}); }
  bdStatus_t query(const Routines& routines, bdHandle_t handle, size_t* bytes) const {
    return routines.potrf_bytes(handle, uplo, n, batch.value_or(1), bytes);
  }
  bdStatus_t run(const Routines& routines, bdHandle_t handle) const {
    return batch ? routines.potrf_pointers(handle, uplo, n, a, lda, info, *batch)
                 : routines.potrf_strided(handle, uplo, n, a, lda, 0, info, 1);
  }
};

struct Potrs {
  cudaDataType type;
  cublasFillMode_t uplo;
  int64_t n, nrhs, lda, ldb;
  const void* a;
  void* b;
  int* info;
  std::optional<int> batch = kSingle;

  [[nodiscard]] bool in_range() const { return positive_ints({n, nrhs, lda, ldb, batch.value_or(1)}); }
  bdStatus_t query(const Routines& routines, bdHandle_t handle, size_t* bytes) const {
    return routines.potrs_bytes(handle, uplo, n, nrhs, batch.value_or(1), bytes);
  }
  bdStatus_t run(const Routines& routines, bdHandle_t handle) const {
    return batch ? routines.potrs_pointers(handle, uplo, n, nrhs, a, lda, b, ldb, info, *batch)
                 : routines.potrs_strided(handle, uplo, n, nrhs, a, lda, 0, b, ldb, 0, info, 1);
  }
};

cudaDataType common(cudaDataType one, cudaDataType other) { return one == other ? one : kMixedTypes; }

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define BD_CHOLESKY_ENTRIES(T, potrf_bufferSize, potrf, potrfBatched, potrs, potrsBatched)                   \
  cusolverStatus_t potrf_bufferSize(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* A, int lda,  \
                                    int* Lwork) {                                                            \
    return BD_INTERCEPTED(handle).size(Potrf{kDataType<T>, uplo, n, lda}, sizeof(T), Lwork, uplo, n, A, lda, \
                                       Lwork);                                                               \
  }                                                                                                          \
  cusolverStatus_t potrf(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* A, int lda,             \
                         T* Workspace, int Lwork, int* devInfo) {                                            \
    const Potrf problem{kDataType<T>, uplo, n, lda, A, devInfo};                                             \
    return BD_INTERCEPTED(handle).solve(problem, Lent::elements(Workspace, Lwork), uplo, n, A, lda,          \
                                        Workspace, Lwork, devInfo);                                          \
  }                                                                                                          \
  cusolverStatus_t potrfBatched(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, T* Aarray[],        \
                                int lda, int* infoArray, int batchSize) {                                    \
    const Potrf problem{kDataType<T>, uplo, n, lda, Aarray, infoArray, batchSize};                           \
    return BD_INTERCEPTED(handle).solve(problem, {}, uplo, n, Aarray, lda, infoArray, batchSize);            \
  }                                                                                                          \
  cusolverStatus_t potrs(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, int nrhs, const T* A,      \
                         int lda, T* B, int ldb, int* devInfo) {                                             \
    const Potrs problem{kDataType<T>, uplo, n, nrhs, lda, ldb, A, B, devInfo};                               \
    return BD_INTERCEPTED(handle).solve(problem, {}, uplo, n, nrhs, A, lda, B, ldb, devInfo);                \
  }                                                                                                          \
  cusolverStatus_t potrsBatched(cusolverDnHandle_t handle, cublasFillMode_t uplo, int n, int nrhs, T* A[],   \
                                int lda, T* B[], int ldb, int* d_info, int batchSize) {                      \
    const Potrs problem{kDataType<T>, uplo, n, nrhs, lda, ldb, A, B, d_info, batchSize};                     \
    return BD_INTERCEPTED(handle).solve(problem, {}, uplo, n, nrhs, A, lda, B, ldb, d_info, batchSize);      \
  }
// NOLINTEND(bugprone-macro-parentheses)

BD_CHOLESKY_ENTRIES(float, cusolverDnSpotrf_bufferSize, cusolverDnSpotrf, cusolverDnSpotrfBatched,
                    cusolverDnSpotrs, cusolverDnSpotrsBatched)
BD_CHOLESKY_ENTRIES(double, cusolverDnDpotrf_bufferSize, cusolverDnDpotrf, cusolverDnDpotrfBatched,
                    cusolverDnDpotrs, cusolverDnDpotrsBatched)
BD_CHOLESKY_ENTRIES(cuComplex, cusolverDnCpotrf_bufferSize, cusolverDnCpotrf, cusolverDnCpotrfBatched,
                    cusolverDnCpotrs, cusolverDnCpotrsBatched)
BD_CHOLESKY_ENTRIES(cuDoubleComplex, cusolverDnZpotrf_bufferSize, cusolverDnZpotrf, cusolverDnZpotrfBatched,
                    cusolverDnZpotrs, cusolverDnZpotrsBatched)

cusolverStatus_t cusolverDnXpotrf_bufferSize(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                             cublasFillMode_t uplo, int64_t n, cudaDataType dataTypeA,
                                             const void* A, int64_t lda, cudaDataType computeType,
                                             size_t* workspaceInBytesOnDevice,
                                             size_t* workspaceInBytesOnHost) {
  const Potrf problem{common(dataTypeA, computeType), uplo, n, lda};
  return BD_INTERCEPTED(handle).size(problem, 1, workspaceInBytesOnDevice, params, uplo, n, dataTypeA, A, lda,
                                     computeType, workspaceInBytesOnDevice, workspaceInBytesOnHost);
}

cusolverStatus_t cusolverDnXpotrf(cusolverDnHandle_t handle, cusolverDnParams_t params, cublasFillMode_t uplo,
                                  int64_t n, cudaDataType dataTypeA, void* A, int64_t lda,
                                  cudaDataType computeType, void* bufferOnDevice,
                                  size_t workspaceInBytesOnDevice, void* bufferOnHost,
                                  size_t workspaceInBytesOnHost, int* info) {
  const Potrf problem{common(dataTypeA, computeType), uplo, n, lda, A, info};
  return BD_INTERCEPTED(handle).solve(problem, {bufferOnDevice, workspaceInBytesOnDevice}, params, uplo, n,
                                      dataTypeA, A, lda, computeType, bufferOnDevice,
                                      workspaceInBytesOnDevice, bufferOnHost, workspaceInBytesOnHost, info);
}

cusolverStatus_t cusolverDnXpotrs(cusolverDnHandle_t handle, cusolverDnParams_t params, cublasFillMode_t uplo,
                                  int64_t n, int64_t nrhs, cudaDataType dataTypeA, const void* A, int64_t lda,
                                  cudaDataType dataTypeB, void* B, int64_t ldb, int* info) {
  const Potrs problem{common(dataTypeA, dataTypeB), uplo, n, nrhs, lda, ldb, A, B, info};
  return BD_INTERCEPTED(handle).solve(problem, {}, params, uplo, n, nrhs, dataTypeA, A, lda, dataTypeB, B,
                                      ldb, info);
}
