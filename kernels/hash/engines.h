// The ways to run a SHA compression function on several messages at once, for
// the PBKDF2 and Digest kernels. For *.isa.cc files only.
//
// An engine advances kLanes messages, as kWays independent groups. Each of its
// vectors, V, holds kDepth consecutive words of every message in a group.

#ifndef SALTERN_KERNELS_HASH_ENGINES_H_
#define SALTERN_KERNELS_HASH_ENGINES_H_

#include "kernels/hash/sha1.h"
#include "kernels/hash/sha2.h"
#include "kernels/simd/align_spills.h"
#include "kernels/simd/sha_instructions.h"

namespace saltern::kernels::SALTERN_ISA {
namespace {

// kWords words for each lane of an engine.
template <typename Engine, int kWords>
struct Rows {
  using V = typename Engine::V;
  static constexpr int kDepth = Engine::kDepth;
  static constexpr int kCount = (kWords + kDepth - 1) / kDepth;

  // Calls body(way, row) for each vector, with both usable as constants.
  template <typename Body>
  SALTERN_INLINE static void ForEach(Body body) {
    Unroll<Engine::kWays>([&](auto way) SALTERN_INLINE_LAMBDA {
      Unroll<kCount>([&](auto row) SALTERN_INLINE_LAMBDA { body(way, row); });
    });
  }

  // Word i of every lane is word_at(i).
  template <typename WordAt>
  SALTERN_INLINE static Rows Repeat(WordAt word_at) {
    Rows rows;
    ForEach([&](auto way, auto row) SALTERN_INLINE_LAMBDA {
      rows.v[way][row] = [&]<int... kI>(std::integer_sequence<int, kI...>)
                             SALTERN_INLINE_LAMBDA {
                               return V{word_at(row * kDepth + kI % kDepth)...};
                             }(std::make_integer_sequence<int, kElements<V>>{});
    });
    return rows;
  }

  // Where a word lies, in bytes.
  static constexpr size_t Offset(int lane, int word) {
    constexpr int kGroup = Engine::kLanes / Engine::kWays;
    return (lane / kGroup * kCount + word / kDepth) * sizeof(V) +
           (lane % kGroup + word % kDepth) * sizeof(Element<V>);
  }

  V v[Engine::kWays][kCount];
};

template <typename Engine>
using State = Rows<Engine, Engine::Sha::kStateWords>;

template <typename Engine>
using Block = Rows<Engine, kBlockWords>;

// The last block of a message of kMessageBytes, if it fits the padding too,
// with zeros in place of the message (FIPS 180-4, section 5.1).
template <typename Engine, int kMessageBytes>
SALTERN_INLINE Block<Engine> Padding() {
  using Word = typename Engine::Sha::Word;
  return Block<Engine>::Repeat([](int i) SALTERN_INLINE_LAMBDA -> Word {
    constexpr int kSize = sizeof(Word);
    constexpr int kEnd = kMessageBytes % (kBlockWords * kSize);
    if (i == kEnd / kSize) return Word{0x80} << 8 * (kSize - 1 - kEnd % kSize);
    return i == kBlockWords - 1 ? 8 * kMessageBytes : 0;
  });
}

// One message in each of a vector's kCount elements, or in plain registers.
template <typename Function, int kCount>
struct VectorEngine {
  using Sha = Function;
  using V = Vector<typename Sha::Word, kCount>;
  static constexpr int kLanes = kCount, kWays = 1, kDepth = 1;
  static constexpr bool kNeedsSha = false;

  SALTERN_INLINE static void Compress(State<VectorEngine>& state,
                                      Block<VectorEngine>& block) {
    AlignSpills<V>();
    Sha::Compress(state.v[0], block.v[0]);
  }
};

// SHA-2 on one message: its rounds in plain registers, while the vector units,
// otherwise idle, work out the schedule two words at a time.
template <typename Function>
struct SplitEngine {
  using Sha = Function;
  using Word = typename Sha::Word;
  using V = Vector<Word, 2>;
  static constexpr int kLanes = 1, kWays = 1, kDepth = 2;
  static constexpr bool kNeedsSha = false;

