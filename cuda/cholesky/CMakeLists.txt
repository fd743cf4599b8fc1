target_sources(bdsolve_plans PRIVATE mixed_schedule.cpp plans.cpp tile_layout.cpp)

if(BD_WITH_CUDA)
  target_sources(bdsolve_cuda PRIVATE dispatch.cpp grouped.cpp tile_chunks.cpp tile_list.cu)
  bd_add_kernels_by_type(potrf_block.cu potrf_lanes.cu potrf_strips.cu potrf_thread.cu potrf_tiles.cu)
endif()
