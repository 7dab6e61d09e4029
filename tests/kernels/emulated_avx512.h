// Stands in for kernels/simd/avx512.h, so that any CPU can test the 512-bit
// form of each algorithm: the compiler splits these vectors into narrower ones.

#ifndef SALTERN_TESTS_KERNELS_EMULATED_AVX512_H_
#define SALTERN_TESTS_KERNELS_EMULATED_AVX512_H_

#include <cstdint>

namespace saltern::kernels::SALTERN_ISA {
namespace {

using U32 = uint32_t __attribute__((vector_size(64)));
using U64 = uint64_t __attribute__((vector_size(64)));

inline constexpr int kVectorRegisters = 32;
inline constexpr bool kHasRotate = true;
inline constexpr bool kHasByteShuffle = true;

SALTERN_INLINE U64 MultiplyLow32(U64 a, U64 b) {
  return (a & 0xffffffff) * (b & 0xffffffff);
}

}  // namespace
}  // namespace saltern::kernels::SALTERN_ISA

#endif  // SALTERN_TESTS_KERNELS_EMULATED_AVX512_H_
