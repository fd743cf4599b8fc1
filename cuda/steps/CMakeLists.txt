if(BD_WITH_CUDA)
  target_sources(bdsolve_cuda PRIVATE product.cu scan.cu transfer.cu)
endif()
