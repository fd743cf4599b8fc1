/** @file
 * @brief The inverse (potri) and the log-determinant (pologdet) of a matrix, from its Cholesky factor.
 */
#ifndef BDSOLVE_INVERSE_H
#define BDSOLVE_INVERSE_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Replaces each Cholesky factor by the same triangle of the inverse of the matrix that was factored.
 *
 * @param handle  The handle.
 * @param uplo    The triangle that holds the factor.
 * @param n       The order of each matrix.
 * @param A       The factors from bdSpotrfBatched().
 * @param lda     The leading dimension of A, at least max(1, n).
 * @param strideA Elements from one A to the next.
 * @param info    One int per matrix: 0, or the 1-based index of the first zero on the diagonal, in which
 *                case A is kept.
 * @param batch   The number of matrices.
 */
BD_API bdStatus_t bdSpotriStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n, float* A, int lda,
                                         int64_t strideA, int* info, int batch);

/** bdSpotriStridedBatched() in double precision. */
BD_API bdStatus_t bdDpotriStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n, double* A, int lda,
                                         int64_t strideA, int* info, int batch);

/** bdSpotriStridedBatched() for complex matrices. */
BD_API bdStatus_t bdCpotriStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n, bdComplex* A, int lda,
                                         int64_t strideA, int* info, int batch);

/** bdSpotriStridedBatched() for complex matrices in double precision. */
BD_API bdStatus_t bdZpotriStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n, bdDoubleComplex* A,
                                         int lda, int64_t strideA, int* info, int batch);

/** Reports the workspace that bdSpotriStridedBatched() needs from bdSetWorkspace(). */
BD_API bdStatus_t bdSpotriBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int batch,
                                             size_t* bytes);

/** bdSpotriBatched_bufferSize() in double precision. */
BD_API bdStatus_t bdDpotriBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int batch,
                                             size_t* bytes);

/** bdSpotriBatched_bufferSize() for complex matrices. */
BD_API bdStatus_t bdCpotriBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int batch,
                                             size_t* bytes);

/** bdSpotriBatched_bufferSize() for complex matrices in double precision. */
BD_API bdStatus_t bdZpotriBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int batch,
                                             size_t* bytes);

/** Computes the natural logarithm of the determinant of each matrix, given its Cholesky factor.
 *
 * @param handle  The handle.
 * @param n       The order of each matrix.
 * @param A       The factors, in either triangle. Only their diagonals are read.
 * @param lda     The leading dimension of A, at least max(1, n).
 * @param strideA Elements from one A to the next; may be 0.
 * @param logdet  One per matrix: twice the sum of log |A(i, i)|, and so 0 for n = 0.
 * @param batch   The number of matrices.
 */
BD_API bdStatus_t bdSpologdetStridedBatched(bdHandle_t handle, int n, const float* A, int lda,
                                            int64_t strideA, float* logdet, int batch);

/** bdSpologdetStridedBatched() in double precision. */
BD_API bdStatus_t bdDpologdetStridedBatched(bdHandle_t handle, int n, const double* A, int lda,
                                            int64_t strideA, double* logdet, int batch);

/** bdSpologdetStridedBatched() for complex matrices. */
BD_API bdStatus_t bdCpologdetStridedBatched(bdHandle_t handle, int n, const bdComplex* A, int lda,
                                            int64_t strideA, float* logdet, int batch);

/** bdSpologdetStridedBatched() for complex matrices in double precision. */
BD_API bdStatus_t bdZpologdetStridedBatched(bdHandle_t handle, int n, const bdDoubleComplex* A, int lda,
                                            int64_t strideA, double* logdet, int batch);

/** Reports the workspace that bdSpologdetStridedBatched() needs from bdSetWorkspace(). */
BD_API bdStatus_t bdSpologdetBatched_bufferSize(bdHandle_t handle, int n, int batch, size_t* bytes);

/** bdSpologdetBatched_bufferSize() in double precision. */
BD_API bdStatus_t bdDpologdetBatched_bufferSize(bdHandle_t handle, int n, int batch, size_t* bytes);

/** bdSpologdetBatched_bufferSize() for complex matrices. */
BD_API bdStatus_t bdCpologdetBatched_bufferSize(bdHandle_t handle, int n, int batch, size_t* bytes);

/** bdSpologdetBatched_bufferSize() for complex matrices in double precision. */
BD_API bdStatus_t bdZpologdetBatched_bufferSize(bdHandle_t handle, int n, int batch, size_t* bytes);

#ifdef __cplusplus
}
#endif

#endif
