target_sources(bdsolve_plans PRIVATE plans.cpp)

if(BD_WITH_CUDA)
  target_sources(bdsolve_cuda PRIVATE potri_lanes.cu potrs_lanes.cu potrs_patches.cu potrs_strips.cu)
endif()
