// Plain C++: a vector is one integer. See simd.h.

#ifndef SALTERN_KERNELS_SIMD_PORTABLE_H_
#define SALTERN_KERNELS_SIMD_PORTABLE_H_

#include <cstdint>

namespace saltern::kernels::SALTERN_ISA {
namespace {

using U32 = uint32_t;
using U64 = uint64_t;

inline constexpr int kVectorRegisters = 16;
inline constexpr bool kHasRotate = true;
inline constexpr bool kHasByteShuffle = false;

SALTERN_INLINE U64 MultiplyLow32(U64 a, U64 b) {
  return (a & 0xffffffff) * (b & 0xffffffff);
}

}  // namespace
}  // namespace saltern::kernels::SALTERN_ISA

#endif  // SALTERN_KERNELS_SIMD_PORTABLE_H_
