# Problem structs, argument checks and the workspace arena: shared by both back ends and the unit tests.
add_library(bdsolve_core STATIC core/checks.cpp)
target_include_directories(bdsolve_core PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})

add_subdirectory(host)

add_library(bdsolve SHARED api/call.cpp api/cholesky.cpp api/eigen.cpp api/handle.cpp api/solve.cpp
            api/status.cpp compose/cholesky.cpp compose/composer.cpp compose/eigen.cpp)
add_library(bdsolve::bdsolve ALIAS bdsolve)
target_include_directories(bdsolve PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(bdsolve PRIVATE bdsolve_core bdsolve_host)
target_link_options(bdsolve PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                    LINKER:--no-undefined)
set_target_properties(bdsolve PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
if(BD_WITH_CUDA)
  target_compile_definitions(bdsolve PRIVATE BD_WITH_CUDA)
  target_link_libraries(bdsolve PRIVATE bdsolve_cuda)
endif()
