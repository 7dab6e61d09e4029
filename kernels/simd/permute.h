// Shuffles the 64-bit elements of one vector. For *.isa.cc files only.

#ifndef SALTERN_KERNELS_SIMD_PERMUTE_H_
#define SALTERN_KERNELS_SIMD_PERMUTE_H_

#include "kernels/simd/simd.h"

namespace saltern::kernels::SALTERN_ISA {
namespace {

template <auto kSource>
constexpr int FromOtherHalf(int i) {
  return kSource(i) ^ 2;
}

// Shuffle<kSource>(v).
//
// Compilers cross the halves of an AVX2 vector with VPERMQ, which takes Zen 3
// twice as long as swapping them with VPERM2I128: 3% of an Argon2 block.
template <auto kSource>
SALTERN_INLINE U64 Permute(U64 v) {
#if defined(__AVX2__) && !defined(__AVX512VL__)
  if constexpr (sizeof(v) == 32 && kSource(0) >= 2) {
    asm("vperm2i128 $1, %1, %1, %0" : "=x"(v) : "x"(v));
    return Shuffle<FromOtherHalf<kSource>>(v);
  }
#endif
  return Shuffle<kSource>(v);
}

}  // namespace
}  // namespace saltern::kernels::SALTERN_ISA

#endif  // SALTERN_KERNELS_SIMD_PERMUTE_H_
