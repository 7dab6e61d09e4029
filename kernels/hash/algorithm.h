// What a hash function supplies to Hash (hash.h). To add one, define its
// HashAlgorithm in a file of its own, and list it here and in hash.cc.

#ifndef SALTERN_KERNELS_HASH_ALGORITHM_H_
#define SALTERN_KERNELS_HASH_ALGORITHM_H_

#include <cstddef>
#include <cstdint>

namespace saltern::kernels {

inline constexpr size_t kMaxDigestBytes = 64;
inline constexpr size_t kMaxHashBlockBytes = 136;

struct HashState {
  // One word in each element, whatever the size of the hash's words.
  uint64_t chain[25];
  uint64_t message_bytes;
  // The end of the message, which has not been compressed yet.
  size_t tail_bytes;
  uint8_t tail[kMaxHashBlockBytes];
};

// `end` counts the message's bytes up to the end of this block. It is zero for
// a block of padding alone.
using CompressFunction = void(uint64_t* chain, const uint8_t* block,
                              uint64_t end);

struct HashAlgorithm {
  size_t block_bytes;
  size_t digest_bytes;
  // Fills a zeroed chain.
  void (*start)(uint64_t* chain);
  CompressFunction* compress;
  // Pads and compresses the tail, whose unused bytes are zero.
  void (*finish)(HashState& state, uint8_t* digest);
  // Whether a full block stays in the tail until more follows it.
  bool holds_last_block = false;
};

extern const HashAlgorithm kSha1Algorithm;
extern const HashAlgorithm kSha256Algorithm;
extern const HashAlgorithm kSha512Algorithm;
extern const HashAlgorithm kBlake256Algorithm;
extern const HashAlgorithm kBlake512Algorithm;
extern const HashAlgorithm kSkein512Algorithm;
extern const HashAlgorithm kKeccak256Algorithm;
extern const HashAlgorithm kKeccak512Algorithm;

// These two need the CPU's SHA instructions.
extern const HashAlgorithm kSha1InstructionAlgorithm;
extern const HashAlgorithm kSha256InstructionAlgorithm;

}  // namespace saltern::kernels

#endif  // SALTERN_KERNELS_HASH_ALGORITHM_H_
