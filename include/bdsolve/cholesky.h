/** @file
 * @brief Cholesky factorisation (potrf).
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

/** bdSpotrfBatched() for complex matrices. */
BD_API bdStatus_t bdCpotrfBatched(bdHandle_t handle, bdFillMode_t uplo, int n, bdComplex* const A[], int lda,
                                  int* info, int batch);

/** bdSpotrfBatched() for complex matrices in double precision. */
BD_API bdStatus_t bdZpotrfBatched(bdHandle_t handle, bdFillMode_t uplo, int n, bdDoubleComplex* const A[],
                                  int lda, int* info, int batch);

/** bdSpotrfBatched() with matrix i at `A + i * strideA`. */
BD_API bdStatus_t bdSpotrfStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n, float* A, int lda,
                                         int64_t strideA, int* info, int batch);

/** bdSpotrfStridedBatched() in double precision. */
BD_API bdStatus_t bdDpotrfStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n, double* A, int lda,
                                         int64_t strideA, int* info, int batch);

/** bdSpotrfStridedBatched() for complex matrices. */
BD_API bdStatus_t bdCpotrfStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n, bdComplex* A, int lda,
                                         int64_t strideA, int* info, int batch);

/** bdSpotrfStridedBatched() for complex matrices in double precision. */
BD_API bdStatus_t bdZpotrfStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n, bdDoubleComplex* A,
                                         int lda, int64_t strideA, int* info, int batch);

/** Reports the workspace that either form of potrf needs from bdSetWorkspace(); none for n <= 64. */
BD_API bdStatus_t bdSpotrfBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int batch,
                                             size_t* bytes);

/** bdSpotrfBatched_bufferSize() in double precision. */
BD_API bdStatus_t bdDpotrfBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int batch,
                                             size_t* bytes);

/** bdSpotrfBatched_bufferSize() for complex matrices. */
BD_API bdStatus_t bdCpotrfBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int batch,
                                             size_t* bytes);

/** bdSpotrfBatched_bufferSize() for complex matrices in double precision. */
BD_API bdStatus_t bdZpotrfBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int batch,
                                             size_t* bytes);

#ifdef __cplusplus
}
#endif

#endif
