target_sources(bdsolve_plans PRIVATE plans.cpp tile_layout.cpp)

if(BD_WITH_CUDA)
  target_sources(bdsolve_cuda PRIVATE dispatch.cpp potrf_block.cu potrf_lanes.cu potrf_strips.cu potrf_thread.cu
                 potrf_tiles.cu)
endif()
