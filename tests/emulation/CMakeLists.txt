# Kernels, compiled as C++ for the host. They find the headers here before those in cuda/.
file(GLOB kernels CONFIGURE_DEPENDS ../../cuda/cholesky/*.cu ../../cuda/solve/*.cu ../../cuda/steps/*.cu
     ../../cuda/runtime/upload.cu)
# Their time goes to switching fibers, so optimising gains little.
set_source_files_properties(${kernels} PROPERTIES LANGUAGE CXX COMPILE_OPTIONS
                            "-include;emulation/block.hpp;-O0;-Wno-sign-compare;-Wno-unknown-pragmas")

add_library(bdsolve_emulation STATIC fibers.cpp tensor_cores.cpp ${kernels})
target_include_directories(bdsolve_emulation BEFORE PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(bdsolve_emulation PUBLIC bdsolve_harness)
