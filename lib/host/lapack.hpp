// The Fortran symbols of LAPACK and the BLAS (32-bit integers), selected by scalar type.
#pragma once

#include "core/scalar.hpp"

namespace bd::host {

// Each trailing size_t is the hidden length of a character argument.
template <class T>
using Potrf = void(const char* uplo, const int* n, T* a, const int* lda, int* info, size_t);
template <class T>
using Trsm = void(const char* side, const char* uplo, const char* trans, const char* diag, const int* m,
                  const int* n, const T* alpha, const T* a, const int* lda, T* b, const int* ldb, size_t,
                  size_t, size_t, size_t);
template <class T>
using Gemm = void(const char* transa, const char* transb, const int* m, const int* n, const int* k,
                  const T* alpha, const T* a, const int* lda, const T* b, const int* ldb, const T* beta, T* c,
                  const int* ldc, size_t, size_t);
template <class T>
using Syevd = void(const char* jobz, const char* uplo, const int* n, T* a, const int* lda, T* w, T* work,
                   const int* lwork, int* iwork, const int* liwork, int* info, size_t, size_t);
template <class R>
using Heevd = void(const char* jobz, const char* uplo, const int* n, Complex<R>* a, const int* lda, R* w,
                   Complex<R>* work, const int* lwork, R* rwork, const int* lrwork, int* iwork,
                   const int* liwork, int* info, size_t, size_t);

extern "C" {
Potrf<float> spotrf_;
Potrf<double> dpotrf_;
Potrf<Complex<float>> cpotrf_;
Potrf<Complex<double>> zpotrf_;
Trsm<float> strsm_;
Trsm<double> dtrsm_;
Trsm<Complex<float>> ctrsm_;
Trsm<Complex<double>> ztrsm_;
Gemm<float> sgemm_;
Gemm<double> dgemm_;
Gemm<Complex<float>> cgemm_;
Gemm<Complex<double>> zgemm_;
Syevd<float> ssyevd_;
Syevd<double> dsyevd_;
Heevd<float> cheevd_;
Heevd<double> zheevd_;
}

template <class T>
struct Lapack {
  static constexpr auto potrf = by_scalar<T>(spotrf_, dpotrf_, cpotrf_, zpotrf_);
  static constexpr auto trsm = by_scalar<T>(strsm_, dtrsm_, ctrsm_, ztrsm_);
  static constexpr auto gemm = by_scalar<T>(sgemm_, dgemm_, cgemm_, zgemm_);
  static constexpr auto syevd = by_scalar<T>(ssyevd_, dsyevd_, cheevd_, zheevd_);
};

inline const char* uplo_letter(bool upper) { return upper ? "U" : "L"; }

/// LAPACK promises to ignore the imaginary parts of a diagonal, but an optimised BLAS may multiply them by
/// zero.
template <class T>
void make_diagonal_real(int n, T* a, int lda) {
  if constexpr (kIsComplex<T>) {
    for (int k = 0; k < n; ++k) a[k * (int64_t{lda} + 1)].im = 0;
  }
}

}  // namespace bd::host
