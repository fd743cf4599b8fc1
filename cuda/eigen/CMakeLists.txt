target_sources(bdsolve_plans PRIVATE plans.cpp latrd/schedule.cpp sytrd/schedule.cpp sytrd/team_times.cpp
               small/shapes.cpp grouped/classes.cpp)

if(BD_WITH_CUDA)
  target_sources(bdsolve_cuda PRIVATE grouped/dispatch.cpp grouped/layout.cpp grouped/padded.cu)
  target_sources(bdsolve_cuda PRIVATE dispatch.cpp arrange.cu screen.cu sort.cu)
  target_sources(bdsolve_cuda PRIVATE cusolver/cusolver.cpp cusolver/check.cu cusolver/results.cu)
  target_sources(bdsolve_cuda PRIVATE sytrd/sytrd.cpp)
  bd_add_kernels_by_type(small/columns_high.cu small/columns_middle.cu small/columns_low.cu)
  bd_add_kernels_by_type(small/thread_high.cu small/thread_low.cu sytrd/phase.cu)
  target_sources(bdsolve_cuda PRIVATE ormtr/larfb.cu ormtr/larfb_sliced.cu ormtr/larft.cu stedc/leaf_vectors.cu
                 stedc/merge_vectors.cu stedc/secular_tree.cu stedc/sort_vectors.cu stebz/sturm.cu)
  target_sources(bdsolve_cuda PRIVATE latrd/latrd.cpp latrd/phase.cu)
  target_sources(bdsolve_cuda PRIVATE sy2sb/copy.cu sy2sb/panel.cu sy2sb/trailing.cu)
  target_sources(bdsolve_cuda PRIVATE sb2st/apply.cu sb2st/chase.cu sb2st/pack.cu)
  set_source_files_properties(cusolver/cusolver.cpp TARGET_DIRECTORY bdsolve_cuda
                              PROPERTIES COMPILE_DEFINITIONS BD_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
endif()
