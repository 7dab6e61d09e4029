// The bitwise functions of the SHA family, each in its fewest instructions. For
// words and vectors alike. See simd.h.

#ifndef SALTERN_KERNELS_SIMD_BIT_LOGIC_H_
#define SALTERN_KERNELS_SIMD_BIT_LOGIC_H_

#if defined(__AVX512VL__)
#include <immintrin.h>
#endif

#include "kernels/simd/ordering.h"
#include "kernels/simd/simd.h"

namespace saltern::kernels::SALTERN_ISA {
namespace {

// Each bit is that of `y` where `x` is set, and that of `z` elsewhere.
template <typename V>
SALTERN_INLINE V Choose(V x, V y, V z) {
  return z ^ (x & (y ^ z));
}

// Takes three instructions, where one round's x ^ y is the next one's y ^ z.
template <typename V>
SALTERN_INLINE V Majority(V x, V y, V z) {
#if defined(__AVX512VL__)
  // Compilers find the other functions of three inputs, but split this one.
  if constexpr (sizeof(V) == 64) {
    return BitCast<V>(_mm512_ternarylogic_epi32(
        BitCast<__m512i>(x), BitCast<__m512i>(y), BitCast<__m512i>(z), 0xe8));
  } else if constexpr (sizeof(V) == 32) {
    return BitCast<V>(_mm256_ternarylogic_epi32(
        BitCast<__m256i>(x), BitCast<__m256i>(y), BitCast<__m256i>(z), 0xe8));
  }
#endif
  return y ^ Opaque((x ^ y) & (y ^ z));
}

}  // namespace
}  // namespace saltern::kernels::SALTERN_ISA

#endif  // SALTERN_KERNELS_SIMD_BIT_LOGIC_H_
