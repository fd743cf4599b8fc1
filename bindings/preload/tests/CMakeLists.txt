# An ordinary cuSOLVER program, also as a plug-in for a host to open privately, as Python does.
add_library(preload_client MODULE client.cpp)
add_executable(preload_program client.cpp)
foreach(client preload_client preload_program)
  target_compile_options(${client} PRIVATE -O0)
  target_link_libraries(${client} PRIVATE CUDA::cusolver CUDA::cudart_static)
endforeach()

# The mock takes the real library's file name and symbol version, so that LD_LIBRARY_PATH can swap it in.
find_file(CUSOLVER_COMMON_HEADER cusolver_common.h HINTS ${CUDAToolkit_INCLUDE_DIRS} REQUIRED)
file(STRINGS ${CUSOLVER_COMMON_HEADER} major REGEX "define CUSOLVER_VER_MAJOR")
string(REGEX MATCH "[0-9]+" major "${major}")
add_library(preload_mock SHARED mock_cusolver.c)
target_compile_options(preload_mock PRIVATE -Wno-unused-parameter)
target_link_options(preload_mock PRIVATE LINKER:--default-symver)
set_target_properties(preload_mock PROPERTIES OUTPUT_NAME cusolver SOVERSION ${major} LIBRARY_OUTPUT_DIRECTORY mock)
