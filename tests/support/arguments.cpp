#include "support/arguments.hpp"

#include "support/harness.hpp"

namespace bd::test {
namespace {

template <class T>
bdStatus_t call_entry(bdHandle_t handle, const Arguments& x) {
  using E = Entries<T>;
  const int n = x.shape.n;
  const int batch = x.shape.batch;
  auto* a = static_cast<T*>(x.a);
  auto* b = static_cast<T*>(x.b);
  auto* a_array = static_cast<T**>(x.a);
  auto* b_array = static_cast<T**>(x.b);
  if (x.routine == Routine::potrf) {
    return x.pointer_arrays ? E::potrf(handle, x.uplo, n, a_array, x.lda, x.info, batch)
                            : E::potrf_strided(handle, x.uplo, n, a, x.lda, x.stride_a, x.info, batch);
  }
  if (x.routine == Routine::potrs) {
    return x.pointer_arrays
               ? E::potrs(handle, x.uplo, n, x.nrhs, a_array, x.lda, b_array, x.ldb, x.info, batch)
               : E::potrs_strided(handle, x.uplo, n, x.nrhs, a, x.lda, x.stride_a, b, x.ldb, x.stride_b,
                                  x.info, batch);
  }
  return x.pointer_arrays ? E::syevd(handle, x.jobz, x.uplo, n, a_array, x.lda, b, x.stride_b, x.work,
                                     x.work_bytes, x.info, batch)
                          : E::syevd_strided(handle, x.jobz, x.uplo, n, a, x.lda, x.stride_a, b, x.stride_b,
                                             x.work, x.work_bytes, x.info, batch);
}

}  // namespace

bdStatus_t Arguments::call(bdHandle_t handle) const {
  return with_scalar(shape.type, [&](auto zero) { return call_entry<decltype(zero)>(handle, *this); });
}

bdStatus_t Arguments::query(bdHandle_t handle, size_t* bytes) const {
  return with_scalar(shape.type, [&](auto zero) {
    using E = Entries<decltype(zero)>;
    if (routine == Routine::potrf) return E::potrf_size(handle, uplo, shape.n, shape.batch, bytes);
    if (routine == Routine::potrs) return E::potrs_size(handle, uplo, shape.n, nrhs, shape.batch, bytes);
    return E::syevd_size(handle, jobz, uplo, shape.n, shape.batch, bytes);
  });
}

std::string Arguments::entry() const {
  const char* prefix = with_scalar(shape.type, [](auto zero) { return Entries<decltype(zero)>::prefix; });
  return prefix + name_of(routine) + (pointer_arrays ? "Batched" : "StridedBatched");
}

std::string Arguments::describe() const {
  std::string out =
      text(entry(), " n=", shape.n, " batch=", shape.batch, uplo == BD_FILL_MODE_UPPER ? " upper" : " lower",
           " lda=", lda, " strideA=", stride_a);
  if (routine == Routine::potrs) out += text(" nrhs=", nrhs, " ldb=", ldb, " strideB=", stride_b);
  if (routine == Routine::syevd) {
    out += text(jobz == BD_EIG_MODE_VECTOR ? " vectors" : " values", " strideW=", stride_b);
  }
  return out;
}

}  // namespace bd::test
