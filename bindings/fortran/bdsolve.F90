#define SCALAR real(wp)

module bdsolve_real32
  use, intrinsic :: iso_c_binding, only: wp => c_float
  use bdsolve_c, only: c_potrf => bdSpotrfStridedBatched, c_potrs => bdSpotrsStridedBatched, &
                       c_syevd => bdSsyevdStridedBatched
#include "bdsolve_routines.inc"
end module

module bdsolve_real64
  use, intrinsic :: iso_c_binding, only: wp => c_double
  use bdsolve_c, only: c_potrf => bdDpotrfStridedBatched, c_potrs => bdDpotrsStridedBatched, &
                       c_syevd => bdDsyevdStridedBatched
#include "bdsolve_routines.inc"
end module

!> The one module to use: generic routines on ordinary arrays, and the C ABI for data that stays on the GPU.
module bdsolve
  use bdsolve_c
  use bdsolve_real32
  use bdsolve_real64
  use bdsolve_staging, only: bd_handle, bd_create, bd_destroy, bd_backend, bd_error_message
  implicit none
end module
