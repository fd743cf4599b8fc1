/** @file
 * @brief Cholesky factorisation that shifts the diagonal of the matrices that fail (potrfJitter).
 */
#ifndef BDSOLVE_JITTER_H
#define BDSOLVE_JITTER_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Factors each A + s I into L, with the first s of 0, first, first * growth, ... that succeeds.
 *
 * Only the matrices that have failed are tried again, and the host never waits to learn which they are.
 *
 * @param handle  The handle.
 * @param uplo    The triangle that holds A, and that of L which receives the factor.
 * @param n       The order of each matrix.
 * @param A       The matrices, which are only read.
 * @param lda     The leading dimension of A, at least max(1, n).
 * @param strideA Elements from one A to the next; may be 0.
 * @param L       Receives the factors. It must not overlap A.
 * @param ldl     The leading dimension of L, at least max(1, n).
 * @param strideL Elements from one L to the next.
 * @param first   The first shift after 0; positive.
 * @param growth  The ratio of each later shift to the one before; at least 1.
 * @param retries The most shifts to try after 0, from 0 to 100. The last must be finite.
 * @param shift   One per matrix: the last shift that was tried.
 * @param info    One int per matrix: bdSpotrfBatched()'s, for that shift.
 * @param batch   The number of matrices.
 */
BD_API bdStatus_t bdSpotrfJitterStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n, const float* A,
                                               int lda, int64_t strideA, float* L, int ldl, int64_t strideL,
                                               float first, float growth, int retries, float* shift,
                                               int* info, int batch);

/** bdSpotrfJitterStridedBatched() in double precision. */
BD_API bdStatus_t bdDpotrfJitterStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n, const double* A,
                                               int lda, int64_t strideA, double* L, int ldl, int64_t strideL,
                                               double first, double growth, int retries, double* shift,
                                               int* info, int batch);

/** bdSpotrfJitterStridedBatched() for complex matrices. */
BD_API bdStatus_t bdCpotrfJitterStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n,
                                               const bdComplex* A, int lda, int64_t strideA, bdComplex* L,
                                               int ldl, int64_t strideL, float first, float growth,
                                               int retries, float* shift, int* info, int batch);

/** bdSpotrfJitterStridedBatched() for complex matrices in double precision. */
BD_API bdStatus_t bdZpotrfJitterStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n,
                                               const bdDoubleComplex* A, int lda, int64_t strideA,
                                               bdDoubleComplex* L, int ldl, int64_t strideL, double first,
                                               double growth, int retries, double* shift, int* info,
                                               int batch);

/** Reports the workspace that bdSpotrfJitterStridedBatched() needs from bdSetWorkspace(). */
BD_API bdStatus_t bdSpotrfJitterBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int batch,
                                                   size_t* bytes);

/** bdSpotrfJitterBatched_bufferSize() in double precision. */
BD_API bdStatus_t bdDpotrfJitterBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int batch,
                                                   size_t* bytes);

/** bdSpotrfJitterBatched_bufferSize() for complex matrices. */
BD_API bdStatus_t bdCpotrfJitterBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int batch,
                                                   size_t* bytes);

/** bdSpotrfJitterBatched_bufferSize() for complex matrices in double precision. */
BD_API bdStatus_t bdZpotrfJitterBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int batch,
                                                   size_t* bytes);

#ifdef __cplusplus
}
#endif

#endif
