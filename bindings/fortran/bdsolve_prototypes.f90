!> The prototypes that several functions of the C ABI share, since their pointers are untyped here.
module bdsolve_prototypes
  use, intrinsic :: iso_c_binding, only: c_double, c_float, c_int, c_int64_t, c_ptr, c_size_t
  implicit none

  abstract interface
    integer(c_int) function handle_alone(handle) bind(c)
      import
      type(c_ptr), value :: handle
    end function
    integer(c_int) function set_int(handle, setting) bind(c)
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: setting
    end function
    integer(c_int) function get_int(handle, setting) bind(c)
      import
      type(c_ptr), value :: handle
      integer(c_int), intent(out) :: setting
    end function

    integer(c_int) function potrf_pointers(handle, uplo, n, A, lda, info, batch) bind(c)
      import
      type(c_ptr), value :: handle, A, info
      integer(c_int), value :: uplo, n, lda, batch
    end function
    integer(c_int) function potrf_strided(handle, uplo, n, A, lda, strideA, info, batch) bind(c)
      import
      type(c_ptr), value :: handle, A, info
      integer(c_int), value :: uplo, n, lda, batch
      integer(c_int64_t), value :: strideA
    end function
    integer(c_int) function potrs_pointers(handle, uplo, n, nrhs, A, lda, B, ldb, info, batch) bind(c)
      import
      type(c_ptr), value :: handle, A, B, info
      integer(c_int), value :: uplo, n, nrhs, lda, ldb, batch
    end function
    integer(c_int) function potrs_strided(handle, uplo, n, nrhs, A, lda, strideA, B, ldb, strideB, info, &
                                          batch) bind(c)
      import
      type(c_ptr), value :: handle, A, B, info
      integer(c_int), value :: uplo, n, nrhs, lda, ldb, batch
      integer(c_int64_t), value :: strideA, strideB
    end function
    integer(c_int) function syevd_pointers(handle, jobz, uplo, n, A, lda, W, strideW, work, workBytes, info, &
                                           batch) bind(c)
      import
      type(c_ptr), value :: handle, A, W, work, info
      integer(c_int), value :: jobz, uplo, n, lda, batch
      integer(c_int64_t), value :: strideW
      integer(c_size_t), value :: workBytes
    end function
    integer(c_int) function syevd_strided(handle, jobz, uplo, n, A, lda, strideA, W, strideW, work, workBytes, &
                                          info, batch) bind(c)
      import
      type(c_ptr), value :: handle, A, W, work, info
      integer(c_int), value :: jobz, uplo, n, lda, batch
      integer(c_int64_t), value :: strideA, strideW
      integer(c_size_t), value :: workBytes
    end function
    integer(c_int) function trtrs_strided(handle, uplo, trans, n, nrhs, A, lda, strideA, B, ldb, strideB, &
                                          info, batch) bind(c)
      import
      type(c_ptr), value :: handle, A, B, info
      integer(c_int), value :: uplo, trans, n, nrhs, lda, ldb, batch
      integer(c_int64_t), value :: strideA, strideB
    end function
    integer(c_int) function pologdet_strided(handle, n, A, lda, strideA, logdet, batch) bind(c)
      import
      type(c_ptr), value :: handle, A, logdet
      integer(c_int), value :: n, lda, batch
      integer(c_int64_t), value :: strideA
    end function
    integer(c_int) function sygvd_strided(handle, itype, jobz, uplo, n, A, lda, strideA, B, ldb, strideB, &
                                          W, strideW, info, batch) bind(c)
      import
      type(c_ptr), value :: handle, A, B, W, info
      integer(c_int), value :: itype, jobz, uplo, n, lda, ldb, batch
      integer(c_int64_t), value :: strideA, strideB, strideW
    end function
    integer(c_int) function jitter_float(handle, uplo, n, A, lda, strideA, L, ldl, strideL, first, &
                                         growth, retries, shift, info, batch) bind(c)
      import
      type(c_ptr), value :: handle, A, L, shift, info
      integer(c_int), value :: uplo, n, lda, ldl, retries, batch
      integer(c_int64_t), value :: strideA, strideL
      real(c_float), value :: first, growth
    end function
    integer(c_int) function sypow_float(handle, uplo, n, A, lda, strideA, shift, floor, power, info, &
                                        batch) bind(c)
      import
      type(c_ptr), value :: handle, A, info
      integer(c_int), value :: uplo, n, lda, batch
      integer(c_int64_t), value :: strideA
      real(c_float), value :: shift, floor, power
    end function
    integer(c_int) function jitter_double(handle, uplo, n, A, lda, strideA, L, ldl, strideL, first, &
                                          growth, retries, shift, info, batch) bind(c)
      import
      type(c_ptr), value :: handle, A, L, shift, info
      integer(c_int), value :: uplo, n, lda, ldl, retries, batch
      integer(c_int64_t), value :: strideA, strideL
      real(c_double), value :: first, growth
    end function
    integer(c_int) function sypow_double(handle, uplo, n, A, lda, strideA, shift, floor, power, info, &
                                         batch) bind(c)
      import
      type(c_ptr), value :: handle, A, info
      integer(c_int), value :: uplo, n, lda, batch
      integer(c_int64_t), value :: strideA
      real(c_double), value :: shift, floor, power
    end function

    ! Size queries, by the number of their routine's modes and sizes.
    integer(c_int) function query_1(handle, n, batch, bytes) bind(c)
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: n, batch
      integer(c_size_t), intent(out) :: bytes
    end function
    integer(c_int) function query_2(handle, first, second, batch, bytes) bind(c)
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: first, second, batch
      integer(c_size_t), intent(out) :: bytes
    end function
    integer(c_int) function query_3(handle, first, second, third, batch, bytes) bind(c)
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: first, second, third, batch
      integer(c_size_t), intent(out) :: bytes
    end function
    integer(c_int) function query_4(handle, first, second, third, fourth, batch, bytes) bind(c)
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: first, second, third, fourth, batch
      integer(c_size_t), intent(out) :: bytes
    end function
  end interface
end module
