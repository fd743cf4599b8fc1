! The generic routines for one element type. The module that includes this defines SCALAR, the real kind wp, and
! the c_ names of its C functions.
  use, intrinsic :: iso_c_binding, only: c_int, c_int64_t, c_null_ptr, c_ptr, c_size_t
  use bdsolve_c, only: BD_EIG_MODE_VECTOR
  use bdsolve_staging
  implicit none
  private
  public :: bd_potrf, bd_potrs, bd_syevd

  interface bd_potrf
    module procedure potrf
  end interface
  interface bd_potrs
    module procedure potrs
  end interface
  interface bd_syevd
    module procedure syevd
  end interface

contains

  !> Overwrites one triangle of each a(:, :, ...) with its Cholesky factor; info is 0 or the first bad pivot.
  subroutine potrf(handle, a, info, uplo, stat, errmsg)
    type(bd_handle), intent(in) :: handle
    SCALAR, contiguous, target, intent(inout) :: a(..)
    integer(c_int), contiguous, target, intent(out) :: info(..)
    character(*), intent(in), optional :: uplo
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(staged_call) :: task
    type(c_ptr) :: a_at, info_at
    integer(c_int) :: fill

    call task%start("bd_potrf", handle, shape(a))
    fill = task%fill_mode(uplo)
    call task%expect("info", shape(info), [integer ::])
    a_at = task%stage(a, storage_size(a), UPDATES)
    info_at = task%stage(info, storage_size(info), WRITES)
    if (task%ok()) call task%record(c_potrf(handle%ptr, fill, task%n, a_at, task%ld, task%stride, info_at, task%batch))
    call task%finish(stat, errmsg)
  end subroutine

  !> Overwrites b with the solutions of A x = b, given the factors from bd_potrf in a.
  subroutine potrs(handle, a, b, uplo, stat, errmsg)
    type(bd_handle), intent(in) :: handle
    SCALAR, contiguous, target, intent(in) :: a(..)
    SCALAR, contiguous, target, intent(inout) :: b(..)
    character(*), intent(in), optional :: uplo
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(staged_call) :: task
    type(c_ptr) :: a_at, b_at
    integer(c_int) :: fill, nrhs

    call task%start("bd_potrs", handle, shape(a))
    fill = task%fill_mode(uplo)
    nrhs = task%right_hand_sides(shape(b), rank(a))
    a_at = task%stage(a, storage_size(a), READS)
    b_at = task%stage(b, storage_size(b), UPDATES)
    if (task%ok()) call task%record(c_potrs(handle%ptr, fill, task%n, nrhs, a_at, task%ld, task%stride, &
                                            b_at, task%ld, int(task%n, c_int64_t)*nrhs, c_null_ptr, task%batch))
    call task%finish(stat, errmsg)
  end subroutine

  !> Gives ascending eigenvalues in w(:, ...) and, unless jobz is 'N', eigenvectors in the columns of a.
  !> info is 0, or 1 for a matrix that holds NaN or Inf.
  subroutine syevd(handle, a, w, info, jobz, uplo, stat, errmsg)
    type(bd_handle), intent(in) :: handle
    SCALAR, contiguous, target, intent(inout) :: a(..)
    real(wp), contiguous, target, intent(out) :: w(..)
    integer(c_int), contiguous, target, intent(out) :: info(..)
    character(*), intent(in), optional :: jobz, uplo
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(staged_call) :: task
    type(c_ptr) :: a_at, w_at, info_at
    integer(c_int) :: mode, fill

    call task%start("bd_syevd", handle, shape(a))
    mode = task%option("jobz", jobz, "NV", BD_EIG_MODE_VECTOR)
    fill = task%fill_mode(uplo)
    call task%expect("w", shape(w), [task%n])
    call task%expect("info", shape(info), [integer ::])
    a_at = task%stage(a, storage_size(a), merge(UPDATES, READS, mode == BD_EIG_MODE_VECTOR))
    w_at = task%stage(w, storage_size(w), WRITES)
    info_at = task%stage(info, storage_size(info), WRITES)
    if (task%ok()) call task%record(c_syevd(handle%ptr, mode, fill, task%n, a_at, task%ld, task%stride, w_at, &
                                            int(task%n, c_int64_t), c_null_ptr, 0_c_size_t, info_at, task%batch))
    call task%finish(stat, errmsg)
  end subroutine
