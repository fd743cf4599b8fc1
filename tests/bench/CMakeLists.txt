if(NOT BD_WITH_CUDA)
  message(FATAL_ERROR "BD_BUILD_BENCH needs BD_WITH_CUDA: the benchmark compares with cuSOLVER on a GPU")
endif()

# The command line, grids, verdicts and reports make no CUDA call.
add_library(bdsolve_bench_core STATIC arguments.cpp grids.cpp record.cpp report.cpp)

add_executable(bdsolve_bench accuracy.cu baseline.cpp library.cpp machine.cpp main.cpp matrices.cu timer.cu
               vendor_routes.cpp workload.cu)
target_compile_options(bdsolve_bench PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>)
target_link_libraries(bdsolve_bench PRIVATE bdsolve_bench_core bdsolve bdsolve_plans CUDA::cublas CUDA::cusolver
                      CUDA::cudart_static)
# So that a build folder still works after it is copied to the machine with the GPU.
set_target_properties(bdsolve_bench PROPERTIES BUILD_RPATH_USE_ORIGIN ON)
