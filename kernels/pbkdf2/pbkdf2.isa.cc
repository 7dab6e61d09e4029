// PBKDF2's iterations over SHA-1 and SHA-2. After the padded key, each hash of
// HMAC takes just one digest. So an iteration is two compressions, from states
// that never change, of blocks whose padding never changes.

#include <string.h>

#include "kernels/hash/engines.h"
#include "kernels/pbkdf2/plan.h"
#include "kernels/routine.h"

namespace saltern::kernels::SALTERN_ISA {
namespace {

template <typename Engine>
struct Chains {
  State<Engine> keys[2], last, sum;
};

template <typename Engine>
[[gnu::noinline]] void Iterate(Chains<Engine>& chains, uint64_t iterations) {
  using Sha = typename Engine::Sha;
  constexpr int kMessageBytes =
      (kBlockWords + Sha::kStateWords) * sizeof(typename Sha::Word);
  State<Engine> digest = chains.last;
  // One copy of the compression function: two overflow the CPU's cache of
  // decoded instructions.
#pragma GCC unroll 1
  for (uint64_t half = 0; half < 2 * iterations; ++half) {
    Block<Engine> block = Padding<Engine, kMessageBytes>();
    State<Engine>::ForEach([&](auto way, auto row) SALTERN_INLINE_LAMBDA {
      block.v[way][row] |= digest.v[way][row];
      digest.v[way][row] = chains.keys[half % 2].v[way][row];
    });
    Engine::Compress(digest, block);
    if (half % 2 == 0) continue;
    State<Engine>::ForEach([&](auto way, auto row) SALTERN_INLINE_LAMBDA {
      chains.sum.v[way][row] ^= digest.v[way][row];
    });
  }
  State<Engine>::ForEach([&](auto way, auto row) SALTERN_INLINE_LAMBDA {
    chains.last.v[way][row] = digest.v[way][row];
  });
}

template <typename Engine>
void Step(Lane* const* lanes, int count, uint64_t units) {
  using Word = typename Engine::Sha::Word;
  // Calls body(plan, chain, word, at) for each word of each lane, where
  // at(rows) is its place in `rows`.
  const auto for_each_word = [&](auto body) {
    for (int lane = 0; lane < count; ++lane) {
      const auto& plan = *static_cast<const Pbkdf2Plan*>(lanes[lane]->plan);
      for (int i = 0; i < Engine::Sha::kStateWords; ++i) {
        body(plan, plan.chains[lanes[lane]->slot], i, [&](State<Engine>& rows) {
          return reinterpret_cast<uint8_t*>(&rows) + rows.Offset(lane, i);
        });
      }
    }
  };

  Chains<Engine> chains = {};
  for_each_word([&](auto& plan, auto& chain, int i, auto at) {
    Store<Word>(at(chains.keys[0]), plan.keys[0][i]);
    Store<Word>(at(chains.keys[1]), plan.keys[1][i]);
    Store(at(chains.last), LoadBigEndian<Word>(chain.last + i * sizeof(Word)));
    Store(at(chains.sum), LoadBigEndian<Word>(chain.sum + i * sizeof(Word)));
  });
  Iterate(chains, units);
  for_each_word([&](auto& /*plan*/, auto& chain, int i, auto at) {
    Store(chain.last + i * sizeof(Word), LoadBigEndian<Word>(at(chains.last)));
    Store(chain.sum + i * sizeof(Word), LoadBigEndian<Word>(at(chains.sum)));
  });
  explicit_bzero(&chains, sizeof(chains));
}

template <typename... Engines>
struct Routines {
  static constexpr Routine kList[] = {{.form = FormName<Engines>(),
                                       .lanes = Engines::kLanes,
                                       .step = Step<Engines>,
                                       .needs_sha = Engines::kNeedsSha}...};

  template <bool kWanted, typename... More>
  using With =
      std::conditional_t<kWanted, Routines<Engines..., More...>, Routines>;
};

// Every form that may be the fastest on some CPU, for some number of lanes.
template <typename Sha>
struct Forms {
  static constexpr int kWidth =
      sizeof(typename Sha::Word) == 4 ? kElements<U32> : kElements<U64>;

  // AVX-512 at half width has more ports on Intel, and takes one pass on Zen 4.
  using Vectors = typename Routines<VectorEngine<Sha, kWidth>>::template With<
      sizeof(U32) == 64, VectorEngine<Sha, (kWidth + 1) / 2>>;
  using WithSplit = typename Vectors::template With<
      (kWidth > 1 && !std::is_same_v<Sha, Sha1>), SplitEngine<Sha>>;
  using All = typename WithSplit::template With<
      kBuildsShaRoutines && !std::is_same_v<Sha, Sha512>,
      InstructionEngine<Sha, 1>, InstructionEngine<Sha, 2>,
      InstructionEngine<Sha, 3>, InstructionEngine<Sha, 4>,
      InstructionEngine<Sha, 5>>;
};

}  // namespace

SALTERN_EXPORT_ROUTINES(kPbkdf2Sha1, Forms<Sha1>::All::kList);
SALTERN_EXPORT_ROUTINES(kPbkdf2Sha256, Forms<Sha256>::All::kList);
SALTERN_EXPORT_ROUTINES(kPbkdf2Sha512, Forms<Sha512>::All::kList);

}  // namespace saltern::kernels::SALTERN_ISA
