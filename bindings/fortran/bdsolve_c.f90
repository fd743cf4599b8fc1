!> The C ABI of libbdsolve, name for name. Matrices, pointer arrays and info are in the back end's memory.
module bdsolve_c
  use bdsolve_prototypes
  implicit none
  private :: c_int, c_int64_t, c_ptr, c_size_t
  private :: potrf_pointers, potrf_strided, potrs_pointers, potrs_strided, syevd_pointers, syevd_strided
  private :: query_2, query_3, handle_alone, set_int, get_int

  integer(c_int), parameter :: BD_STATUS_SUCCESS = 0, BD_STATUS_NOT_INITIALIZED = 1, BD_STATUS_ALLOC_FAILED = 2, &
    BD_STATUS_INVALID_VALUE = 3, BD_STATUS_ARCH_MISMATCH = 4, BD_STATUS_EXECUTION_FAILED = 6, &
    BD_STATUS_INTERNAL_ERROR = 7, BD_STATUS_NOT_SUPPORTED = 9, BD_STATUS_INVALID_WORKSPACE = 31
  integer(c_int), parameter :: BD_FILL_MODE_LOWER = 0, BD_FILL_MODE_UPPER = 1
  integer(c_int), parameter :: BD_EIG_MODE_NOVECTOR = 0, BD_EIG_MODE_VECTOR = 1
  integer(c_int), parameter :: BD_BACKEND_AUTO = 0, BD_BACKEND_CUDA = 1, BD_BACKEND_HOST = 2
  integer(c_int), parameter :: BD_MATH_DEFAULT = 0, BD_MATH_FAST = 1

  interface
    integer(c_int) function bdCreate(handle) bind(c, name="bdCreate")
      import
      type(c_ptr), intent(out) :: handle
    end function
    integer(c_int) function bdCreateWithBackend(handle, backend) bind(c, name="bdCreateWithBackend")
      import
      type(c_ptr), intent(out) :: handle
      integer(c_int), value :: backend
    end function
    integer(c_int) function bdSetStream(handle, stream) bind(c, name="bdSetStream")
      import
      type(c_ptr), value :: handle, stream
    end function
    integer(c_int) function bdGetStream(handle, stream) bind(c, name="bdGetStream")
      import
      type(c_ptr), value :: handle
      type(c_ptr), intent(out) :: stream
    end function
    integer(c_int) function bdSetWorkspace(handle, memory, bytes) bind(c, name="bdSetWorkspace")
      import
      type(c_ptr), value :: handle, memory
      integer(c_size_t), value :: bytes
    end function
    integer(c_int) function bdMalloc(handle, memory, bytes) bind(c, name="bdMalloc")
      import
      type(c_ptr), value :: handle
      type(c_ptr), intent(out) :: memory
      integer(c_size_t), value :: bytes
    end function
    integer(c_int) function bdFree(handle, memory) bind(c, name="bdFree")
      import
      type(c_ptr), value :: handle, memory
    end function
    integer(c_int) function bdMemcpy(handle, dst, src, bytes) bind(c, name="bdMemcpy")
      import
      type(c_ptr), value :: handle, dst, src
      integer(c_size_t), value :: bytes
    end function
    integer(c_int) function bdGetVersion(version) bind(c, name="bdGetVersion")
      import
      integer(c_int), intent(out) :: version
    end function
    type(c_ptr) function bdGetStatusString(status) bind(c, name="bdGetStatusString")
      import
      integer(c_int), value :: status
    end function
    type(c_ptr) function bdGetLastErrorMessage(handle) bind(c, name="bdGetLastErrorMessage")
      import
      type(c_ptr), value :: handle
    end function
  end interface

  procedure(handle_alone), bind(c, name="bdDestroy") :: bdDestroy
  procedure(handle_alone), bind(c, name="bdSynchronize") :: bdSynchronize
  procedure(get_int), bind(c, name="bdGetBackend") :: bdGetBackend
  procedure(set_int), bind(c, name="bdSetMathMode") :: bdSetMathMode
  procedure(get_int), bind(c, name="bdGetMathMode") :: bdGetMathMode

  procedure(potrf_pointers), bind(c, name="bdSpotrfBatched") :: bdSpotrfBatched
  procedure(potrf_pointers), bind(c, name="bdDpotrfBatched") :: bdDpotrfBatched
  procedure(potrf_strided), bind(c, name="bdSpotrfStridedBatched") :: bdSpotrfStridedBatched
  procedure(potrf_strided), bind(c, name="bdDpotrfStridedBatched") :: bdDpotrfStridedBatched
  procedure(query_2), bind(c, name="bdSpotrfBatched_bufferSize") :: bdSpotrfBatched_bufferSize
  procedure(query_2), bind(c, name="bdDpotrfBatched_bufferSize") :: bdDpotrfBatched_bufferSize

  procedure(potrs_pointers), bind(c, name="bdSpotrsBatched") :: bdSpotrsBatched
  procedure(potrs_pointers), bind(c, name="bdDpotrsBatched") :: bdDpotrsBatched
  procedure(potrs_strided), bind(c, name="bdSpotrsStridedBatched") :: bdSpotrsStridedBatched
  procedure(potrs_strided), bind(c, name="bdDpotrsStridedBatched") :: bdDpotrsStridedBatched
  procedure(query_3), bind(c, name="bdSpotrsBatched_bufferSize") :: bdSpotrsBatched_bufferSize
  procedure(query_3), bind(c, name="bdDpotrsBatched_bufferSize") :: bdDpotrsBatched_bufferSize

  procedure(syevd_pointers), bind(c, name="bdSsyevdBatched") :: bdSsyevdBatched
  procedure(syevd_pointers), bind(c, name="bdDsyevdBatched") :: bdDsyevdBatched
  procedure(syevd_strided), bind(c, name="bdSsyevdStridedBatched") :: bdSsyevdStridedBatched
  procedure(syevd_strided), bind(c, name="bdDsyevdStridedBatched") :: bdDsyevdStridedBatched
  procedure(query_3), bind(c, name="bdSsyevdBatched_bufferSize") :: bdSsyevdBatched_bufferSize
  procedure(query_3), bind(c, name="bdDsyevdBatched_bufferSize") :: bdDsyevdBatched_bufferSize
end module
