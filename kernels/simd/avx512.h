// AVX-512 F, VL, BW and DQ. The compiler forms rotations and ternary logic. See
// simd.h.

#ifndef SALTERN_KERNELS_SIMD_AVX512_H_
#define SALTERN_KERNELS_SIMD_AVX512_H_

#include <immintrin.h>

#include <cstdint>

namespace saltern::kernels::SALTERN_ISA {
namespace {

using U32 = uint32_t __attribute__((vector_size(64)));
using U64 = uint64_t __attribute__((vector_size(64)));

inline constexpr int kVectorRegisters = 32;
inline constexpr bool kHasRotate = true;
inline constexpr bool kHasByteShuffle = true;

SALTERN_INLINE U64 MultiplyLow32(U64 a, U64 b) {
  return reinterpret_cast<U64>(_mm512_mul_epu32(reinterpret_cast<__m512i>(a),
                                                reinterpret_cast<__m512i>(b)));
}

}  // namespace
}  // namespace saltern::kernels::SALTERN_ISA

#endif  // SALTERN_KERNELS_SIMD_AVX512_H_
