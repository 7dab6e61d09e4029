# Installs the kernels as the CMake package saltern::kernels, in the component
# "kernels". docs/library.md is the manual.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/saltern)
set_target_properties(saltern_kernels PROPERTIES EXPORT_NAME kernels)
target_compile_features(saltern_kernels PUBLIC cxx_std_20)
# Lazy binding would save registers, and so secrets, on the wiped stack.
target_link_options(saltern_kernels INTERFACE
                    $<INSTALL_INTERFACE:LINKER:-z$<COMMA>now>)
install(TARGETS saltern_kernels EXPORT saltern
        ARCHIVE COMPONENT kernels
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
# The kernels need no other package, so the exported target is the whole config.
install(EXPORT saltern FILE saltern-config.cmake NAMESPACE saltern::
        DESTINATION ${package_dir} COMPONENT kernels)
write_basic_package_version_file(saltern-config-version.cmake
                                 COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/saltern-config-version.cmake
        DESTINATION ${package_dir} COMPONENT kernels)

# Installs `header` as saltern/`name`, and with it all that it includes. The
# include lines gain that prefix too, so that none can name a user's own file.
function(saltern_install_header header name)
  get_property(installed GLOBAL PROPERTY saltern_installed_headers)
  if(header IN_LIST installed)
    return()
  endif()
  set_property(GLOBAL APPEND PROPERTY saltern_installed_headers ${header})

  set(source ${PROJECT_SOURCE_DIR}/${header})
  set(copy ${CMAKE_CURRENT_BINARY_DIR}/include/saltern/${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(READ ${source} text)
  string(REPLACE "#include \"" "#include \"saltern/" text "${text}")
  file(WRITE ${copy} "${text}")
  cmake_path(GET name PARENT_PATH folder)
  install(FILES ${copy} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/saltern/${folder}
          COMPONENT kernels)

  string(REGEX MATCHALL "\"saltern/[^\"]+" includes "${text}")
  list(TRANSFORM includes REPLACE "^\"saltern/" "")
  foreach(included IN LISTS includes)
    saltern_install_header(${included} ${included})
  endforeach()
endfunction()
saltern_install_header(kernels/library/kernels.h kernels.h)

# An outside project would lack a sanitizer's or a cross build's flags.
if(SALTERN_TESTS AND NOT SALTERN_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  enable_testing()
  add_test(NAME kernels_package_test
           COMMAND ${CMAKE_COMMAND} -DBUILD_DIR=${PROJECT_BINARY_DIR}
                   -DCOMPILER=${CMAKE_CXX_COMPILER} -DGENERATOR=${CMAKE_GENERATOR}
                   -P ${PROJECT_SOURCE_DIR}/tests/kernels/package/run.cmake)
  # Never built: it tells linters and editors how to read the example.
  add_library(package_example OBJECT EXCLUDE_FROM_ALL
              ${PROJECT_SOURCE_DIR}/tests/kernels/package/example.cc)
  target_include_directories(package_example SYSTEM PRIVATE
                             ${CMAKE_CURRENT_BINARY_DIR}/include)
endif()
