// LAPACK's Fortran symbols (32-bit integers), selected by scalar type.
#pragma once

#include <cstddef>

namespace bd::host {

// Each trailing size_t is the hidden length of a character argument.
template <class T>
using Potrf = void(const char* uplo, const int* n, T* a, const int* lda, int* info, size_t);
template <class T>
using Potrs = void(const char* uplo, const int* n, const int* nrhs, const T* a, const int* lda, T* b,
                   const int* ldb, int* info, size_t);
template <class T>
using Syevd = void(const char* jobz, const char* uplo, const int* n, T* a, const int* lda, T* w, T* work,
                   const int* lwork, int* iwork, const int* liwork, int* info, size_t, size_t);

extern "C" {
Potrf<float> spotrf_;
Potrf<double> dpotrf_;
Potrs<float> spotrs_;
Potrs<double> dpotrs_;
Syevd<float> ssyevd_;
Syevd<double> dsyevd_;
}

template <class T>
struct Lapack;

template <>
struct Lapack<float> {
  static constexpr auto potrf = spotrf_;
  static constexpr auto potrs = spotrs_;
  static constexpr auto syevd = ssyevd_;
};

template <>
struct Lapack<double> {
  static constexpr auto potrf = dpotrf_;
  static constexpr auto potrs = dpotrs_;
  static constexpr auto syevd = dsyevd_;
};

inline const char* uplo_letter(bool upper) { return upper ? "U" : "L"; }

}  // namespace bd::host
