// ROMix and BlockMix (RFC 7914, sections 4 and 5), over any mixer and any
// number of lanes. For *.isa.cc files only.
//
// A mixer is a core from kernels/arx. Vector routines give each lane one
// 128-bit part of a register.

#ifndef SALTERN_KERNELS_SCRYPT_ROMIX_H_
#define SALTERN_KERNELS_SCRYPT_ROMIX_H_

#include "kernels/arx/state.h"
#include "kernels/routine.h"
#include "kernels/scrypt/assisted_mix.h"
#include "kernels/scrypt/romix_lane.h"
#include "kernels/simd/align_spills.h"
#include "kernels/simd/ordering.h"
#include "kernels/simd/transpose.h"

namespace saltern::kernels::SALTERN_ISA {
namespace {

// ROMix in kGroups groups of registers, each of kRegisterBytes.
template <typename Core, size_t kRegisterBytes, int kGroups>
struct Romix : RomixLane<Core> {
  using Base = RomixLane<Core>;
  using Base::kBlockBytes;
  using typename Base::Word;
  using V = Vector<Word, kRegisterBytes / sizeof(Word)>;

  static constexpr int kPieceWords = kElements<V> == 1 ? 1 : 16 / sizeof(Word);
  using Blocks = State<V, 4 / kPieceWords, kGroups>;
  static constexpr int kGroupLanes = Blocks::kGroupStates;
  static constexpr int kLanes = Blocks::kStates;
  // Memory moves in whole registers: one lane's block is this many.
  static constexpr int kSlices = kBlockBytes / kRegisterBytes;

  static constexpr bool kAssisted = kElements<V> == 1 && kElements<U32> > 1;
  // How far ahead of BlockMix its own memory is requested.
  static constexpr size_t kAheadBytes = kAssisted ? 512 : 256;

  // XORs the block at `offset` of each lane's V[j], and with kWithX of its X,
  // into `t`.
  template <bool kWithX>
  SALTERN_INLINE static void Absorb(Blocks& t, const Operands* lanes,
                                    size_t offset) {
    Unroll<kGroups>([&](int group) SALTERN_INLINE_LAMBDA {
      V slices[kSlices][kGroupLanes];
      Unroll<kGroupLanes>([&](int lane) SALTERN_INLINE_LAMBDA {
        const Operands& at = lanes[group * kGroupLanes + lane];
        const uint8_t* const x = at.x + offset;
        const uint8_t* const v = at.v + (offset & at.v_mask);
        Unroll<kSlices>([&](int i) SALTERN_INLINE_LAMBDA {
          V& slice = slices[i][lane] = Load<V>(v + i * sizeof(V));
          // `t` is late, so it should wait for one XOR and not two.
          if (kWithX) slice = Opaque(slice ^ Load<V>(x + i * sizeof(V)));
        });
      });
      Unroll<kSlices>([&](int i) SALTERN_INLINE_LAMBDA {
        Deal<kPieceWords, kGroupLanes>(slices[i]);
        Unroll<kGroupLanes>([&](int piece) SALTERN_INLINE_LAMBDA {
          t.v[group][i * kGroupLanes + piece] ^= slices[i][piece];
        });
      });
    });
  }

  // Writes `t` as the block at `offset` of each lane's output.
  SALTERN_INLINE static void Emit(Blocks& t, const Operands* lanes,
                                  size_t offset) {
    Unroll<kGroups>([&](int group) SALTERN_INLINE_LAMBDA {
      uint8_t* out[kGroupLanes];
      Unroll<kGroupLanes>([&](int lane) SALTERN_INLINE_LAMBDA {
        out[lane] = lanes[group * kGroupLanes + lane].out + offset;
      });
      Unroll<kSlices>([&](int i) SALTERN_INLINE_LAMBDA {
        V slice[kGroupLanes];
        Unroll<kGroupLanes>([&](int piece) SALTERN_INLINE_LAMBDA {
          slice[piece] = t.v[group][i * kGroupLanes + piece];
        });
        Deal<kPieceWords, kGroupLanes>(slice);
        Unroll<kGroupLanes>([&](int lane) SALTERN_INLINE_LAMBDA {
          Store(out[lane] + i * sizeof(V), slice[lane]);
        });
      });
    });
  }

