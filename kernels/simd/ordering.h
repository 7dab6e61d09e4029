// Stops the compiler from rearranging a hot loop. Neither function emits an
// instruction. For *.isa.cc files only.

#ifndef SALTERN_KERNELS_SIMD_ORDERING_H_
#define SALTERN_KERNELS_SIMD_ORDERING_H_

#include "kernels/simd/simd.h"

namespace saltern::kernels::SALTERN_ISA {
namespace {

// Returns `v`, but hides from the compiler how it was made. Left alone, the
// compiler regroups sums and logic with no regard for which operand is late.
template <typename V>
SALTERN_INLINE V Opaque(V v) {
  if constexpr (std::is_scalar_v<V>) {
    asm("" : "+r"(v));
  } else {
#if defined(__aarch64__)
    asm("" : "+w"(v));
#elif defined(__AVX512VL__)
    asm("" : "+v"(v));
#else
    // Emulated AVX-512 vectors fit no register.
    if constexpr (sizeof(V) <= sizeof(U32) && sizeof(U32) < 64)
      asm("" : "+x"(v));
#endif
  }
  return v;
}

// Returns `v`. Such values are computed in the order written, where registers
// are few. Left alone, the compiler runs one of several interleaved chains far
// ahead, and spills the rest.
template <typename V>
SALTERN_INLINE V InOrder(V v) {
  if constexpr (std::is_scalar_v<V>) asm volatile("" : "+r"(v));
#if defined(__AVX2__) && !defined(__AVX512VL__)
  if constexpr (sizeof(V) == 32) asm volatile("" : "+x"(v));
#endif
  return v;
}

}  // namespace
}  // namespace saltern::kernels::SALTERN_ISA

#endif  // SALTERN_KERNELS_SIMD_ORDERING_H_
