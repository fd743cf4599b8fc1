// The C entries for syevd.
#include "api/call.hpp"

using namespace bd;

bdStatus_t bdSsyevdBatched(bdHandle_t handle, bdEigMode_t jobz, bdFillMode_t uplo, int n, float* const A[],
                           int lda, float* W, int64_t strideW, void* work, size_t workBytes, int* info,
                           int batch) {
  return solve(
      handle, __func__,
      SyevdProblem{
          {Scalar::real32, n, batch}, jobz, uplo, pointer_array(A, lda), strided(W, n, strideW), info},
      {work, workBytes});
}

bdStatus_t bdDsyevdBatched(bdHandle_t handle, bdEigMode_t jobz, bdFillMode_t uplo, int n, double* const A[],
                           int lda, double* W, int64_t strideW, void* work, size_t workBytes, int* info,
                           int batch) {
  return solve(
      handle, __func__,
      SyevdProblem{
          {Scalar::real64, n, batch}, jobz, uplo, pointer_array(A, lda), strided(W, n, strideW), info},
      {work, workBytes});
}

bdStatus_t bdSsyevdStridedBatched(bdHandle_t handle, bdEigMode_t jobz, bdFillMode_t uplo, int n, float* A,
                                  int lda, int64_t strideA, float* W, int64_t strideW, void* work,
                                  size_t workBytes, int* info, int batch) {
  return solve(
      handle, __func__,
      SyevdProblem{
          {Scalar::real32, n, batch}, jobz, uplo, strided(A, lda, strideA), strided(W, n, strideW), info},
      {work, workBytes});
}

bdStatus_t bdDsyevdStridedBatched(bdHandle_t handle, bdEigMode_t jobz, bdFillMode_t uplo, int n, double* A,
                                  int lda, int64_t strideA, double* W, int64_t strideW, void* work,
                                  size_t workBytes, int* info, int batch) {
  return solve(
      handle, __func__,
      SyevdProblem{
          {Scalar::real64, n, batch}, jobz, uplo, strided(A, lda, strideA), strided(W, n, strideW), info},
      {work, workBytes});
}

bdStatus_t bdSsyevdBatched_bufferSize(bdHandle_t handle, bdEigMode_t jobz, bdFillMode_t uplo, int n,
                                      int batch, size_t* bytes) {
  return query_workspace(handle, __func__, SyevdProblem{{Scalar::real32, n, batch}, jobz, uplo}, bytes);
}

bdStatus_t bdDsyevdBatched_bufferSize(bdHandle_t handle, bdEigMode_t jobz, bdFillMode_t uplo, int n,
                                      int batch, size_t* bytes) {
  return query_workspace(handle, __func__, SyevdProblem{{Scalar::real64, n, batch}, jobz, uplo}, bytes);
}
