// SHA-1, SHA-256 and SHA-512, one message at a time.

#include "kernels/bytes.h"
#include "kernels/hash/length_padded.h"
#include "kernels/hash/sha1.h"
#include "kernels/hash/sha2.h"

namespace saltern::kernels {

// The build of sha.isa.cc that has the instructions.
#if defined(__x86_64__)
#define SALTERN_SHA_ISA avx2
#else
#define SALTERN_SHA_ISA neon
#endif
namespace SALTERN_SHA_ISA {
extern CompressFunction* const kCompressSha1;
extern CompressFunction* const kCompressSha256;
}  // namespace SALTERN_SHA_ISA

namespace {

using portable::kBlockWords;
using portable::LengthPadded;
using portable::LoadBigEndian;
using portable::Sha1;
using portable::Sha256;
using portable::Sha512;

template <typename Sha>
void Compress(uint64_t* chain, const uint8_t* block, uint64_t /*end*/) {
  using Word = typename Sha::Word;
  Word state[Sha::kStateWords], w[kBlockWords];
  std::copy_n(chain, Sha::kStateWords, state);
  for (int i = 0; i < kBlockWords; ++i) {
    w[i] = LoadBigEndian<Word>(block + i * sizeof(Word));
  }
  Sha::Compress(state, w);
  std::ranges::copy(state, chain);
  Wipe(w, sizeof(w));
  Wipe(state, sizeof(state));
}

template <typename Sha>
using Padded = LengthPadded<Sha, Compress<Sha>>;

template <CompressFunction* const& kCompress>
void CompressWith(uint64_t* chain, const uint8_t* block, uint64_t end) {
  kCompress(chain, block, end);
}

}  // namespace

constinit const HashAlgorithm kSha1Algorithm = Padded<Sha1>::Algorithm();
constinit const HashAlgorithm kSha256Algorithm = Padded<Sha256>::Algorithm();
constinit const HashAlgorithm kSha512Algorithm = Padded<Sha512>::Algorithm();
constinit const HashAlgorithm kSha1InstructionAlgorithm =
    LengthPadded<Sha1,
                 CompressWith<SALTERN_SHA_ISA::kCompressSha1>>::Algorithm();
constinit const HashAlgorithm kSha256InstructionAlgorithm =
    LengthPadded<Sha256,
                 CompressWith<SALTERN_SHA_ISA::kCompressSha256>>::Algorithm();

}  // namespace saltern::kernels
