// bcrypt's expensive key schedule, for several lanes at once.
//
// A Blowfish round waits some ten cycles for four table look-ups, and leaves
// most of the core idle. Other lanes' rounds fill that time. They stay in
// scalar registers, because vector gathers are slower than the plain loads.

#include <cstring>

#include "kernels/bcrypt/state.h"
#include "kernels/routine.h"
#include "kernels/simd/byte_at.h"
#include "kernels/simd/ordering.h"
#include "kernels/simd/simd.h"

namespace saltern::kernels::SALTERN_ISA {
namespace {

using bcrypt::kBoxWords;
using bcrypt::kRounds;
using bcrypt::kScheduleWords;
using bcrypt::kSubkeys;
using bcrypt::State;

// How a schedule's words are held while a routine runs: as they are.
struct Narrow {
  using Word = uint32_t;
  SALTERN_INLINE static Word From(uint32_t word) { return word; }
  SALTERN_INLINE static Word Clean(Word word) { return word; }
  SALTERN_INLINE static size_t SecondByte(Word word) { return ByteAt<2>(word); }
};

// Or with the low 24 bits repeated at the top of 64. The second byte, which
// every round waits for, then takes one shift and no mask. Carries collect in
// bits 32 and 33, and are cleaned off before they can climb to the copy. The
// price is twice the cache, so this suits few lanes, on CPUs that cannot
// extract a byte in one cycle.
struct Wide {
  using Word = uint64_t;
  SALTERN_INLINE static Word From(uint32_t word) {
    return Word{word} << 40 | word;
  }
  SALTERN_INLINE static Word Clean(Word word) {
    return word & ~(Word{0xff} << 32);
  }
  SALTERN_INLINE static size_t SecondByte(Word word) { return word >> 56; }
};

template <typename Form, typename Word = typename Form::Word>
SALTERN_INLINE Word Feistel(const Word* schedule, Word x) {
  const Word* const boxes = schedule + kSubkeys;
  const Word a = boxes[ByteAt<3>(x)];
  const Word b = (boxes + kBoxWords)[Form::SecondByte(x)];
  const Word c = (boxes + 2 * kBoxWords)[ByteAt<1>(x)];
  const Word d = (boxes + 3 * kBoxWords)[ByteAt<0>(x)];
  return ((a + b) ^ c) + d;
}

// Encrypts one block in each lane. The lanes' schedules lie end to end.
template <typename Form, int kLanes, typename Word = typename Form::Word>
SALTERN_INLINE void Encrypt(const Word* schedules, Word (&left)[kLanes],
                            Word (&right)[kLanes]) {
  Unroll<kLanes>([&](auto lane) SALTERN_INLINE_LAMBDA {
    left[lane] ^= schedules[lane * kScheduleWords];
  });
#pragma GCC unroll 16
  for (int round = 1; round <= kRounds; ++round) {
    Unroll<kLanes>([&](auto lane) SALTERN_INLINE_LAMBDA {
      const Word* const schedule = schedules + lane * kScheduleWords;
      // The subkey goes in while the look-ups are under way.
      const Word keyed = InOrder(right[lane] ^ schedule[round]);
      right[lane] = left[lane];
      left[lane] = InOrder(keyed ^ Feistel<Form>(schedule, left[lane]));
    });
  }
  Unroll<kLanes>([&](auto lane) SALTERN_INLINE_LAMBDA {
    const Word last = schedules[lane * kScheduleWords + kRounds + 1];
    const Word swapped = right[lane] ^ last;
    right[lane] = left[lane];
    left[lane] = swapped;
  });
}

[[gnu::noinline]] void EncryptBlock(const State& state, uint32_t* block) {
  uint32_t left[] = {block[0]};
  uint32_t right[] = {block[1]};
  Encrypt<Narrow>(state.schedule, left, right);
  block[0] = left[0];
  block[1] = right[0];
}

// The first expansion, which alone mixes the salt into its blocks.
void ExpandSalted(State& state) {
  for (int i = 0; i < kSubkeys; ++i) state.schedule[i] ^= state.key[i];
  // A block is encrypted in `block`, since the rounds read the old schedule.
  uint32_t block[2] = {};
  for (int i = 0; i < kScheduleWords; i += 2) {
    block[0] ^= state.salt[i % 4];
    block[1] ^= state.salt[i % 4 + 1];
    EncryptBlock(state, block);
    state.schedule[i] = block[0];
    state.schedule[i + 1] = block[1];
  }
  explicit_bzero(block, sizeof(block));
}

void EncryptText(State& state) {
  for (int pass = 0; pass < 64; ++pass) {
    for (int i = 0; i < bcrypt::kTextWords; i += 2) {
      EncryptBlock(state, &state.text[i]);
    }
  }
}

// Replaces each lane's schedule with a chain of its own encryptions.
template <typename Form, int kLanes, typename Word = typename Form::Word>
[[gnu::noinline]] void Expand(Word* schedules) {
  Word left[kLanes] = {};
  Word right[kLanes] = {};
  for (Word* out = schedules; out < schedules + kScheduleWords; out += 2) {
    Encrypt<Form>(schedules, left, right);
    Unroll<kLanes>([&](auto lane) SALTERN_INLINE_LAMBDA {
      out[lane * kScheduleWords] = Form::Clean(left[lane]);
      out[lane * kScheduleWords + 1] = Form::Clean(right[lane]);
    });
  }
}

State& StateOf(const Lane& lane) {
  return *static_cast<const bcrypt::Plan*>(lane.plan)->state;
}

// The schedules are copied side by side for the step, so that one register
// addresses them all and the rest can hold blocks.
template <typename Form, int kLanes>
void Step(Lane* const* lanes, int count, uint64_t units) {
  using Word = typename Form::Word;
  alignas(64) Word schedules[kLanes * kScheduleWords];
  std::memset(schedules + count * kScheduleWords, 0,
              (kLanes - count) * kScheduleWords * sizeof(Word));
  for (int n = 0; n < count; ++n) {
    State& state = StateOf(*lanes[n]);
    if (lanes[n]->position == 0) ExpandSalted(state);
    for (int i = 0; i < kScheduleWords; ++i) {
      schedules[n * kScheduleWords + i] = Form::From(state.schedule[i]);
    }
  }
  for (uint64_t unit = 0; unit < units; ++unit) {
    for (int n = 0; n < count; ++n) {
      const State& state = StateOf(*lanes[n]);
      const uint32_t* const key =
          (lanes[n]->position + unit) % 2 == 0 ? state.key : state.salt;
      for (int i = 0; i < kSubkeys; ++i) {
        schedules[n * kScheduleWords + i] ^= Form::From(key[i]);
      }
    }
    Expand<Form, kLanes>(schedules);
  }
  for (int n = 0; n < count; ++n) {
    State& state = StateOf(*lanes[n]);
    for (int i = 0; i < kScheduleWords; ++i) {
      state.schedule[i] = schedules[n * kScheduleWords + i];
    }
    if (lanes[n]->position + units == lanes[n]->length) EncryptText(state);
  }
  explicit_bzero(schedules, sizeof(schedules));
}

// Six lanes fill x86-64's registers, and most of a 32 KiB cache.
constexpr int kMostLanes = 6;

template <typename FewLanesForm>
constexpr Routine kRoutines[kMostLanes] = {
    {"x1", 1, Step<FewLanesForm, 1>}, {"x2", 2, Step<FewLanesForm, 2>},
    {"x3", 3, Step<FewLanesForm, 3>}, {"x4", 4, Step<Narrow, 4>},
    {"x5", 5, Step<Narrow, 5>},       {"x6", 6, Step<Narrow, 6>},
};

// Vectors are no use here, so besides the portable routines only the first set
// with bit extraction has any: AVX2 or NEON.
constexpr RoutineList Routines() {
  if constexpr (kElements<U32> == 1) return {kRoutines<Wide>, kMostLanes};
  if constexpr (kHasBitExtract && sizeof(U32) <= 32) {
    return {kRoutines<Narrow>, kMostLanes};
  }
  return {};
}

}  // namespace

extern const RoutineList kBcryptRoutines;
constinit const RoutineList kBcryptRoutines = Routines();

}  // namespace saltern::kernels::SALTERN_ISA
