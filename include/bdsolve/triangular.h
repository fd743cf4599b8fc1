/** @file
 * @brief Solves with one side of a Cholesky factor (trtrs).
 */
#ifndef BDSOLVE_TRIANGULAR_H
#define BDSOLVE_TRIANGULAR_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Solves op(A) X = B for each triangular A with a real diagonal, such as a Cholesky factor.
 *
 * @param handle  The handle.
 * @param uplo    The triangle that holds A.
 * @param trans   Chooses op(A).
 * @param n       The order of each matrix.
 * @param nrhs    The number of right-hand sides of each system.
 * @param A       The triangles, which are only read.
 * @param lda     The leading dimension of A, at least max(1, n).
 * @param strideA Elements from one A to the next; may be 0.
 * @param B       The n x nrhs right-hand sides, which X overwrites.
 * @param ldb     The leading dimension of B, at least max(1, n).
 * @param strideB Elements from one B to the next.
 * @param info    One int per matrix: 0, or the 1-based index of the first zero on the diagonal, in which
 *                case B is kept.
 * @param batch   The number of matrices.
 */
BD_API bdStatus_t bdStrtrsStridedBatched(bdHandle_t handle, bdFillMode_t uplo, bdOperation_t trans, int n,
                                         int nrhs, const float* A, int lda, int64_t strideA, float* B,
                                         int ldb, int64_t strideB, int* info, int batch);

/** bdStrtrsStridedBatched() in double precision. */
BD_API bdStatus_t bdDtrtrsStridedBatched(bdHandle_t handle, bdFillMode_t uplo, bdOperation_t trans, int n,
                                         int nrhs, const double* A, int lda, int64_t strideA, double* B,
                                         int ldb, int64_t strideB, int* info, int batch);

/** bdStrtrsStridedBatched() for complex matrices. */
BD_API bdStatus_t bdCtrtrsStridedBatched(bdHandle_t handle, bdFillMode_t uplo, bdOperation_t trans, int n,
                                         int nrhs, const bdComplex* A, int lda, int64_t strideA, bdComplex* B,
                                         int ldb, int64_t strideB, int* info, int batch);

/** bdStrtrsStridedBatched() for complex matrices in double precision. */
BD_API bdStatus_t bdZtrtrsStridedBatched(bdHandle_t handle, bdFillMode_t uplo, bdOperation_t trans, int n,
                                         int nrhs, const bdDoubleComplex* A, int lda, int64_t strideA,
                                         bdDoubleComplex* B, int ldb, int64_t strideB, int* info, int batch);

/** Reports the workspace that bdStrtrsStridedBatched() needs from bdSetWorkspace(). */
BD_API bdStatus_t bdStrtrsBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, bdOperation_t trans, int n,
                                             int nrhs, int batch, size_t* bytes);

/** bdStrtrsBatched_bufferSize() in double precision. */
BD_API bdStatus_t bdDtrtrsBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, bdOperation_t trans, int n,
                                             int nrhs, int batch, size_t* bytes);

/** bdStrtrsBatched_bufferSize() for complex matrices. */
BD_API bdStatus_t bdCtrtrsBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, bdOperation_t trans, int n,
                                             int nrhs, int batch, size_t* bytes);

/** bdStrtrsBatched_bufferSize() for complex matrices in double precision. */
BD_API bdStatus_t bdZtrtrsBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, bdOperation_t trans, int n,
                                             int nrhs, int batch, size_t* bytes);

#ifdef __cplusplus
}
#endif

#endif
