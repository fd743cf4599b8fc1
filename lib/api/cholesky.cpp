// The C entries for the factorisations, and what is read off a factor. Each macro defines one routine's
// entries for one type.
#include "api/call.hpp"

using namespace bd;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names

#define BD_DEFINE_POTRF(T, batched, strided_batched, buffer_size)                                           \
  bdStatus_t batched(bdHandle_t handle, bdFillMode_t uplo, int n, T* const A[], int lda, int* info,         \
                     int batch) {                                                                           \
    return solve(handle, __func__, PotrfProblem{shape_of<T>(n, batch), uplo, pointer_array(A, lda), info}); \
  }                                                                                                         \
  bdStatus_t strided_batched(bdHandle_t handle, bdFillMode_t uplo, int n, T* A, int lda, int64_t strideA,   \
                             int* info, int batch) {                                                        \
    return solve(handle, __func__,                                                                          \
                 PotrfProblem{shape_of<T>(n, batch), uplo, strided(A, lda, strideA), info});                \
  }                                                                                                         \
  bdStatus_t buffer_size(bdHandle_t handle, bdFillMode_t uplo, int n, int batch, size_t* bytes) {           \
    return query_workspace(handle, __func__, PotrfProblem{shape_of<T>(n, batch), uplo}, bytes);             \
  }

BD_DEFINE_POTRF(float, bdSpotrfBatched, bdSpotrfStridedBatched, bdSpotrfBatched_bufferSize)
BD_DEFINE_POTRF(double, bdDpotrfBatched, bdDpotrfStridedBatched, bdDpotrfBatched_bufferSize)
BD_DEFINE_POTRF(bdComplex, bdCpotrfBatched, bdCpotrfStridedBatched, bdCpotrfBatched_bufferSize)
BD_DEFINE_POTRF(bdDoubleComplex, bdZpotrfBatched, bdZpotrfStridedBatched, bdZpotrfBatched_bufferSize)

#define BD_DEFINE_POTRF_JITTER(T, R, strided_batched, buffer_size)                                \
  bdStatus_t strided_batched(bdHandle_t handle, bdFillMode_t uplo, int n, const T* A, int lda,    \
                             int64_t strideA, T* L, int ldl, int64_t strideL, R first, R growth,  \
                             int retries, R* shift, int* info, int batch) {                       \
    return solve(handle, __func__,                                                                \
                 JitterProblem{shape_of<T>(n, batch),                                             \
                               uplo,                                                              \
                               strided(A, lda, strideA),                                          \
                               strided(L, ldl, strideL),                                          \
                               {first, growth, retries},                                          \
                               shift,                                                             \
                               info});                                                            \
  }                                                                                               \
  bdStatus_t buffer_size(bdHandle_t handle, bdFillMode_t uplo, int n, int batch, size_t* bytes) { \
    return query_workspace(handle, __func__, JitterProblem{shape_of<T>(n, batch), uplo}, bytes);  \
  }

BD_DEFINE_POTRF_JITTER(float, float, bdSpotrfJitterStridedBatched, bdSpotrfJitterBatched_bufferSize)
BD_DEFINE_POTRF_JITTER(double, double, bdDpotrfJitterStridedBatched, bdDpotrfJitterBatched_bufferSize)
BD_DEFINE_POTRF_JITTER(bdComplex, float, bdCpotrfJitterStridedBatched, bdCpotrfJitterBatched_bufferSize)
BD_DEFINE_POTRF_JITTER(bdDoubleComplex, double, bdZpotrfJitterStridedBatched,
                       bdZpotrfJitterBatched_bufferSize)

#define BD_DEFINE_POTRI(T, strided_batched, buffer_size)                                                  \
  bdStatus_t strided_batched(bdHandle_t handle, bdFillMode_t uplo, int n, T* A, int lda, int64_t strideA, \
                             int* info, int batch) {                                                      \
    return solve(handle, __func__,                                                                        \
                 PotriProblem{shape_of<T>(n, batch), uplo, strided(A, lda, strideA), info});              \
  }                                                                                                       \
  bdStatus_t buffer_size(bdHandle_t handle, bdFillMode_t uplo, int n, int batch, size_t* bytes) {         \
    return query_workspace(handle, __func__, PotriProblem{shape_of<T>(n, batch), uplo}, bytes);           \
  }

BD_DEFINE_POTRI(float, bdSpotriStridedBatched, bdSpotriBatched_bufferSize)
BD_DEFINE_POTRI(double, bdDpotriStridedBatched, bdDpotriBatched_bufferSize)
BD_DEFINE_POTRI(bdComplex, bdCpotriStridedBatched, bdCpotriBatched_bufferSize)
BD_DEFINE_POTRI(bdDoubleComplex, bdZpotriStridedBatched, bdZpotriBatched_bufferSize)

#define BD_DEFINE_POLOGDET(T, R, strided_batched, buffer_size)                                              \
  bdStatus_t strided_batched(bdHandle_t handle, int n, const T* A, int lda, int64_t strideA, R* logdet,     \
                             int batch) {                                                                   \
    return solve(handle, __func__, LogdetProblem{shape_of<T>(n, batch), strided(A, lda, strideA), logdet}); \
  }                                                                                                         \
  bdStatus_t buffer_size(bdHandle_t handle, int n, int batch, size_t* bytes) {                              \
    return query_workspace(handle, __func__, LogdetProblem{shape_of<T>(n, batch)}, bytes);                  \
  }

BD_DEFINE_POLOGDET(float, float, bdSpologdetStridedBatched, bdSpologdetBatched_bufferSize)
BD_DEFINE_POLOGDET(double, double, bdDpologdetStridedBatched, bdDpologdetBatched_bufferSize)
BD_DEFINE_POLOGDET(bdComplex, float, bdCpologdetStridedBatched, bdCpologdetBatched_bufferSize)
BD_DEFINE_POLOGDET(bdDoubleComplex, double, bdZpologdetStridedBatched, bdZpologdetBatched_bufferSize)

// NOLINTEND(bugprone-macro-parentheses)