  SALTERN_INLINE static void Compress(State<SplitEngine>& state,
                                      Block<SplitEngine>& block) {
    V(&w)[8] = block.v[0];
    Word v[8];
    Unroll<8>([&](auto i)
                  SALTERN_INLINE_LAMBDA { v[i] = state.v[0][i / 2][i % 2]; });
    // Words plus constants pass through memory: adding from there is cheaper
    // than extracting elements.
    Word sums[kBlockWords];
    const Word* const stored = Opaque(&sums[0]);
    const auto store_sums = [&](int first, int i) SALTERN_INLINE_LAMBDA {
      Store(sums + 2 * i, w[i] + Load<V>(Sha::kConstants + first + 2 * i));
    };
    const auto straddle = [&](int i) SALTERN_INLINE_LAMBDA -> V {
      return __builtin_shufflevector(w[i % 8], w[(i + 1) % 8], 1, 2);
    };
    Unroll<8>([&](auto i) SALTERN_INLINE_LAMBDA { store_sums(0, i); });
#pragma GCC unroll 1
    for (int next = 16; next < Sha::kRounds; next += 16) {
      Unroll<8>([&](auto i) SALTERN_INLINE_LAMBDA {
        Sha::template Round<2 * i>(v, stored[2 * i]);
        Sha::template Round<2 * i + 1>(v, stored[2 * i + 1]);
        w[i] += Sha::template Sigma<Sha::kSigma0>(straddle(i)) +
                straddle(i + 4) +
                Sha::template Sigma<Sha::kSigma1>(w[(i + 7) % 8]);
        store_sums(next, i);
      });
    }
    Unroll<16>([&](auto t) SALTERN_INLINE_LAMBDA {
      Sha::template Round<t>(v, stored[t]);
    });
    Unroll<4>([&](auto i) SALTERN_INLINE_LAMBDA {
      state.v[0][i] += V{v[2 * i], v[2 * i + 1]};
    });
  }
};

// The CPU's SHA instructions. One message waits on their latency, so kCount
// messages take turns.
template <typename Function, int kCount>
struct InstructionEngine {
  using Sha = Function;
  using V = Quad;
  static constexpr int kLanes = kCount, kWays = kCount, kDepth = 4;
  static constexpr bool kNeedsSha = true;

  SALTERN_INLINE static void Compress(State<InstructionEngine>& state,
                                      Block<InstructionEngine>& block) {
    Unit units[kWays];
    Unroll<kWays>([&](auto way) SALTERN_INLINE_LAMBDA {
      units[way].Enter(state.v[way][0], state.v[way][1]);
    });
    Unroll<Sha::kRounds / 4 * kWays>([&](auto turn) SALTERN_INLINE_LAMBDA {
      constexpr int kI = turn / kWays, kWay = turn % kWays;
      Quad(&w)[4] = block.v[kWay];
      w[kI % 4] = kI < 4 ? Unit::Arrange(w[kI % 4])
                         : Unit::NextWords(w[kI % 4], w[(kI + 1) % 4],
                                           w[(kI + 2) % 4], w[(kI + 3) % 4]);
      units[kWay].template FourRounds<kI / 5>(w[kI % 4], Constants(4 * kI));
    });
    Unroll<kWays>([&](auto way) SALTERN_INLINE_LAMBDA {
      Quad abcd, rest;
      units[way].Leave(abcd, rest);
      state.v[way][0] += abcd, state.v[way][1] += rest;
    });
  }

 private:
  static constexpr bool kIsSha1 = std::is_same_v<Sha, Sha1>;
  using Unit =
      std::conditional_t<kIsSha1, Sha1Instructions, Sha256Instructions>;

  SALTERN_INLINE static Quad Constants(int round) {
    return kIsSha1 ? Broadcast<Quad>(Sha::kConstants[round / 20])
                   : Load<Quad>(Sha::kConstants + round);
  }
};

// Routine::form for an engine.
template <typename Engine>
constexpr const char* FormName() {
  if constexpr (Engine::kNeedsSha) {
    constexpr const char* kNames[] = {"sha-x1", "sha-x2", "sha-x3", "sha-x4",
                                      "sha-x5"};
    return kNames[Engine::kLanes - 1];
  } else if constexpr (Engine::kDepth > 1) {
    return "split";
  } else {
    constexpr const char* kNames[] = {"x1", "x2", "x4", "x8", "x16"};
    return kNames[__builtin_ctz(Engine::kLanes)];
  }
}

// The AVX2 build has the SHA routines for AVX-512 CPUs too.
inline constexpr bool kBuildsShaRoutines =
    kHasShaInstructions && (sizeof(U32) == 16 || sizeof(U32) == 32);

}  // namespace
}  // namespace saltern::kernels::SALTERN_ISA

#endif  // SALTERN_KERNELS_HASH_ENGINES_H_
