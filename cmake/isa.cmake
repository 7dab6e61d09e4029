# The instruction sets that each *.isa.cc file is built for. These flags match
# the tests in kernels/cpu_features.cc. Compilers never emit SHA instructions
# unasked, so only code behind HasShaInstructions() contains them.

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  set(SALTERN_ISAS portable sse2 avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  set(SALTERN_ISAS portable neon)
else()
  message(FATAL_ERROR "Saltern supports x86-64 and arm64")
endif()
# Tuned for no CPU in particular, Clang splits one byte shuffle into two.
set(SALTERN_FLAGS_avx2 -mavx2 -mbmi -mbmi2 -msha -mtune=skylake)
set(SALTERN_FLAGS_avx512 -mavx512f -mavx512vl -mavx512bw -mavx512dq -mbmi -mbmi2
                         -msha)
set(SALTERN_FLAGS_neon -march=armv8-a+crypto)

file(GLOB_RECURSE SALTERN_ISA_SOURCES CONFIGURE_DEPENDS
     ${PROJECT_SOURCE_DIR}/kernels/*.isa.cc)

# Builds every *.isa.cc file into namespace `isa`, over the operations in
# `header`. Further arguments are compiler flags.
function(saltern_isa_objects target isa header)
  add_library(${target} OBJECT ${SALTERN_ISA_SOURCES})
  target_compile_definitions(${target} PRIVATE SALTERN_ISA=${isa}
                             SALTERN_ISA_HEADER="${header}")
  # Vectors are explicit here; the vectoriser only spoils the scalar routines.
  target_compile_options(${target} PRIVATE ${ARGN} -fno-tree-vectorize
                         -fno-tree-slp-vectorize)
  # GCC 12 warns of the undefined vectors within its own AVX-512 intrinsics.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND isa STREQUAL avx512)
    target_compile_options(${target} PRIVATE -Wno-uninitialized
                           -Wno-maybe-uninitialized)
  endif()
endfunction()
