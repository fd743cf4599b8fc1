target_sources(bdsolve_plans PRIVATE plans.cpp)

if(BD_WITH_CUDA)
  target_sources(bdsolve_cuda PRIVATE dispatch.cpp grouped.cpp)
  bd_add_kernels_by_type(columns.cu direct.cu lanes.cu packed.cu potri_lanes.cu quads.cu strips.cu)
endif()
