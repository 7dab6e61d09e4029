// SSE2, which every x86-64 CPU has. See simd.h.

#ifndef SALTERN_KERNELS_SIMD_SSE2_H_
#define SALTERN_KERNELS_SIMD_SSE2_H_

#include <immintrin.h>

#include <cstdint>

namespace saltern::kernels::SALTERN_ISA {
namespace {

using U32 = uint32_t __attribute__((vector_size(16)));
using U64 = uint64_t __attribute__((vector_size(16)));

inline constexpr int kVectorRegisters = 16;
inline constexpr bool kHasRotate = false;
inline constexpr bool kHasByteShuffle = false;

SALTERN_INLINE U64 MultiplyLow32(U64 a, U64 b) {
  return reinterpret_cast<U64>(_mm_mul_epu32(reinterpret_cast<__m128i>(a),
                                             reinterpret_cast<__m128i>(b)));
}

}  // namespace
}  // namespace saltern::kernels::SALTERN_ISA

#endif  // SALTERN_KERNELS_SIMD_SSE2_H_
