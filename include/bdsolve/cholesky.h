/** @file
 * @brief Cholesky factorisation (potrf) and solves with the factor (potrs).
 */
#ifndef BDSOLVE_CHOLESKY_H
#define BDSOLVE_CHOLESKY_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Factors each positive definite matrix in place, as A = L L' (lower) or A = U' U (upper).
 *
 * @param handle The handle.
 * @param uplo   The triangle that holds A and receives the factor.
 * @param n      The order of each matrix.
 * @param A      `batch` pointers, one to each matrix.
 * @param lda    The leading dimension, at least max(1, n).
 * @param info   One int per matrix: 0, or the 1-based index of the first pivot that is not positive and
 *               finite. The leading block before that pivot is then factored, and the rest of the triangle
 *               is unspecified.
 * @param batch  The number of matrices.
 */
BD_API bdStatus_t bdSpotrfBatched(bdHandle_t handle, bdFillMode_t uplo, int n, float* const A[], int lda,
                                  int* info, int batch);

/** bdSpotrfBatched() in double precision. */
BD_API bdStatus_t bdDpotrfBatched(bdHandle_t handle, bdFillMode_t uplo, int n, double* const A[], int lda,
                                  int* info, int batch);

/** bdSpotrfBatched() with matrix i at `A + i * strideA`. */
BD_API bdStatus_t bdSpotrfStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n, float* A, int lda,
                                         int64_t strideA, int* info, int batch);

/** bdSpotrfStridedBatched() in double precision. */
BD_API bdStatus_t bdDpotrfStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n, double* A, int lda,
                                         int64_t strideA, int* info, int batch);

/** Reports the workspace that either form of potrf needs from bdSetWorkspace(); none for n <= 64. */
BD_API bdStatus_t bdSpotrfBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int batch,
                                             size_t* bytes);

/** bdSpotrfBatched_bufferSize() in double precision. */
BD_API bdStatus_t bdDpotrfBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int batch,
                                             size_t* bytes);

/** Solves A X = B for each matrix, given its Cholesky factor.
 *
 * @param handle The handle.
 * @param uplo   The triangle that holds the factor.
 * @param n      The order of each matrix.
 * @param nrhs   The number of right-hand sides of each system.
 * @param A      `batch` pointers, one to each factor from bdSpotrfBatched(). The factors are only read.
 * @param lda    The leading dimension of the factors, at least max(1, n).
 * @param B      `batch` pointers, one to each n x nrhs matrix B, which X overwrites.
 * @param ldb    The leading dimension of B, at least max(1, n).
 * @param info   One int for the whole call, set to 0, as in cuSOLVER. May be null.
 * @param batch  The number of systems.
 */
BD_API bdStatus_t bdSpotrsBatched(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs, float* const A[],
                                  int lda, float* const B[], int ldb, int* info, int batch);

/** bdSpotrsBatched() in double precision. */
BD_API bdStatus_t bdDpotrsBatched(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs, double* const A[],
                                  int lda, double* const B[], int ldb, int* info, int batch);

/** bdSpotrsBatched() with system i at `A + i * strideA` and `B + i * strideB`. `strideA` may be 0. */
BD_API bdStatus_t bdSpotrsStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs,
                                         const float* A, int lda, int64_t strideA, float* B, int ldb,
                                         int64_t strideB, int* info, int batch);

/** bdSpotrsStridedBatched() in double precision. */
BD_API bdStatus_t bdDpotrsStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs,
                                         const double* A, int lda, int64_t strideA, double* B, int ldb,
                                         int64_t strideB, int* info, int batch);

/** Reports the workspace that either form of potrs needs from bdSetWorkspace(). */
BD_API bdStatus_t bdSpotrsBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs, int batch,
                                             size_t* bytes);

/** bdSpotrsBatched_bufferSize() in double precision. */
BD_API bdStatus_t bdDpotrsBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs, int batch,
                                             size_t* bytes);

#ifdef __cplusplus
}
#endif

#endif
