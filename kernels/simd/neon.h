// NEON, which every arm64 CPU has. See simd.h.

#ifndef SALTERN_KERNELS_SIMD_NEON_H_
#define SALTERN_KERNELS_SIMD_NEON_H_

#include <arm_neon.h>

#include <cstdint>

namespace saltern::kernels::SALTERN_ISA {
namespace {

using U32 = uint32_t __attribute__((vector_size(16)));
using U64 = uint64_t __attribute__((vector_size(16)));

inline constexpr int kVectorRegisters = 32;
inline constexpr bool kHasRotate = false;
inline constexpr bool kHasByteShuffle = true;

SALTERN_INLINE U64 MultiplyLow32(U64 a, U64 b) {
  return vmull_u32(vmovn_u64(a), vmovn_u64(b));
}

}  // namespace
}  // namespace saltern::kernels::SALTERN_ISA

#endif  // SALTERN_KERNELS_SIMD_NEON_H_
