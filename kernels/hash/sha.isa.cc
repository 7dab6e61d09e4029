// SHA-1 and SHA-256 in the CPU's SHA instructions, one message at a time.

#include "kernels/hash/algorithm.h"
#include "kernels/hash/engines.h"

namespace saltern::kernels::SALTERN_ISA {
namespace {

template <typename Sha>
void Compress(uint64_t* chain, const uint8_t* bytes, uint64_t /*end*/) {
  using Engine = InstructionEngine<Sha, 1>;
  auto state = State<Engine>::Repeat([&](int i) SALTERN_INLINE_LAMBDA {
    return i < Sha::kStateWords ? static_cast<uint32_t>(chain[i]) : 0;
  });
  Block<Engine> block;
  block.ForEach([&](auto way, auto row) SALTERN_INLINE_LAMBDA {
    block.v[way][row] = LoadBigEndian<Quad>(bytes + row * sizeof(Quad));
  });
  Engine::Compress(state, block);
  Unroll<Sha::kStateWords>([&](int i) SALTERN_INLINE_LAMBDA {
    chain[i] = state.v[0][i / 4][i % 4];
  });
}

template <typename Sha>
constexpr CompressFunction* CompressIfBuilt() {
  if constexpr (kBuildsShaRoutines) {
    return Compress<Sha>;
  } else {
    return nullptr;
  }
}

}  // namespace

extern CompressFunction* const kCompressSha1;
extern CompressFunction* const kCompressSha256;
constinit CompressFunction* const kCompressSha1 = CompressIfBuilt<Sha1>();
constinit CompressFunction* const kCompressSha256 = CompressIfBuilt<Sha256>();

}  // namespace saltern::kernels::SALTERN_ISA
