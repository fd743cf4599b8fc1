# Programs in each language, run against an installed copy, which is moved after installing and lies outside the
# checkout.
find_package(PkgConfig REQUIRED)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

set(environment BUILD_DIR=${PROJECT_BINARY_DIR} LIBDIR=${CMAKE_INSTALL_LIBDIR} CMAKE=${CMAKE_COMMAND}
    CC=${CMAKE_C_COMPILER} PKG_CONFIG=${PKG_CONFIG_EXECUTABLE} PYTHON=${Python3_EXECUTABLE}
    VERSION=${PROJECT_VERSION})
set(cases pkg_config find_package mpi python pip_directory pip_git wheel julia fortran fortran_sources)
if(BD_WITH_FORTRAN)
  list(APPEND environment FC=${CMAKE_Fortran_COMPILER})
endif()
if(BD_WITH_CUDA)
  list(GET CUDAToolkit_INCLUDE_DIRS 0 cuda_include_dir)
  list(APPEND environment CUDA_LIBRARY_DIR=${CUDAToolkit_LIBRARY_DIR} CUDA_INCLUDE_DIR=${cuda_include_dir})
  list(APPEND cases runpath preload)
endif()

foreach(case IN LISTS cases)
  add_test(NAME install.${case} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh ${case})
  set_tests_properties(install.${case} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 ENVIRONMENT "${environment}")
endforeach()
