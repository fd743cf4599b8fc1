# Programs built against an installed copy, which is moved after installing and lies outside the checkout.
find_package(PkgConfig REQUIRED)

function(add_install_test name)
  add_test(NAME install.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh ${name})
  set_tests_properties(install.${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT
    "BUILD_DIR=${PROJECT_BINARY_DIR};LIBDIR=${CMAKE_INSTALL_LIBDIR};CMAKE=${CMAKE_COMMAND};CC=${CMAKE_C_COMPILER};PKG_CONFIG=${PKG_CONFIG_EXECUTABLE};VERSION=${PROJECT_VERSION};${ARGN}")
endfunction()

add_install_test(pkg_config)
add_install_test(find_package)
if(BD_WITH_CUDA)
  add_install_test(runpath CUDA_LIBRARY_DIR=${CUDAToolkit_LIBRARY_DIR})
endif()
