/** @file
 * @brief The symmetric and Hermitian eigensolver (syevd, heevd).
 */
#ifndef BDSOLVE_EIGEN_H
#define BDSOLVE_EIGEN_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Diagonalises each symmetric matrix, as A = Q diag(W) Q'.
 *
 * Finite input of any scale succeeds; an eigenvalue too large for the type is infinite.
 *
 * @param handle    The handle.
 * @param jobz      Whether to compute Q.
 * @param uplo      The triangle that holds A.
 * @param n         The order of each matrix.
 * @param A         `batch` pointers, one to each matrix. Q overwrites all n x n entries. Without vectors,
 *                  or after a failure, what the routine may write is left unspecified.
 * @param lda       The leading dimension, at least max(1, n).
 * @param W         Receives the eigenvalues of matrix i, ascending, at `W + i * strideW`.
 * @param strideW   At least n, unless the batch is 1.
 * @param work      Workspace, or null to use the handle's.
 * @param workBytes The size of `work`: at least what bdSsyevdBatched_bufferSize() reports.
 * @param info      One int per matrix: 0, or 1 with its eigenvalues all NaN if the triangle holds NaN or Inf.
 * @param batch     The number of matrices.
 */
BD_API bdStatus_t bdSsyevdBatched(bdHandle_t handle, bdEigMode_t jobz, bdFillMode_t uplo, int n,
                                  float* const A[], int lda, float* W, int64_t strideW, void* work,
                                  size_t workBytes, int* info, int batch);

/** bdSsyevdBatched() in double precision. */
BD_API bdStatus_t bdDsyevdBatched(bdHandle_t handle, bdEigMode_t jobz, bdFillMode_t uplo, int n,
                                  double* const A[], int lda, double* W, int64_t strideW, void* work,
                                  size_t workBytes, int* info, int batch);

/** bdSsyevdBatched() for complex matrices. */
BD_API bdStatus_t bdCheevdBatched(bdHandle_t handle, bdEigMode_t jobz, bdFillMode_t uplo, int n,
                                  bdComplex* const A[], int lda, float* W, int64_t strideW, void* work,
                                  size_t workBytes, int* info, int batch);

/** bdSsyevdBatched() for complex matrices in double precision. */
BD_API bdStatus_t bdZheevdBatched(bdHandle_t handle, bdEigMode_t jobz, bdFillMode_t uplo, int n,
                                  bdDoubleComplex* const A[], int lda, double* W, int64_t strideW, void* work,
                                  size_t workBytes, int* info, int batch);

/** bdSsyevdBatched() with matrix i at `A + i * strideA`. */
BD_API bdStatus_t bdSsyevdStridedBatched(bdHandle_t handle, bdEigMode_t jobz, bdFillMode_t uplo, int n,
                                         float* A, int lda, int64_t strideA, float* W, int64_t strideW,
                                         void* work, size_t workBytes, int* info, int batch);

/** bdSsyevdStridedBatched() in double precision. */
BD_API bdStatus_t bdDsyevdStridedBatched(bdHandle_t handle, bdEigMode_t jobz, bdFillMode_t uplo, int n,
                                         double* A, int lda, int64_t strideA, double* W, int64_t strideW,
                                         void* work, size_t workBytes, int* info, int batch);

/** bdSsyevdStridedBatched() for complex matrices. */
BD_API bdStatus_t bdCheevdStridedBatched(bdHandle_t handle, bdEigMode_t jobz, bdFillMode_t uplo, int n,
                                         bdComplex* A, int lda, int64_t strideA, float* W, int64_t strideW,
                                         void* work, size_t workBytes, int* info, int batch);

/** bdSsyevdStridedBatched() for complex matrices in double precision. */
BD_API bdStatus_t bdZheevdStridedBatched(bdHandle_t handle, bdEigMode_t jobz, bdFillMode_t uplo, int n,
                                         bdDoubleComplex* A, int lda, int64_t strideA, double* W,
                                         int64_t strideW, void* work, size_t workBytes, int* info, int batch);

/** Reports the workspace that either form of syevd needs; none for n <= 32. */
BD_API bdStatus_t bdSsyevdBatched_bufferSize(bdHandle_t handle, bdEigMode_t jobz, bdFillMode_t uplo, int n,
                                             int batch, size_t* bytes);

/** bdSsyevdBatched_bufferSize() in double precision. */
BD_API bdStatus_t bdDsyevdBatched_bufferSize(bdHandle_t handle, bdEigMode_t jobz, bdFillMode_t uplo, int n,
                                             int batch, size_t* bytes);

/** bdSsyevdBatched_bufferSize() for complex matrices. */
BD_API bdStatus_t bdCheevdBatched_bufferSize(bdHandle_t handle, bdEigMode_t jobz, bdFillMode_t uplo, int n,
                                             int batch, size_t* bytes);

/** bdSsyevdBatched_bufferSize() for complex matrices in double precision. */
BD_API bdStatus_t bdZheevdBatched_bufferSize(bdHandle_t handle, bdEigMode_t jobz, bdFillMode_t uplo, int n,
                                             int batch, size_t* bytes);

#ifdef __cplusplus
}
#endif

#endif
