# The component `python` is the package with the libraries inside it, which is what a wheel holds.
set(in_package DESTINATION bdsolve COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY bdsolve/ ${in_package} FILES_MATCHING PATTERN *.py PATTERN py.typed PATTERN __pycache__ EXCLUDE)
install(TARGETS bdsolve LIBRARY ${in_package} NAMELINK_SKIP)
if(BD_WITH_CUDA)
  install(TARGETS bdsolve_preload LIBRARY ${in_package})
endif()
# A wheel has no symbolic links, and would hold the library twice.
install(CODE [[
  set(package "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bdsolve")
  file(RENAME "${package}/$<TARGET_FILE_NAME:bdsolve>" "${package}/$<TARGET_SONAME_FILE_NAME:bdsolve>")
]] COMPONENT python EXCLUDE_FROM_ALL)
