# What `cmake --install` gives. Every path in it is relative, so an installed tree can be moved.
include(CMakePackageConfigHelpers)

target_include_directories(bdsolve INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
install(TARGETS bdsolve EXPORT bdsolveTargets)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ TYPE INCLUDE)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/bdsolve)
install(EXPORT bdsolveTargets NAMESPACE bdsolve:: DESTINATION ${config_dir})
configure_package_config_file(bdsolveConfig.cmake.in bdsolveConfig.cmake INSTALL_DESTINATION ${config_dir}
                              NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(bdsolveConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/bdsolveConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/bdsolveConfigVersion.cmake
        DESTINATION ${config_dir})

file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})
file(RELATIVE_PATH prefix_to_include ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(bdsolve.pc.in bdsolve.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/bdsolve.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
if(BD_WITH_FORTRAN)
  configure_file(bdsolve-fortran.pc.in bdsolve-fortran.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/bdsolve-fortran.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
