// BlockMix's loop for one lane in scalar registers, with the vector units
// moving its memory. For *.isa.cc files only.
//
// The rounds are one long chain, and the CPU cannot see past them to overlap
// the work between two blocks. So that work is cut to an addition, an XOR and a
// store for each word, and the rest is done with vectors in mid-block. That
// takes a block from 38 to 33 ns on Zen 5, where the rounds alone take 27.

#ifndef SALTERN_KERNELS_SCRYPT_ASSISTED_MIX_H_
#define SALTERN_KERNELS_SCRYPT_ASSISTED_MIX_H_

#include "kernels/scrypt/romix_lane.h"

namespace saltern::kernels::SALTERN_ISA {
namespace {

// Mixes each block of x ^ v into `t`, and writes out every result but the last,
// which stays in `t`.
template <typename Core, size_t kAheadBytes,
          typename Word = typename Core::Word>
SALTERN_INLINE void AssistedMix(State<Word, 4, 1>& t, const Operands& at,
                                size_t chunk_bytes) {
  using Base = RomixLane<Core>;
  constexpr size_t kBlockBytes = Base::kBlockBytes;
  const auto xor_blocks = [](uint8_t* out, const uint8_t* a,
                             const uint8_t* b) SALTERN_INLINE_LAMBDA {
    Unroll<kBlockBytes / sizeof(U32)>([&](int i) SALTERN_INLINE_LAMBDA {
      const size_t from = i * sizeof(U32);
      Store(out + from, Load<U32>(a + from) ^ Load<U32>(b + from));
    });
  };

  // A block of x ^ v, and its XOR with the result before it.
  alignas(kLineBytes) uint8_t absorbed[kBlockBytes], input[kBlockBytes];
  const auto stay_in_memory = [&]() SALTERN_INLINE_LAMBDA {
    asm("" : "+m"(absorbed), "+m"(input));
  };
  xor_blocks(absorbed, at.x, at.v);
  for (size_t offset = 0; offset < chunk_bytes; offset += kBlockBytes) {
    stay_in_memory();
    Unroll<16>([&](int i) SALTERN_INLINE_LAMBDA {
      t.v[0][i] ^= Load<Word>(absorbed + i * sizeof(Word));
      Store(input + i * sizeof(Word), t.v[0][i]);
    });
    stay_in_memory();
    Unroll<2>([&](int) SALTERN_INLINE_LAMBDA { Core::DoubleRound(t); });
    if (offset > 0) {  // XORing `absorbed` out again gives that result.
      xor_blocks(at.out + Base::OutputOffset(offset - kBlockBytes, chunk_bytes),
                 input, absorbed);
    }
    if (const size_t next = offset + kBlockBytes; next < chunk_bytes) {
      xor_blocks(absorbed, at.x + next, at.v + (next & at.v_mask));
    }
    if (const size_t ahead = offset + kAheadBytes; ahead < chunk_bytes) {
      Base::Prefetch(at.cold + ahead);
    }
    Unroll<2>([&](int) SALTERN_INLINE_LAMBDA { Core::DoubleRound(t); });
    stay_in_memory();
    Unroll<16>([&](int i) SALTERN_INLINE_LAMBDA {
      t.v[0][i] += Load<Word>(input + i * sizeof(Word));
    });
  }
}

}  // namespace
}  // namespace saltern::kernels::SALTERN_ISA

#endif  // SALTERN_KERNELS_SCRYPT_ASSISTED_MIX_H_
