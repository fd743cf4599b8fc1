/** @file
 * @brief The generalized eigensolver for a positive definite B (sygvd, hegvd).
 */
#ifndef BDSOLVE_GENERALIZED_H
#define BDSOLVE_GENERALIZED_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Solves the generalized eigenproblem of each symmetric A and positive definite B.
 *
 * The eigenvectors Z satisfy Z' B Z = I, or for `itype` 3, Z' inverse(B) Z = I.
 *
 * @param handle  The handle.
 * @param itype   1: A x = w B x. 2: A B x = w x. 3: B A x = w x.
 * @param jobz    Whether to compute Z.
 * @param uplo    The triangle that holds A and B.
 * @param n       The order of each matrix.
 * @param A       The matrices A. Z overwrites all n x n entries. Without vectors, or after a failure, what
 *                the routine may write is left unspecified.
 * @param lda     The leading dimension of A, at least max(1, n).
 * @param strideA Elements from one A to the next.
 * @param B       The matrices B, which their Cholesky factors overwrite.
 * @param ldb     The leading dimension of B, at least max(1, n).
 * @param strideB Elements from one B to the next.
 * @param W       Receives the eigenvalues of problem i, ascending, at `W + i * strideW`.
 * @param strideW At least n, unless the batch is 1.
 * @param info    One int per problem: 0; n + k if the k-th pivot of B fails; otherwise 1 if A holds NaN or
 *                Inf, or the reduced problem overflows. After a failure the eigenvalues are all NaN.
 * @param batch   The number of problems.
 */
BD_API bdStatus_t bdSsygvdStridedBatched(bdHandle_t handle, int itype, bdEigMode_t jobz, bdFillMode_t uplo,
                                         int n, float* A, int lda, int64_t strideA, float* B, int ldb,
                                         int64_t strideB, float* W, int64_t strideW, int* info, int batch);

/** bdSsygvdStridedBatched() in double precision. */
BD_API bdStatus_t bdDsygvdStridedBatched(bdHandle_t handle, int itype, bdEigMode_t jobz, bdFillMode_t uplo,
                                         int n, double* A, int lda, int64_t strideA, double* B, int ldb,
                                         int64_t strideB, double* W, int64_t strideW, int* info, int batch);

/** bdSsygvdStridedBatched() for complex matrices. */
BD_API bdStatus_t bdChegvdStridedBatched(bdHandle_t handle, int itype, bdEigMode_t jobz, bdFillMode_t uplo,
                                         int n, bdComplex* A, int lda, int64_t strideA, bdComplex* B, int ldb,
                                         int64_t strideB, float* W, int64_t strideW, int* info, int batch);

/** bdSsygvdStridedBatched() for complex matrices in double precision. */
BD_API bdStatus_t bdZhegvdStridedBatched(bdHandle_t handle, int itype, bdEigMode_t jobz, bdFillMode_t uplo,
                                         int n, bdDoubleComplex* A, int lda, int64_t strideA,
                                         bdDoubleComplex* B, int ldb, int64_t strideB, double* W,
                                         int64_t strideW, int* info, int batch);

/** Reports the workspace that bdSsygvdStridedBatched() needs from bdSetWorkspace(). */
BD_API bdStatus_t bdSsygvdBatched_bufferSize(bdHandle_t handle, int itype, bdEigMode_t jobz,
                                             bdFillMode_t uplo, int n, int batch, size_t* bytes);

/** bdSsygvdBatched_bufferSize() in double precision. */
BD_API bdStatus_t bdDsygvdBatched_bufferSize(bdHandle_t handle, int itype, bdEigMode_t jobz,
                                             bdFillMode_t uplo, int n, int batch, size_t* bytes);

/** bdSsygvdBatched_bufferSize() for complex matrices. */
BD_API bdStatus_t bdChegvdBatched_bufferSize(bdHandle_t handle, int itype, bdEigMode_t jobz,
                                             bdFillMode_t uplo, int n, int batch, size_t* bytes);

/** bdSsygvdBatched_bufferSize() for complex matrices in double precision. */
BD_API bdStatus_t bdZhegvdBatched_bufferSize(bdHandle_t handle, int itype, bdEigMode_t jobz,
                                             bdFillMode_t uplo, int n, int batch, size_t* bytes);

#ifdef __cplusplus
}
#endif

#endif
