!> The C ABI of libbdsolve, name for name. Matrices, pointer arrays and info are in the back end's memory.
module bdsolve_c
  use bdsolve_prototypes
  implicit none
  private :: c_double, c_float, c_int, c_int64_t, c_ptr, c_size_t
  private :: potrf_pointers, potrf_strided, potrs_pointers, potrs_strided, syevd_pointers, syevd_strided
  private :: trtrs_strided, pologdet_strided, sygvd_strided, jitter_float, jitter_double, sypow_float, sypow_double
  private :: query_1, query_2, query_3, query_4, handle_alone, set_int, get_int

  integer(c_int), parameter :: BD_STATUS_SUCCESS = 0, BD_STATUS_NOT_INITIALIZED = 1, BD_STATUS_ALLOC_FAILED = 2, &
    BD_STATUS_INVALID_VALUE = 3, BD_STATUS_ARCH_MISMATCH = 4, BD_STATUS_EXECUTION_FAILED = 6, &
    BD_STATUS_INTERNAL_ERROR = 7, BD_STATUS_NOT_SUPPORTED = 9, BD_STATUS_INVALID_WORKSPACE = 31
  integer(c_int), parameter :: BD_FILL_MODE_LOWER = 0, BD_FILL_MODE_UPPER = 1
  integer(c_int), parameter :: BD_EIG_MODE_NOVECTOR = 0, BD_EIG_MODE_VECTOR = 1
  integer(c_int), parameter :: BD_OP_N = 0, BD_OP_T = 1, BD_OP_C = 2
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
  procedure(potrf_pointers), bind(c, name="bdCpotrfBatched") :: bdCpotrfBatched
  procedure(potrf_pointers), bind(c, name="bdZpotrfBatched") :: bdZpotrfBatched
  procedure(potrf_strided), bind(c, name="bdSpotrfStridedBatched") :: bdSpotrfStridedBatched
  procedure(potrf_strided), bind(c, name="bdDpotrfStridedBatched") :: bdDpotrfStridedBatched
  procedure(potrf_strided), bind(c, name="bdCpotrfStridedBatched") :: bdCpotrfStridedBatched
  procedure(potrf_strided), bind(c, name="bdZpotrfStridedBatched") :: bdZpotrfStridedBatched
  procedure(query_2), bind(c, name="bdSpotrfBatched_bufferSize") :: bdSpotrfBatched_bufferSize
  procedure(query_2), bind(c, name="bdDpotrfBatched_bufferSize") :: bdDpotrfBatched_bufferSize
  procedure(query_2), bind(c, name="bdCpotrfBatched_bufferSize") :: bdCpotrfBatched_bufferSize
  procedure(query_2), bind(c, name="bdZpotrfBatched_bufferSize") :: bdZpotrfBatched_bufferSize

  procedure(potrs_pointers), bind(c, name="bdSpotrsBatched") :: bdSpotrsBatched
  procedure(potrs_pointers), bind(c, name="bdDpotrsBatched") :: bdDpotrsBatched
  procedure(potrs_pointers), bind(c, name="bdCpotrsBatched") :: bdCpotrsBatched
  procedure(potrs_pointers), bind(c, name="bdZpotrsBatched") :: bdZpotrsBatched
  procedure(potrs_strided), bind(c, name="bdSpotrsStridedBatched") :: bdSpotrsStridedBatched
  procedure(potrs_strided), bind(c, name="bdDpotrsStridedBatched") :: bdDpotrsStridedBatched
  procedure(potrs_strided), bind(c, name="bdCpotrsStridedBatched") :: bdCpotrsStridedBatched
  procedure(potrs_strided), bind(c, name="bdZpotrsStridedBatched") :: bdZpotrsStridedBatched
  procedure(query_3), bind(c, name="bdSpotrsBatched_bufferSize") :: bdSpotrsBatched_bufferSize
  procedure(query_3), bind(c, name="bdDpotrsBatched_bufferSize") :: bdDpotrsBatched_bufferSize
  procedure(query_3), bind(c, name="bdCpotrsBatched_bufferSize") :: bdCpotrsBatched_bufferSize
  procedure(query_3), bind(c, name="bdZpotrsBatched_bufferSize") :: bdZpotrsBatched_bufferSize

  procedure(syevd_pointers), bind(c, name="bdSsyevdBatched") :: bdSsyevdBatched
  procedure(syevd_pointers), bind(c, name="bdDsyevdBatched") :: bdDsyevdBatched
  procedure(syevd_pointers), bind(c, name="bdCheevdBatched") :: bdCheevdBatched
  procedure(syevd_pointers), bind(c, name="bdZheevdBatched") :: bdZheevdBatched
  procedure(syevd_strided), bind(c, name="bdSsyevdStridedBatched") :: bdSsyevdStridedBatched
  procedure(syevd_strided), bind(c, name="bdDsyevdStridedBatched") :: bdDsyevdStridedBatched
  procedure(syevd_strided), bind(c, name="bdCheevdStridedBatched") :: bdCheevdStridedBatched
  procedure(syevd_strided), bind(c, name="bdZheevdStridedBatched") :: bdZheevdStridedBatched
  procedure(query_3), bind(c, name="bdSsyevdBatched_bufferSize") :: bdSsyevdBatched_bufferSize
  procedure(query_3), bind(c, name="bdDsyevdBatched_bufferSize") :: bdDsyevdBatched_bufferSize
  procedure(query_3), bind(c, name="bdCheevdBatched_bufferSize") :: bdCheevdBatched_bufferSize
  procedure(query_3), bind(c, name="bdZheevdBatched_bufferSize") :: bdZheevdBatched_bufferSize

  procedure(potrs_strided), bind(c, name="bdSposvStridedBatched") :: bdSposvStridedBatched
  procedure(potrs_strided), bind(c, name="bdDposvStridedBatched") :: bdDposvStridedBatched
  procedure(potrs_strided), bind(c, name="bdCposvStridedBatched") :: bdCposvStridedBatched
  procedure(potrs_strided), bind(c, name="bdZposvStridedBatched") :: bdZposvStridedBatched
  procedure(query_3), bind(c, name="bdSposvBatched_bufferSize") :: bdSposvBatched_bufferSize
  procedure(query_3), bind(c, name="bdDposvBatched_bufferSize") :: bdDposvBatched_bufferSize
  procedure(query_3), bind(c, name="bdCposvBatched_bufferSize") :: bdCposvBatched_bufferSize
  procedure(query_3), bind(c, name="bdZposvBatched_bufferSize") :: bdZposvBatched_bufferSize

  procedure(trtrs_strided), bind(c, name="bdStrtrsStridedBatched") :: bdStrtrsStridedBatched
  procedure(trtrs_strided), bind(c, name="bdDtrtrsStridedBatched") :: bdDtrtrsStridedBatched
  procedure(trtrs_strided), bind(c, name="bdCtrtrsStridedBatched") :: bdCtrtrsStridedBatched
  procedure(trtrs_strided), bind(c, name="bdZtrtrsStridedBatched") :: bdZtrtrsStridedBatched
  procedure(query_4), bind(c, name="bdStrtrsBatched_bufferSize") :: bdStrtrsBatched_bufferSize
  procedure(query_4), bind(c, name="bdDtrtrsBatched_bufferSize") :: bdDtrtrsBatched_bufferSize
  procedure(query_4), bind(c, name="bdCtrtrsBatched_bufferSize") :: bdCtrtrsBatched_bufferSize
  procedure(query_4), bind(c, name="bdZtrtrsBatched_bufferSize") :: bdZtrtrsBatched_bufferSize

  procedure(potrf_strided), bind(c, name="bdSpotriStridedBatched") :: bdSpotriStridedBatched
  procedure(potrf_strided), bind(c, name="bdDpotriStridedBatched") :: bdDpotriStridedBatched
  procedure(potrf_strided), bind(c, name="bdCpotriStridedBatched") :: bdCpotriStridedBatched
  procedure(potrf_strided), bind(c, name="bdZpotriStridedBatched") :: bdZpotriStridedBatched
  procedure(query_2), bind(c, name="bdSpotriBatched_bufferSize") :: bdSpotriBatched_bufferSize
  procedure(query_2), bind(c, name="bdDpotriBatched_bufferSize") :: bdDpotriBatched_bufferSize
  procedure(query_2), bind(c, name="bdCpotriBatched_bufferSize") :: bdCpotriBatched_bufferSize
  procedure(query_2), bind(c, name="bdZpotriBatched_bufferSize") :: bdZpotriBatched_bufferSize

  procedure(pologdet_strided), bind(c, name="bdSpologdetStridedBatched") :: bdSpologdetStridedBatched
  procedure(pologdet_strided), bind(c, name="bdDpologdetStridedBatched") :: bdDpologdetStridedBatched
  procedure(pologdet_strided), bind(c, name="bdCpologdetStridedBatched") :: bdCpologdetStridedBatched
  procedure(pologdet_strided), bind(c, name="bdZpologdetStridedBatched") :: bdZpologdetStridedBatched
  procedure(query_1), bind(c, name="bdSpologdetBatched_bufferSize") :: bdSpologdetBatched_bufferSize
  procedure(query_1), bind(c, name="bdDpologdetBatched_bufferSize") :: bdDpologdetBatched_bufferSize
  procedure(query_1), bind(c, name="bdCpologdetBatched_bufferSize") :: bdCpologdetBatched_bufferSize
  procedure(query_1), bind(c, name="bdZpologdetBatched_bufferSize") :: bdZpologdetBatched_bufferSize

  procedure(jitter_float), bind(c, name="bdSpotrfJitterStridedBatched") :: bdSpotrfJitterStridedBatched
  procedure(jitter_double), bind(c, name="bdDpotrfJitterStridedBatched") :: bdDpotrfJitterStridedBatched
  procedure(jitter_float), bind(c, name="bdCpotrfJitterStridedBatched") :: bdCpotrfJitterStridedBatched
  procedure(jitter_double), bind(c, name="bdZpotrfJitterStridedBatched") :: bdZpotrfJitterStridedBatched
  procedure(query_2), bind(c, name="bdSpotrfJitterBatched_bufferSize") :: bdSpotrfJitterBatched_bufferSize
  procedure(query_2), bind(c, name="bdDpotrfJitterBatched_bufferSize") :: bdDpotrfJitterBatched_bufferSize
  procedure(query_2), bind(c, name="bdCpotrfJitterBatched_bufferSize") :: bdCpotrfJitterBatched_bufferSize
  procedure(query_2), bind(c, name="bdZpotrfJitterBatched_bufferSize") :: bdZpotrfJitterBatched_bufferSize

  procedure(sygvd_strided), bind(c, name="bdSsygvdStridedBatched") :: bdSsygvdStridedBatched
  procedure(sygvd_strided), bind(c, name="bdDsygvdStridedBatched") :: bdDsygvdStridedBatched
  procedure(sygvd_strided), bind(c, name="bdChegvdStridedBatched") :: bdChegvdStridedBatched
  procedure(sygvd_strided), bind(c, name="bdZhegvdStridedBatched") :: bdZhegvdStridedBatched
  procedure(query_4), bind(c, name="bdSsygvdBatched_bufferSize") :: bdSsygvdBatched_bufferSize
  procedure(query_4), bind(c, name="bdDsygvdBatched_bufferSize") :: bdDsygvdBatched_bufferSize
  procedure(query_4), bind(c, name="bdChegvdBatched_bufferSize") :: bdChegvdBatched_bufferSize
  procedure(query_4), bind(c, name="bdZhegvdBatched_bufferSize") :: bdZhegvdBatched_bufferSize

  procedure(sypow_float), bind(c, name="bdSsypowStridedBatched") :: bdSsypowStridedBatched
  procedure(sypow_double), bind(c, name="bdDsypowStridedBatched") :: bdDsypowStridedBatched
  procedure(sypow_float), bind(c, name="bdChepowStridedBatched") :: bdChepowStridedBatched
  procedure(sypow_double), bind(c, name="bdZhepowStridedBatched") :: bdZhepowStridedBatched
  procedure(query_2), bind(c, name="bdSsypowBatched_bufferSize") :: bdSsypowBatched_bufferSize
  procedure(query_2), bind(c, name="bdDsypowBatched_bufferSize") :: bdDsypowBatched_bufferSize
  procedure(query_2), bind(c, name="bdChepowBatched_bufferSize") :: bdChepowBatched_bufferSize
  procedure(query_2), bind(c, name="bdZhepowBatched_bufferSize") :: bdZhepowBatched_bufferSize
end module
