// A streaming hash of one message. Bulk work belongs in kernels/digest.

#ifndef SALTERN_KERNELS_HASH_HASH_H_
#define SALTERN_KERNELS_HASH_HASH_H_

#include <cstddef>
#include <cstdint>

#include "kernels/bytes.h"
#include "kernels/hash/algorithm.h"
#include "kernels/hash/hash_function.h"

namespace saltern::kernels {

// At most kMaxDigestBytes.
size_t DigestBytes(HashFunction function);

// At most kMaxHashBlockBytes.
size_t BlockBytes(HashFunction function);

// What computes SHA-1 and SHA-256. The other hashes are always portable.
enum class HashCode {
  kPortable,
  kShaInstructions,  // Only where a routine marked needs_sha may run.
};

// Plain data that allocates nothing: it can live in a job's memory, and a copy
// carries on from the same place. Whoever owns the memory wipes it.
class Hash {
 public:
  // Begins a message. Call first.
  void Start(HashFunction function, HashCode code = HashCode::kPortable);

  void Update(Bytes piece);

  // Writes digest_bytes() bytes. Only Start may follow.
  void Finish(uint8_t* digest);

  size_t digest_bytes() const { return algorithm_->digest_bytes; }

  // The chaining value after the whole blocks so far, a word in each element.
  const uint64_t* chain() const { return state_.chain; }

 private:
  const HashAlgorithm* algorithm_;
  HashState state_;
};

}  // namespace saltern::kernels

#endif  // SALTERN_KERNELS_HASH_HASH_H_
