# Unoptimised routines would leave secrets deeper in the stack than is wiped.
if(NOT SALTERN_SANITIZE)
  add_compile_options($<$<NOT:$<CONFIG:Release>>:-O2>)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
list(FILTER sources EXCLUDE REGEX "\\.isa\\.cc$|/cpu_features\\.cc$")
add_library(saltern_kernels_shared OBJECT ${sources})

add_library(saltern_kernels STATIC cpu_features.cc
            $<TARGET_OBJECTS:saltern_kernels_shared>)
foreach(isa IN LISTS SALTERN_ISAS)
  saltern_isa_objects(saltern_kernels_${isa} ${isa} kernels/simd/${isa}.h
                      ${SALTERN_FLAGS_${isa}})
  target_sources(saltern_kernels PRIVATE
                 $<TARGET_OBJECTS:saltern_kernels_${isa}>)
endforeach()
add_library(saltern::kernels ALIAS saltern_kernels)

include(${PROJECT_SOURCE_DIR}/cmake/kernels_package.cmake)
