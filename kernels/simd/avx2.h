// AVX2. See simd.h.

#ifndef SALTERN_KERNELS_SIMD_AVX2_H_
#define SALTERN_KERNELS_SIMD_AVX2_H_

#include <immintrin.h>

#include <cstdint>

namespace saltern::kernels::SALTERN_ISA {
namespace {

using U32 = uint32_t __attribute__((vector_size(32)));
using U64 = uint64_t __attribute__((vector_size(32)));

inline constexpr int kVectorRegisters = 16;
inline constexpr bool kHasRotate = false;
inline constexpr bool kHasByteShuffle = true;

SALTERN_INLINE U64 MultiplyLow32(U64 a, U64 b) {
  return reinterpret_cast<U64>(_mm256_mul_epu32(reinterpret_cast<__m256i>(a),
                                                reinterpret_cast<__m256i>(b)));
}

}  // namespace
}  // namespace saltern::kernels::SALTERN_ISA

#endif  // SALTERN_KERNELS_SIMD_AVX2_H_
