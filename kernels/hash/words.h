// Operations on words, or on vectors of them, that the hash functions share.
//
// The compression functions are templates in the namespace of the instruction
// set being built, with internal linkage (see kernels/routine.h). A plain file
// that includes them gets the portable build.

#ifndef SALTERN_KERNELS_HASH_WORDS_H_
#define SALTERN_KERNELS_HASH_WORDS_H_

#ifndef SALTERN_ISA
#define SALTERN_ISA portable
#define SALTERN_ISA_HEADER "kernels/simd/portable.h"
#endif

#include "kernels/simd/bit_logic.h"
#include "kernels/simd/simd.h"

namespace saltern::kernels::SALTERN_ISA {
namespace {

// Words in a block of SHA-1, SHA-2, RIPEMD-160 or BLAKE.
inline constexpr int kBlockWords = 16;

constexpr int ByteInSwappedWord(int i) { return i ^ 3; }

// Reverses the bytes of each element.
template <typename V>
SALTERN_INLINE V SwapBytes(V v) {
  if constexpr (std::is_same_v<V, uint64_t>) {
    return __builtin_bswap64(v);
  } else if constexpr (std::is_same_v<V, uint32_t>) {
    return __builtin_bswap32(v);
  } else if constexpr (!kHasByteShuffle) {
    // GCC would move the bytes one by one, through kilobytes of stack.
    const auto halves =
        BitCast<Vector<uint16_t, sizeof(V) / 2>>(RotateRight<16>(v));
    return BitCast<V>(halves << 8 | halves >> 8);
  } else {
    static_assert(std::is_same_v<Element<V>, uint32_t>);
    return BitCast<V>(
        Shuffle<ByteInSwappedWord>(BitCast<Vector<uint8_t, sizeof(V)>>(v)));
  }
}

template <typename V>
SALTERN_INLINE V LoadBigEndian(const uint8_t* from) {
  return SwapBytes(Load<V>(from));
}

}  // namespace
}  // namespace saltern::kernels::SALTERN_ISA

#endif  // SALTERN_KERNELS_HASH_WORDS_H_
