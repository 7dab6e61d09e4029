// Where one lane of ROMix finds its chunks. For *.isa.cc files only.

#ifndef SALTERN_KERNELS_SCRYPT_ROMIX_LANE_H_
#define SALTERN_KERNELS_SCRYPT_ROMIX_LANE_H_

#include "kernels/arx/state.h"
#include "kernels/routine.h"
#include "kernels/scrypt/plan.h"

namespace saltern::kernels::SALTERN_ISA {
namespace {

constexpr size_t kLineBytes = 64;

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

  // Where BlockMix writes the block that it reads at `offset`: even blocks go
  // to the first half, and odd ones to the second.
  SALTERN_INLINE static size_t OutputOffset(size_t offset, size_t chunk_bytes) {
    const size_t block = offset / kBlockBytes;
    return block / 2 * kBlockBytes + block % 2 * (chunk_bytes / 2);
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

}  // namespace
}  // namespace saltern::kernels::SALTERN_ISA

#endif  // SALTERN_KERNELS_SCRYPT_ROMIX_LANE_H_
