// The compression functions behind the Digest routines: see compressors.h. They
// are reached through pointers alone, which keeps SHA instructions and wide
// vectors in separate functions.

#include <string.h>

#include "kernels/digest/compressors.h"
#include "kernels/digest/gather.h"
#include "kernels/digest/ripemd160.h"

namespace saltern::kernels::SALTERN_ISA {
namespace {

template <typename Engine>
void Absorb(const Sha256Lane* lanes, size_t count) {
  const auto chain_of = [&](int i)
                            SALTERN_INLINE_LAMBDA { return lanes[i].chain; };
  State<Engine> state;
  GatherBigEndian<8>(state, chain_of);
  for (size_t n = 0; n < count; ++n) {
    Block<Engine> block;
    GatherBigEndian<kBlockWords>(block, [&](int i) SALTERN_INLINE_LAMBDA {
      return lanes[i].blocks + n * kSha256BlockBytes;
    });
    Engine::Compress(state, block);
  }
  ScatterBigEndian(state, chain_of);
}

// A key is one block, of which the last seven words are constants.
template <typename Engine>
void HashKeys(const uint8_t* const* keys, size_t count, uint8_t* digests) {
  using V = typename Engine::V;
  constexpr int kGroup = Engine::kLanes / Engine::kWays;
  for (; count > 0; count -= Engine::kLanes) {
    Block<Engine> block = Padding<Engine, kPublicKeyBytes>();
    GatherBigEndian<8>(block,
                       [&](int i) SALTERN_INLINE_LAMBDA { return keys[i]; });
    Unroll<Engine::kWays>([&](auto way) SALTERN_INLINE_LAMBDA {
      // Byte 32 is the top of the little-endian word that ends with it.
      const V ends = [&]<int... kI>(std::integer_sequence<int, kI...>)
                         SALTERN_INLINE_LAMBDA {
                           return V{Load<uint32_t>(keys[way * kGroup + kI] +
                                                   kPublicKeyBytes - 4)...};
                         }(std::make_integer_sequence<int, kGroup>{});
      block.v[way][8 / Engine::kDepth] |= ends & 0xff000000;
    });
    auto state = State<Engine>::Repeat(
        [](int i) SALTERN_INLINE_LAMBDA { return Sha256::kInitial[i]; });
    Engine::Compress(state, block);
    ScatterBigEndian(state, [&](int i) SALTERN_INLINE_LAMBDA {
      return digests + i * kSha256Bytes;
    });
    keys += Engine::kLanes;
    digests += Engine::kLanes * kSha256Bytes;
  }
}

template <typename Ripemd>
[[gnu::noinline]] void RipemdBatch(const uint8_t* inputs, uint8_t* digests) {
  AlignSpills<typename Ripemd::V>();
  Rows<Ripemd, 8> message;
  Gather<8>(message, [&](int i) SALTERN_INLINE_LAMBDA {
    return inputs + i * kSha256Bytes;
  });
  Rows<Ripemd, 5> digest = Ripemd::Hash(message);
  Scatter<4>(digest, [&](int i) SALTERN_INLINE_LAMBDA {
    return digests + i * kRipemd160Bytes;
  });
  Unroll<Ripemd::kLanes>([&](auto i) SALTERN_INLINE_LAMBDA {
    const auto* const words = reinterpret_cast<const uint8_t*>(&digest);
    Store(digests + i * kRipemd160Bytes + sizeof(Quad),
          Load<uint32_t>(words + digest.Offset(i, 4)));
  });
}

template <typename Ripemd>
void RipemdAll(const uint8_t* inputs, size_t count, uint8_t* digests) {
  for (; count >= Ripemd::kLanes; count -= Ripemd::kLanes) {
    RipemdBatch<Ripemd>(inputs, digests);
    inputs += Ripemd::kLanes * kSha256Bytes;
    digests += Ripemd::kLanes * kRipemd160Bytes;
  }
  if (count == 0) return;
  struct {
    uint8_t inputs[Ripemd::kLanes * kSha256Bytes];
    uint8_t digests[Ripemd::kLanes * kRipemd160Bytes];
  } last = {};
  memcpy(last.inputs, inputs, count * kSha256Bytes);
  RipemdBatch<Ripemd>(last.inputs, last.digests);
  memcpy(digests, last.digests, count * kRipemd160Bytes);
  explicit_bzero(&last, sizeof(last));
}

// RIPEMD-160's two lines are each one long chain. With registers to spare, a
// second vector fills the waits.
using VectorRipemd = Ripemd160<U32, kVectorRegisters / 16>;
using ScalarRipemd = Ripemd160<uint32_t, 1>;

template <int kLanes>
constexpr AbsorbFunction* AbsorbWithSha() {
  if constexpr (kHasShaInstructions) {
    return Absorb<InstructionEngine<Sha256, kLanes>>;
  } else {
    return nullptr;
  }
}

template <typename Engine, bool kHash160>
void Step(Lane* const* lanes, int /*count*/, uint64_t units) {
  static constexpr Compressors kCompressors = {
      .lanes = Engine::kLanes,
      .absorb = Absorb<Engine>,
      .absorb_one = Absorb<VectorEngine<Sha256, 1>>,
      .absorb_one_sha = AbsorbWithSha<1>(),
      .absorb_two_sha = AbsorbWithSha<2>(),
      .hash_keys = HashKeys<Engine>,
      .ripemd160 = kHash160 ? RipemdAll<VectorRipemd> : nullptr,
      .ripemd160_scalar = kHash160 ? RipemdAll<ScalarRipemd> : nullptr};
  StepDigests(kCompressors, *lanes[0], units);
}

template <bool kHash160, typename... Engines>
struct Routines {
  static constexpr Routine kList[] = {{.form = FormName<Engines>(),
                                       .lanes = 1,
                                       .step = Step<Engines, kHash160>,
                                       .needs_sha = Engines::kNeedsSha,
                                       .batch = Engines::kLanes}...};
};

using Widest = VectorEngine<Sha256, kElements<U32>>;

template <bool kHash160>
using AllRoutines =
    std::conditional_t<kBuildsShaRoutines,
                       Routines<kHash160, Widest, InstructionEngine<Sha256, 2>,
                                InstructionEngine<Sha256, 4>>,
                       Routines<kHash160, Widest>>;

}  // namespace

SALTERN_EXPORT_ROUTINES(kSha256Routines, AllRoutines<false>::kList);
SALTERN_EXPORT_ROUTINES(kHash160Routines, AllRoutines<true>::kList);

}  // namespace saltern::kernels::SALTERN_ISA
