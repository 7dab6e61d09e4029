// SHA-NI. Include sha_instructions.h, which describes these.
//
// The instructions have no VEX form, and CPUs stall on them while the upper
// half of any vector register is in use: a hundredfold on Zen 3. So a function
// that uses them uses no wider vector, and is never inlined into one that does.

#ifndef SALTERN_KERNELS_SIMD_SHA_INSTRUCTIONS_X86_H_
#define SALTERN_KERNELS_SIMD_SHA_INSTRUCTIONS_X86_H_

#include <immintrin.h>

namespace saltern::kernels::SALTERN_ISA {
namespace {

SALTERN_INLINE __m128i Raw(Quad v) { return BitCast<__m128i>(v); }

struct Sha1Instructions {
  SALTERN_INLINE static Quad Arrange(Quad words) {
    return __builtin_shufflevector(words, words, 3, 2, 1, 0);
  }

  SALTERN_INLINE static Quad NextWords(Quad w, Quad x, Quad y, Quad z) {
    return BitCast<Quad>(_mm_sha1msg2_epu32(
        _mm_sha1msg1_epu32(Raw(w), Raw(x)) ^ Raw(y), Raw(z)));
  }

  SALTERN_INLINE void Enter(Quad abcd, Quad rest) {
    now = Raw(Arrange(abcd));
    before = Raw(Arrange(RotateRight<30>(rest)));
  }

  SALTERN_INLINE void Leave(Quad& abcd, Quad& rest) const {
    abcd = Arrange(BitCast<Quad>(now));
    rest = Arrange(BitCast<Quad>(_mm_sha1nexte_epu32(before, __m128i{})));
  }

  // The instruction has the constants built in.
  template <int kStage>
  SALTERN_INLINE void FourRounds(Quad words, Quad /*constants*/) {
    const __m128i with_e = _mm_sha1nexte_epu32(before, Raw(words));
    before = now;
    now = _mm_sha1rnds4_epu32(now, with_e, kStage);
  }

  // a to d, now and four rounds ago. That a, rotated, is now e.
  __m128i now, before;
};

struct Sha256Instructions {
  SALTERN_INLINE static Quad Arrange(Quad words) { return words; }

  SALTERN_INLINE static Quad NextWords(Quad w, Quad x, Quad y, Quad z) {
    const Quad partial = BitCast<Quad>(_mm_sha256msg1_epu32(Raw(w), Raw(x))) +
                         __builtin_shufflevector(y, z, 1, 2, 3, 4);
    return BitCast<Quad>(_mm_sha256msg2_epu32(Raw(partial), Raw(z)));
  }

  SALTERN_INLINE void Enter(Quad abcd, Quad rest) {
    feba = __builtin_shufflevector(abcd, rest, 5, 4, 1, 0);
    hgdc = __builtin_shufflevector(abcd, rest, 7, 6, 3, 2);
  }

  SALTERN_INLINE void Leave(Quad& abcd, Quad& rest) const {
    abcd = __builtin_shufflevector(feba, hgdc, 3, 2, 7, 6);
    rest = __builtin_shufflevector(feba, hgdc, 1, 0, 5, 4);
  }

  // Two rounds make a, b, e and f the new c, d, g and h.
  template <int kStage>
  SALTERN_INLINE void FourRounds(Quad words, Quad constants) {
    const __m128i sums = Raw(words + constants);
    hgdc = BitCast<Quad>(_mm_sha256rnds2_epu32(Raw(hgdc), Raw(feba), sums));
    feba = BitCast<Quad>(_mm_sha256rnds2_epu32(Raw(feba), Raw(hgdc),
                                               _mm_unpackhi_epi64(sums, sums)));
  }

  Quad feba, hgdc;
};

}  // namespace
}  // namespace saltern::kernels::SALTERN_ISA

#endif  // SALTERN_KERNELS_SIMD_SHA_INSTRUCTIONS_X86_H_
