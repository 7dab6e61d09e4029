// ROMix and BlockMix (RFC 7914, sections 4 and 5), over any mixer and any
// number of lanes. For *.isa.cc files only.
//
// A mixer is a core from kernels/arx. Vector routines give each lane one
// 128-bit part of a register.

#ifndef SALTERN_KERNELS_SCRYPT_ROMIX_H_
#define SALTERN_KERNELS_SCRYPT_ROMIX_H_

#include "kernels/arx/state.h"
#include "kernels/routine.h"
#include "kernels/scrypt/plan.h"
#include "kernels/simd/align_spills.h"
#include "kernels/simd/ordering.h"
#include "kernels/simd/transpose.h"

namespace saltern::kernels::SALTERN_ISA {
namespace {

constexpr size_t kLineBytes = 64;
// How far ahead of BlockMix its own memory is requested.
constexpr size_t kAheadBytes = 256;

// While V is being filled, one block of zeros stands in for all of V[j], so
// that filling and mixing lanes run the same code.
alignas(kLineBytes) constexpr uint8_t kZeros[128] = {};

// One lane's next unit: out = BlockMix(x ^ v).
struct Operands {
  const uint8_t* x;
  const uint8_t* v;
  size_t v_mask;  // Of offsets into `v`.
  uint8_t* out;
  const uint8_t* cold;  // To prefetch: V[j], or the next chunk to be filled.
};

// The parts of ROMix that deal with one lane.
template <typename Core>
struct RomixLane {
  using Word = typename Core::Word;
  static constexpr size_t kBlockBytes = 16 * sizeof(Word);

  SALTERN_INLINE static const ScryptPlan& PlanOf(const Lane& lane) {
    return *static_cast<const ScryptPlan*>(lane.plan);
  }

  // X after `position` units. Until V is full, X is its newest chunk.
  SALTERN_INLINE static uint8_t* X(const Lane& lane, uint64_t position) {
    const ScryptPlan& plan = PlanOf(lane);
    const uint64_t chunk = position < plan.n ? position : plan.n + position % 2;
    return plan.slots[lane.slot] + chunk * plan.chunk_bytes;
  }

  // The first 64 bits of a block.
  SALTERN_INLINE static uint64_t Integerify(const uint8_t* block) {
    uint64_t value = Load<Word>(block + PlaceOf<Core>(0) * sizeof(Word));
    if constexpr (sizeof(Word) == 4) {
      constexpr int kHigh = PlaceOf<Core>(1);
      value |= uint64_t{Load<Word>(block + kHigh * sizeof(Word))} << 32;
    }
    return value;
  }

  SALTERN_INLINE static void Prefetch(const uint8_t* block) {
    for (size_t i = 0; i < kBlockBytes; i += kLineBytes) {
      __builtin_prefetch(block + i);
    }
  }

  // Finds the operands of the unit at `position`, and asks for the block that
  // BlockMix needs first, which is the last.
  SALTERN_INLINE static Operands Locate(const Lane& lane, uint64_t position) {
    const ScryptPlan& plan = PlanOf(lane);
    const size_t last = plan.chunk_bytes - kBlockBytes;
    Operands at = {.x = X(lane, position), .out = X(lane, position + 1)};
    if (position < plan.n) {
      at.v = kZeros;
      at.cold = at.out + plan.chunk_bytes;
    } else {
      const uint64_t j = Integerify(at.x + last) & (plan.n - 1);
      at.v_mask = ~size_t{0};
      at.cold = at.v = plan.slots[lane.slot] + j * plan.chunk_bytes;
    }
    Prefetch(at.cold + last);
    return at;
  }

  // Copies the lane's chunk into its slot, or back, reordering its words.
  template <bool kIntoSlot>
  [[gnu::noinline]] static void Transfer(const Lane& lane) {
    const ScryptPlan& plan = PlanOf(lane);
    uint8_t* const chunk = plan.chunks + lane.index * plan.chunk_bytes;
    uint8_t* const x = X(lane, kIntoSlot ? 0 : lane.length);
    for (size_t block = 0; block < plan.chunk_bytes; block += kBlockBytes) {
      for (int place = 0; place < 16; ++place) {
        uint8_t* outer = chunk + block + Core::kOrder[place] * sizeof(Word);
        uint8_t* inner = x + block + place * sizeof(Word);
        Store(kIntoSlot ? inner : outer, Load<Word>(kIntoSlot ? outer : inner));
      }
    }
  }
};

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
    for (size_t offset = 0; offset < chunk_bytes; offset += kBlockBytes) {
      if (offset + ahead < last) Prefetch(next, offset + ahead);
      Absorb<true>(t, lanes, offset);
      Mix(t);
      // Even blocks go to the first half, and odd ones to the second.
      const size_t block = offset / kBlockBytes;
      Emit(t, lanes, block / 2 * kBlockBytes + block % 2 * (chunk_bytes / 2));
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
