// The C entries for the eigensolvers and matrix powers. Each macro defines one routine's entries for one
// type.
#include "api/call.hpp"

using namespace bd;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names

#define BD_DEFINE_SYEVD(T, R, batched, strided_batched, buffer_size)                                       \
  bdStatus_t batched(bdHandle_t handle, bdEigMode_t jobz, bdFillMode_t uplo, int n, T* const A[], int lda, \
                     R* W, int64_t strideW, void* work, size_t workBytes, int* info, int batch) {          \
    return solve(handle, __func__,                                                                         \
                 SyevdProblem{shape_of<T>(n, batch), jobz, uplo, pointer_array(A, lda),                    \
                              strided(W, n, strideW), info},                                               \
                 {work, workBytes});                                                                       \
  }                                                                                                        \
  bdStatus_t strided_batched(bdHandle_t handle, bdEigMode_t jobz, bdFillMode_t uplo, int n, T* A, int lda, \
                             int64_t strideA, R* W, int64_t strideW, void* work, size_t workBytes,         \
                             int* info, int batch) {                                                       \
    return solve(handle, __func__,                                                                         \
                 SyevdProblem{shape_of<T>(n, batch), jobz, uplo, strided(A, lda, strideA),                 \
                              strided(W, n, strideW), info},                                               \
                 {work, workBytes});                                                                       \
  }                                                                                                        \
  bdStatus_t buffer_size(bdHandle_t handle, bdEigMode_t jobz, bdFillMode_t uplo, int n, int batch,         \
                         size_t* bytes) {                                                                  \
    return query_workspace(handle, __func__, SyevdProblem{shape_of<T>(n, batch), jobz, uplo}, bytes);      \
  }

BD_DEFINE_SYEVD(float, float, bdSsyevdBatched, bdSsyevdStridedBatched, bdSsyevdBatched_bufferSize)
BD_DEFINE_SYEVD(double, double, bdDsyevdBatched, bdDsyevdStridedBatched, bdDsyevdBatched_bufferSize)
BD_DEFINE_SYEVD(bdComplex, float, bdCheevdBatched, bdCheevdStridedBatched, bdCheevdBatched_bufferSize)
BD_DEFINE_SYEVD(bdDoubleComplex, double, bdZheevdBatched, bdZheevdStridedBatched, bdZheevdBatched_bufferSize)

#define BD_DEFINE_SYGVD(T, R, strided_batched, buffer_size)                                                  \
  bdStatus_t strided_batched(bdHandle_t handle, int itype, bdEigMode_t jobz, bdFillMode_t uplo, int n, T* A, \
                             int lda, int64_t strideA, T* B, int ldb, int64_t strideB, R* W,                 \
                             int64_t strideW, int* info, int batch) {                                        \
    return solve(handle, __func__,                                                                           \
                 SygvdProblem{shape_of<T>(n, batch), itype, jobz, uplo, strided(A, lda, strideA),            \
                              strided(B, ldb, strideB), strided(W, n, strideW), info});                      \
  }                                                                                                          \
  bdStatus_t buffer_size(bdHandle_t handle, int itype, bdEigMode_t jobz, bdFillMode_t uplo, int n,           \
                         int batch, size_t* bytes) {                                                         \
    return query_workspace(handle, __func__, SygvdProblem{shape_of<T>(n, batch), itype, jobz, uplo}, bytes); \
  }

BD_DEFINE_SYGVD(float, float, bdSsygvdStridedBatched, bdSsygvdBatched_bufferSize)
BD_DEFINE_SYGVD(double, double, bdDsygvdStridedBatched, bdDsygvdBatched_bufferSize)
BD_DEFINE_SYGVD(bdComplex, float, bdChegvdStridedBatched, bdChegvdBatched_bufferSize)
BD_DEFINE_SYGVD(bdDoubleComplex, double, bdZhegvdStridedBatched, bdZhegvdBatched_bufferSize)

#define BD_DEFINE_SYPOW(T, R, strided_batched, buffer_size)                                                \
  bdStatus_t strided_batched(bdHandle_t handle, bdFillMode_t uplo, int n, T* A, int lda, int64_t strideA,  \
                             R shift, R floor, R power, int* info, int batch) {                            \
    return solve(                                                                                          \
        handle, __func__,                                                                                  \
        SypowProblem{shape_of<T>(n, batch), uplo, strided(A, lda, strideA), {shift, floor, power}, info}); \
  }                                                                                                        \
  bdStatus_t buffer_size(bdHandle_t handle, bdFillMode_t uplo, int n, int batch, size_t* bytes) {          \
    return query_workspace(handle, __func__, SypowProblem{shape_of<T>(n, batch), uplo}, bytes);            \
  }

BD_DEFINE_SYPOW(float, float, bdSsypowStridedBatched, bdSsypowBatched_bufferSize)
BD_DEFINE_SYPOW(double, double, bdDsypowStridedBatched, bdDsypowBatched_bufferSize)
BD_DEFINE_SYPOW(bdComplex, float, bdChepowStridedBatched, bdChepowBatched_bufferSize)
BD_DEFINE_SYPOW(bdDoubleComplex, double, bdZhepowStridedBatched, bdZhepowBatched_bufferSize)

// NOLINTEND(bugprone-macro-parentheses)
