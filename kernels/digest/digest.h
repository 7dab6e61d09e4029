// SHA-256, and Bitcoin's HASH160 (RIPEMD-160 of SHA-256), of many messages.
//
// Messages are hashed side by side; kernel.choice(1).routine.batch says how
// many. No byte outside a message is read.

#ifndef SALTERN_KERNELS_DIGEST_DIGEST_H_
#define SALTERN_KERNELS_DIGEST_DIGEST_H_

#include <cstddef>
#include <memory>
#include <span>

#include "kernels/bytes.h"
#include "kernels/job.h"
#include "kernels/selection.h"

namespace saltern::kernels {

enum class DigestAlgorithm { kSha256, kHash160 };

constexpr size_t DigestBytes(DigestAlgorithm algorithm) {
  return algorithm == DigestAlgorithm::kSha256 ? 32 : 20;
}

// Messages of one length: message i starts at buffer[i * stride]. The buffer
// may end where the last message does.
struct PackedMessages {
  Bytes buffer;
  size_t length = 0;
  size_t count = 0;
  size_t stride = 0;  // At least `length`.
};

// A job has one lane. A unit is one 64-byte block of one padded message.
const KernelSpec& DigestSpec(DigestAlgorithm algorithm);

// In all that follows, `kernel` is that of DigestSpec(algorithm), and `digests`
// takes DigestBytes(algorithm) bytes for each message, in order. It overlaps no
// message. There may be no messages, and they may be empty.

// The list itself must outlive the job, as the messages must.
std::unique_ptr<Job> NewDigestJob(const Kernel& kernel,
                                  DigestAlgorithm algorithm,
                                  std::span<const Bytes> messages,
                                  MutableBytes digests);
std::unique_ptr<Job> NewDigestJob(const Kernel& kernel,
                                  DigestAlgorithm algorithm,
                                  const PackedMessages& messages,
                                  MutableBytes digests);

// The same at once, on this thread, with no allocation. Wipes its stack.
void Digest(const Kernel& kernel, std::span<const Bytes> messages,
            MutableBytes digests);
void Digest(const Kernel& kernel, const PackedMessages& messages,
            MutableBytes digests);

}  // namespace saltern::kernels

#endif  // SALTERN_KERNELS_DIGEST_DIGEST_H_