  // Adds to each block the result of eight rounds on it.
  SALTERN_INLINE static void Mix(Blocks& t) {
    Blocks input;
    Blocks::ForRegisters([&](int group, int i) SALTERN_INLINE_LAMBDA {
      input.v[group][i] = t.v[group][i];
    });
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) Core::DoubleRound(t);
    Blocks::ForRegisters([&](int group, int i) SALTERN_INLINE_LAMBDA {
      t.v[group][i] += input.v[group][i];
    });
  }

  SALTERN_INLINE static void Prefetch(const Operands* lanes, size_t offset) {
    Unroll<kLanes>([&](int lane) SALTERN_INLINE_LAMBDA {
      Base::Prefetch(lanes[lane].cold + offset);
    });
  }

  // Leaves the last block of the output in `t`. If the call before was for the
  // same lanes, `resumes` saves reading it back.
  //
  // Meanwhile fetches for the lanes that run `next`, which may be the same. A
  // block at a time is enough, and a burst would stall the rounds.
  SALTERN_INLINE static void BlockMix(Blocks& t, bool resumes,
                                      const Operands* lanes,
                                      const Operands* next,
                                      size_t chunk_bytes) {
    const size_t last = chunk_bytes - kBlockBytes;
    const size_t ahead = next == lanes ? kAheadBytes : 0;
    for (size_t offset = 0; offset < ahead && offset < last;
         offset += kBlockBytes) {
      Prefetch(lanes, offset);
    }
    if (resumes) {
      Absorb<false>(t, lanes, last);
    } else {
      t.Clear();
      Absorb<true>(t, lanes, last);
    }
    if constexpr (kAssisted) {
      AssistedMix<Core, kAheadBytes>(t, *lanes, chunk_bytes);
      return Emit(t, lanes, last);
    }
    for (size_t offset = 0; offset < chunk_bytes; offset += kBlockBytes) {
      if (offset + ahead < last) Prefetch(next, offset + ahead);
      Absorb<true>(t, lanes, offset);
      Mix(t);
      Emit(t, lanes, Base::OutputOffset(offset, chunk_bytes));
    }
  }

  // With more than kLanes lanes, sets of kLanes take turns, and each set's
  // next chunks arrive from memory while the others compute.
  static void Step(Lane* const* lanes, int count, uint64_t units) {
    const size_t chunk_bytes = Base::PlanOf(*lanes[0]).chunk_bytes;
    AlignSpills<V>();
    Operands at[(kMaxLanes + kLanes - 1) / kLanes * kLanes];
    for (int i = 0; i < count; ++i) {
      if (lanes[i]->position == 0) Base::template Transfer<true>(*lanes[i]);
      at[i] = Base::Locate(*lanes[i], lanes[i]->position);
    }
    Blocks t;
    t.Clear();
    for (uint64_t unit = 1; unit <= units; ++unit) {
      for (int first = 0; first < count; first += kLanes) {
        // Empty lanes repeat the last one, reads and writes alike.
        for (int i = count; i % kLanes != 0; ++i) at[i] = at[count - 1];
        const int next = first + kLanes < count ? first + kLanes : 0;
        // Only a lone lane has nothing else to do while it reads X back.
        const bool resumes = kLanes == 1 && count == 1 && unit > 1;
        BlockMix(t, resumes, &at[first], &at[next], chunk_bytes);
        for (int i = first; i < first + kLanes && i < count; ++i) {
          at[i] = Base::Locate(*lanes[i], lanes[i]->position + unit);
        }
      }
    }
    for (int i = 0; i < count; ++i) {
      if (lanes[i]->position + units == lanes[i]->length) {
        Base::template Transfer<false>(*lanes[i]);
      }
    }
  }
};

}  // namespace
}  // namespace saltern::kernels::SALTERN_ISA

#endif  // SALTERN_KERNELS_SCRYPT_ROMIX_H_
