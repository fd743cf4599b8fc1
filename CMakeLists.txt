cmake_minimum_required(VERSION 3.22)

file(STRINGS include/bdsolve/types.h version_lines REGEX "^#define BD_VERSION_(MAJOR|MINOR|PATCH) ")
string(REGEX MATCHALL "[0-9]+" version_parts "${version_lines}")
list(JOIN version_parts . version)
project(bdsolve VERSION ${version} LANGUAGES C CXX
        DESCRIPTION "Batched dense Cholesky and symmetric eigendecomposition")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

if(NOT DEFINED BD_WITH_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(CMAKE_CUDA_COMPILER)
  set(cuda_found ON)
endif()
option(BD_WITH_CUDA "Build the CUDA back end (default: when nvcc is found)" ${cuda_found})
option(BD_BUILD_TESTS "Build the tests (needs CMocka)" OFF)
option(BD_BUILD_BENCH "Build the benchmark (needs CUDA)" OFF)
option(BD_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)

add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra>" "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall>")
if(BD_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Werror>"
                      "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Werror>")
endif()

if(BD_WITH_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # Hopper's own code, and the portable route as sm_80 code and as PTX for newer GPUs.
    set(CMAKE_CUDA_ARCHITECTURES "80;90a-real" CACHE STRING "GPU architectures to compile for")
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit 12.0 REQUIRED)
endif()

include(GNUInstallDirs)
# An installed library keeps finding a LAPACK that lies outside the system's folders.
if(NOT DEFINED CMAKE_INSTALL_RPATH_USE_LINK_PATH)
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
endif()
if(BD_BUILD_TESTS)
  enable_testing()
endif()

add_subdirectory(lib)
add_subdirectory(cuda)
if(BD_WITH_CUDA)
  # cuSOLVER is opened on first use, so no link line tells the loader where the toolkit is.
  set_property(TARGET bdsolve APPEND PROPERTY BUILD_RPATH ${CUDAToolkit_LIBRARY_DIR})
  set_property(TARGET bdsolve APPEND PROPERTY INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR})
endif()
add_subdirectory(pkgconfig)
add_subdirectory(docs/examples)

if(BD_BUILD_TESTS)
  add_subdirectory(tests)
  add_subdirectory(tests/install)
endif()
if(BD_BUILD_BENCH)
  add_subdirectory(tests/bench)
endif()
