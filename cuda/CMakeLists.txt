# Plans and workspace layouts make no CUDA call, so they build and are tested on any machine.
add_library(bdsolve_plans STATIC EXCLUDE_FROM_ALL plan/plan.cpp)
target_include_directories(bdsolve_plans PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(bdsolve_plans PUBLIC bdsolve_core)

if(BD_WITH_CUDA)
  # The static CUDA runtime loads the driver on demand, so the library also runs where there is none.
  add_library(bdsolve_cuda STATIC backend.cpp link.cpp runtime/addresses.cpp runtime/device.cu runtime/driver.cpp
              runtime/fork.cpp runtime/launch_timer.cpp runtime/plain_memory.cpp runtime/pool.cpp
              runtime/side_streams.cpp runtime/submission.cpp runtime/upload.cu)
  target_link_libraries(bdsolve_cuda PUBLIC bdsolve_plans CUDA::cudart_static ${CMAKE_DL_LIBS})
endif()

# A first call decompresses and loads all the kernels of its file, at about 3 ms a megabyte. So the large files are
# compiled once for each scalar type (runtime/each_type.hpp).
function(bd_add_kernels_by_type)
  set(letters s d c z)
  set(types float double Complex<float> Complex<double>)
  foreach(file IN LISTS ARGN)
    foreach(letter type IN ZIP_LISTS letters types)
      string(REPLACE .cu _${letter}.cu typed ${file})
      file(CONFIGURE OUTPUT ${typed}
           CONTENT "#define BD_ONLY_TYPE @type@\n#include \"@CMAKE_CURRENT_SOURCE_DIR@/@file@\"\n")
      target_sources(bdsolve_cuda PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${typed})
    endforeach()
  endforeach()
endfunction()

add_subdirectory(cholesky)
add_subdirectory(eigen)
add_subdirectory(solve)
add_subdirectory(steps)
