// Salsa20 and ChaCha as stream ciphers: where their inputs go, and which
// batches cover a message.

#include "kernels/arx/chacha.h"
#include "kernels/arx/salsa.h"
#include "kernels/routine.h"
#include "kernels/stream/keystream.h"
#include "kernels/stream/plan.h"

namespace saltern::kernels::SALTERN_ISA {
namespace {

// A cipher says which words of the block take each input. kCounter is the first
// of two and so is kNonce; an extended nonce fills the four from kExtended.
struct SalsaCipher {
  using Core = Salsa20;
  static constexpr int kConstants[4] = {0, 5, 10, 15};
  static constexpr int kKey[8] = {1, 2, 3, 4, 11, 12, 13, 14};
  static constexpr int kCounter = 8, kNonce = 6, kExtended = 6;
};

struct ChaChaCipher {
  using Core = ChaCha;
  static constexpr int kConstants[4] = {0, 1, 2, 3};
  static constexpr int kKey[8] = {4, 5, 6, 7, 8, 9, 10, 11};
  static constexpr int kCounter = 12, kNonce = 14, kExtended = 12;
};

template <typename Cipher>
struct Stream {
  using Core = typename Cipher::Core;

  template <int kWord>
  SALTERN_INLINE static uint32_t& At(uint32_t (&words)[16]) {
    constexpr int kPlace = PlaceOf<Core>(kWord);
    return words[kPlace];
  }

  // HSalsa20 and HChaCha20: replaces the key in `words` with the subkey for the
  // first 16 bytes of the nonce.
  static void DeriveSubkey(const StreamPlan& plan, uint32_t (&words)[16]) {
    Unroll<4>([&](auto i) SALTERN_INLINE_LAMBDA {
      At<Cipher::kExtended + i()>(words) = Load<uint32_t>(plan.nonce + 4 * i);
    });
    auto state = Load<State<uint32_t, 4, 1>>(words);
    for (uint32_t i = plan.rounds; i > 0; i -= 2) Core::DoubleRound(state);
    Unroll<8>([&](auto i) SALTERN_INLINE_LAMBDA {
      constexpr int kPlace = PlaceOf<Core>(
          i() < 4 ? Cipher::kConstants[i() % 4] : Cipher::kExtended + i() % 4);
      At<Cipher::kKey[i()]>(words) = state.v[0][kPlace];
    });
  }

  // Fills in all but the counter.
  SALTERN_INLINE static void SetUp(const StreamPlan& plan,
                                   uint32_t (&words)[16]) {
    Unroll<4>([&](auto i) SALTERN_INLINE_LAMBDA {
      At<Cipher::kConstants[i()]>(words) =
          Load<uint32_t>(&"expand 32-byte k"[4 * i]);
    });
    Unroll<8>([&](auto i) SALTERN_INLINE_LAMBDA {
      At<Cipher::kKey[i()]>(words) = Load<uint32_t>(plan.key + 4 * i);
    });
    if (plan.nonce_bytes == 24) DeriveSubkey(plan, words);
    const uint8_t* const nonce_end = plan.nonce + plan.nonce_bytes;
    At<Cipher::kNonce>(words) = Load<uint32_t>(nonce_end - 8);
    At<Cipher::kNonce + 1>(words) = Load<uint32_t>(nonce_end - 4);
  }

  template <int kGroups>
  using Wide = Batch<Cipher, U32, 4, kGroups>;
  template <int kGroups>
  using Narrow = Batch<Cipher, U32, 1, kGroups>;

  using Scalar = Batch<Cipher, uint32_t, 4, 1>;

  // With AVX-512 a batch's time is its chain of rounds, so a second group is
  // nearly free. On Zen 5 that chain is half as long in scalar registers.
  static constexpr bool kBoundByLatency = sizeof(U32) == 64;

  // Advances with the least that covers what is left. A few blocks alone would
  // leave the CPU waiting, so they ride beside a wide batch.
  SALTERN_INLINE static void ApplyFittingVectors(Stretch& stretch) {
    const size_t left = stretch.size_bytes;
    if (left > Wide<1>::kBytes + Narrow<1>::kBytes) {
      if constexpr (kBoundByLatency) {
        Apply<false, Wide<2>>(stretch);
      } else {
        Apply<true, Wide<1>>(stretch);
      }
    } else if (left > Wide<1>::kBytes + Scalar::kBytes) {
      Apply<false, Wide<1>, Narrow<1>>(stretch);
    } else if (left > Wide<1>::kBytes) {
      Apply<false, Wide<1>, Scalar>(stretch);
    } else if (left > Narrow<3>::kBytes) {
      Apply<false, Wide<1>>(stretch);
    } else if (left > Narrow<2>::kBytes) {
      Apply<false, Narrow<3>>(stretch);
    } else if (left > Narrow<1>::kBytes) {
      Apply<false, Narrow<2>>(stretch);
    } else {
      Apply<false, Narrow<1>>(stretch);
    }
  }

  // Does what the main batches leave.
  static void Finish(Stretch& stretch) {
    constexpr bool kHasVectors = kElements<U32> > 1;
    while (stretch.size_bytes > 0) {
      if (!kHasVectors ||
          (kBoundByLatency && stretch.size_bytes <= Scalar::kBytes)) {
        Apply<false, Scalar>(stretch);
      } else if constexpr (kHasVectors) {
        ApplyFittingVectors(stretch);
      }
    }
  }

  template <typename Main>
  static void Step(Lane* const* lanes, int /*count*/, uint64_t units) {
    const auto& plan = *static_cast<const StreamPlan*>(lanes[0]->plan);
    Stretch stretch;
    SetUp(plan, stretch.words);
    stretch.rounds = plan.rounds;

    // RFC 8439's longer nonce starts in the counter's high word.
    uint64_t counter = plan.counter + lanes[0]->position;
    if (plan.nonce_bytes == 12) {
      counter |= uint64_t{Load<uint32_t>(plan.nonce)} << 32;
    }
    size_t offset = lanes[0]->position * kBlockBytes;
    while (units > 0) {
      const uint64_t until_carry = (~counter & UINT32_MAX) + 1;
      const uint64_t blocks = units < until_carry ? units : until_carry;
      const size_t left = plan.size_bytes - offset;
      At<Cipher::kCounter>(stretch.words) = counter;
      At<Cipher::kCounter + 1>(stretch.words) = counter >> 32;
      stretch.input = plan.input + offset;
      stretch.output = plan.output + offset;
      stretch.size_bytes =
          left < blocks * kBlockBytes ? left : blocks * kBlockBytes;
      while (stretch.size_bytes >= Wide<2>::kBytes) Apply<true, Main>(stretch);
      Finish(stretch);
      counter += blocks;
      offset += blocks * kBlockBytes;
      units -= blocks;
    }
    Erase(stretch.words);
  }

  // Two groups spill, but wait less for their own results.
  static constexpr Routine kRoutines[] = {{.form = "",
                                           .lanes = 1,
                                           .step = Step<Wide<1>>,
                                           .batch = Wide<1>::kBlocks},
                                          {.form = "doubled",
                                           .lanes = 1,
                                           .step = Step<Wide<2>>,
                                           .batch = Wide<2>::kBlocks}};
};

}  // namespace

SALTERN_EXPORT_ROUTINES(kSalsaStream, Stream<SalsaCipher>::kRoutines);
SALTERN_EXPORT_ROUTINES(kChaChaStream, Stream<ChaChaCipher>::kRoutines);

}  // namespace saltern::kernels::SALTERN_ISA
