/** @file
 * @brief Solves with a Cholesky factor (potrs), and with a positive definite matrix (posv).
 */
#ifndef BDSOLVE_SOLVE_H
#define BDSOLVE_SOLVE_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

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

/** bdSpotrsBatched() for complex matrices. */
BD_API bdStatus_t bdCpotrsBatched(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs, bdComplex* const A[],
                                  int lda, bdComplex* const B[], int ldb, int* info, int batch);

/** bdSpotrsBatched() for complex matrices in double precision. */
BD_API bdStatus_t bdZpotrsBatched(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs,
                                  bdDoubleComplex* const A[], int lda, bdDoubleComplex* const B[], int ldb,
                                  int* info, int batch);

/** bdSpotrsBatched() with system i at `A + i * strideA` and `B + i * strideB`. `strideA` may be 0. */
BD_API bdStatus_t bdSpotrsStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs,
                                         const float* A, int lda, int64_t strideA, float* B, int ldb,
                                         int64_t strideB, int* info, int batch);

/** bdSpotrsStridedBatched() in double precision. */
BD_API bdStatus_t bdDpotrsStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs,
                                         const double* A, int lda, int64_t strideA, double* B, int ldb,
                                         int64_t strideB, int* info, int batch);

/** bdSpotrsStridedBatched() for complex matrices. */
BD_API bdStatus_t bdCpotrsStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs,
                                         const bdComplex* A, int lda, int64_t strideA, bdComplex* B, int ldb,
                                         int64_t strideB, int* info, int batch);

/** bdSpotrsStridedBatched() for complex matrices in double precision. */
BD_API bdStatus_t bdZpotrsStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs,
                                         const bdDoubleComplex* A, int lda, int64_t strideA,
                                         bdDoubleComplex* B, int ldb, int64_t strideB, int* info, int batch);

/** Reports the workspace that either form of potrs needs from bdSetWorkspace(). */
BD_API bdStatus_t bdSpotrsBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs, int batch,
                                             size_t* bytes);

/** bdSpotrsBatched_bufferSize() in double precision. */
BD_API bdStatus_t bdDpotrsBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs, int batch,
                                             size_t* bytes);

/** bdSpotrsBatched_bufferSize() for complex matrices. */
BD_API bdStatus_t bdCpotrsBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs, int batch,
                                             size_t* bytes);

/** bdSpotrsBatched_bufferSize() for complex matrices in double precision. */
BD_API bdStatus_t bdZpotrsBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs, int batch,
                                             size_t* bytes);

/** Factors each positive definite matrix in place, and solves A X = B.
 *
 * @param handle  The handle.
 * @param uplo    The triangle that holds A and receives the factor.
 * @param n       The order of each matrix.
 * @param nrhs    The number of right-hand sides of each system.
 * @param A       The matrices.
 * @param lda     The leading dimension of A, at least max(1, n).
 * @param strideA Elements from one A to the next.
 * @param B       The n x nrhs right-hand sides. X overwrites B, unless A fails.
 * @param ldb     The leading dimension of B, at least max(1, n).
 * @param strideB Elements from one B to the next.
 * @param info    One int per matrix: bdSpotrfBatched()'s.
 * @param batch   The number of matrices.
 */
BD_API bdStatus_t bdSposvStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs, float* A,
                                        int lda, int64_t strideA, float* B, int ldb, int64_t strideB,
                                        int* info, int batch);

/** bdSposvStridedBatched() in double precision. */
BD_API bdStatus_t bdDposvStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs, double* A,
                                        int lda, int64_t strideA, double* B, int ldb, int64_t strideB,
                                        int* info, int batch);

/** bdSposvStridedBatched() for complex matrices. */
BD_API bdStatus_t bdCposvStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs, bdComplex* A,
                                        int lda, int64_t strideA, bdComplex* B, int ldb, int64_t strideB,
                                        int* info, int batch);

/** bdSposvStridedBatched() for complex matrices in double precision. */
BD_API bdStatus_t bdZposvStridedBatched(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs,
                                        bdDoubleComplex* A, int lda, int64_t strideA, bdDoubleComplex* B,
                                        int ldb, int64_t strideB, int* info, int batch);

/** Reports the workspace that bdSposvStridedBatched() needs from bdSetWorkspace(). */
BD_API bdStatus_t bdSposvBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs, int batch,
                                            size_t* bytes);

/** bdSposvBatched_bufferSize() in double precision. */
BD_API bdStatus_t bdDposvBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs, int batch,
                                            size_t* bytes);

/** bdSposvBatched_bufferSize() for complex matrices. */
BD_API bdStatus_t bdCposvBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs, int batch,
                                            size_t* bytes);

/** bdSposvBatched_bufferSize() for complex matrices in double precision. */
BD_API bdStatus_t bdZposvBatched_bufferSize(bdHandle_t handle, bdFillMode_t uplo, int n, int nrhs, int batch,
                                            size_t* bytes);

#ifdef __cplusplus
}
#endif

#endif
