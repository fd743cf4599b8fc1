// The C entries for potrf and potrs.
#include "api/call.hpp"

using namespace bd;

bdStatus_t bdSpotrfBatched(bdHandle_t handle, bdFillMode_t uplo, int n, float* const A[], int lda, int* info,
                           int batch) {
  return solve(handle, __func__, PotrfProblem{{Scalar::real32, n, batch}, uplo, pointer_array(A, lda), info});
}

bdStatus_t bdDpotrfBatched(bdHandle_t handle, bdFillMode_t uplo, int n, double* const A[], int lda, int* info,
                           int batch) {
  return solve(handle, __func__, PotrfProblem{{Scalar::real64, n, batch}, uplo, pointer_array(A, lda), info});
}

bdStatus_t bdSpotrfStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n, float* A, int lda,
                                  int64_t strideA, int* info, int batch) {
  return solve(handle, __func__,
               PotrfProblem{{Scalar::real32, n, batch}, uplo, strided(A, lda, strideA), info});
}

bdStatus_t bdDpotrfStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n, double* A, int lda,
                                  int64_t strideA, int* info, int batch) {
  return solve(handle, __func__,
               PotrfProblem{{Scalar::real64, n, batch}, uplo, strided(A, lda, strideA), info});
}

bdStatus_t bdSpotrfBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int batch, size_t* bytes) {
  return query_workspace(handle, __func__, PotrfProblem{{Scalar::real32, n, batch}, uplo}, bytes);
}

bdStatus_t bdDpotrfBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int batch, size_t* bytes) {
  return query_workspace(handle, __func__, PotrfProblem{{Scalar::real64, n, batch}, uplo}, bytes);
}

bdStatus_t bdSpotrsBatched(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs, float* const A[], int lda,
                           float* const B[], int ldb, int* info, int batch) {
  return solve(
      handle, __func__,
      PotrsProblem{
          {Scalar::real32, n, batch}, uplo, nrhs, pointer_array(A, lda), pointer_array(B, ldb), info});
}

bdStatus_t bdDpotrsBatched(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs, double* const A[], int lda,
                           double* const B[], int ldb, int* info, int batch) {
  return solve(
      handle, __func__,
      PotrsProblem{
          {Scalar::real64, n, batch}, uplo, nrhs, pointer_array(A, lda), pointer_array(B, ldb), info});
}

bdStatus_t bdSpotrsStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs, const float* A,
                                  int lda, int64_t strideA, float* B, int ldb, int64_t strideB, int* info,
                                  int batch) {
  return solve(
      handle, __func__,
      PotrsProblem{
          {Scalar::real32, n, batch}, uplo, nrhs, strided(A, lda, strideA), strided(B, ldb, strideB), info});
}

bdStatus_t bdDpotrsStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs, const double* A,
                                  int lda, int64_t strideA, double* B, int ldb, int64_t strideB, int* info,
                                  int batch) {
  return solve(
      handle, __func__,
      PotrsProblem{
          {Scalar::real64, n, batch}, uplo, nrhs, strided(A, lda, strideA), strided(B, ldb, strideB), info});
}

bdStatus_t bdSpotrsBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs, int batch,
                                      size_t* bytes) {
  return query_workspace(handle, __func__, PotrsProblem{{Scalar::real32, n, batch}, uplo, nrhs}, bytes);
}

bdStatus_t bdDpotrsBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs, int batch,
                                      size_t* bytes) {
  return query_workspace(handle, __func__, PotrsProblem{{Scalar::real64, n, batch}, uplo, nrhs}, bytes);
}
