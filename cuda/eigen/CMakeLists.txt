target_sources(bdsolve_plans PRIVATE plans.cpp reduce/schedule.cpp reduce/team_times.cpp small/shapes.cpp)

if(BD_WITH_CUDA)
  target_sources(bdsolve_cuda PRIVATE dispatch.cpp cusolver.cpp prepare.cu publish.cu screen.cu)
  target_sources(bdsolve_cuda PRIVATE reduce/reduce.cpp reduce/stage_complex_double.cu
                 reduce/stage_complex_float.cu reduce/stage_double.cu reduce/stage_float.cu)
  target_sources(bdsolve_cuda PRIVATE small/columns_complex.cu small/columns_double.cu small/columns_float.cu
                 small/thread_complex.cu small/thread_real.cu)
  target_sources(bdsolve_cuda PRIVATE finish.cpp back/apply.cu back/panels.cu tridiagonal/leaf_vectors.cu
                 tridiagonal/merge_vectors.cu tridiagonal/order.cu tridiagonal/secular_tree.cu tridiagonal/sturm.cu)
  set_source_files_properties(cusolver.cpp TARGET_DIRECTORY bdsolve_cuda
                              PROPERTIES COMPILE_DEFINITIONS BD_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
endif()
