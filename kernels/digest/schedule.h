// A Digest job's messages, and its progress through them.

#ifndef SALTERN_KERNELS_DIGEST_SCHEDULE_H_
#define SALTERN_KERNELS_DIGEST_SCHEDULE_H_

#include <cstdint>
#include <span>

#include "kernels/bytes.h"
#include "kernels/digest/compressors.h"
#include "kernels/digest/digest.h"

namespace saltern::kernels {

// Padding adds a byte and an eight-byte length (FIPS 180-4, section 5.1.1).
constexpr uint64_t PaddedBlocks(size_t message_bytes) {
  return (message_bytes + 8) / kSha256BlockBytes + 1;
}

// Whether messages with `blocks` in all are hashed one by one, in little stack.
// Setting up lanes for them, and wiping those, would cost more than it gains.
constexpr bool AreFew(size_t messages, uint64_t blocks) {
  return messages == 1 || blocks <= 4;
}

// A list of messages, or packed ones, behind one subscript.
class Messages {
 public:
  explicit Messages(std::span<const Bytes> list)
      : list_(list), packed_{.count = list.size()} {}
  explicit Messages(const PackedMessages& packed) : packed_(packed) {}

  size_t size() const { return packed_.count; }

  // Whether they are known to have one length.
  bool uniform() const { return list_.empty(); }

  Bytes operator[](size_t i) const {
    if (!uniform()) return list_[i];
    if (packed_.length == 0) return {};
    return {packed_.buffer.data() + i * packed_.stride, packed_.length};
  }

 private:
  std::span<const Bytes> list_;
  PackedMessages packed_;
};

// A step may end within a message. All zeros at the start.
struct DigestCursor {
  size_t message;
  uint64_t block;
  uint8_t chain[kSha256Bytes];  // Meaningless at block 0.
};

struct DigestPlan {
  Messages messages;
  uint8_t* digests;
  DigestCursor* cursor;
};

}  // namespace saltern::kernels

#endif  // SALTERN_KERNELS_DIGEST_SCHEDULE_H_
