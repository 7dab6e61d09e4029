// Pads messages and deals their blocks to the lanes of a compression function.

#include "kernels/digest/schedule.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "kernels/hash/sha2.h"
#include "kernels/isa.h"

namespace saltern::kernels {
namespace {

// Messages hashed between two passes of RIPEMD-160. Their digests stay in L1.
constexpr size_t kChunkMessages = 128;

constexpr auto kInitialChain = [] {
  std::array<uint32_t, 8> words{};
  for (int i = 0; i < 8; ++i) {
    words[i] = __builtin_bswap32(portable::Sha256::kInitial[i]);
  }
  return words;
}();

void StartChain(uint8_t* chain) {
  std::memcpy(chain, kInitialChain.data(), kSha256Bytes);
}

// A padded message, as two runs of blocks: the whole ones where they lie, and
// then a padded copy of the rest.
class BlockReader {
 public:
  void Open(Bytes message) {
    next_ = message.data();
    run_ = message.size() / kSha256BlockBytes;
    tail_blocks_ = PaddedBlocks(message.size()) - run_;
    const Bytes rest = message.subspan(run_ * kSha256BlockBytes);
    std::memset(tail_, 0, sizeof(tail_));
    std::ranges::copy(rest, tail_);
    tail_[rest.size()] = 0x80;
    portable::Store(tail_ + tail_blocks_ * kSha256BlockBytes - 8,
                    __builtin_bswap64(8 * message.size()));
    Skip(0);
  }

  void Close() { run_ = 0; }

  // The blocks that follow one another at next(). Zero at the end.
  size_t run() const { return run_; }
  const uint8_t* next() const { return next_; }

  // At most run().
  void Skip(size_t blocks) {
    next_ += blocks * kSha256BlockBytes;
    run_ -= blocks;
    if (run_ > 0) return;
    next_ = tail_;
    run_ = std::exchange(tail_blocks_, 0);
  }

  // Passes over up to `blocks` blocks, calling take(start, count) on each run.
  template <typename Take>
  void Read(uint64_t blocks, Take take) {
    while (blocks > 0 && run_ > 0) {
      const size_t count = std::min(blocks, run_);
      take(next_, count);
      Skip(count);
      blocks -= count;
    }
  }

 private:
  const uint8_t* next_;
  size_t run_;
  size_t tail_blocks_;
  alignas(16) uint8_t tail_[2 * kSha256BlockBytes];
};

bool UsesShaInstructions(const Compressors& compressors) {
  // Asking the CPU takes microseconds in a virtual machine.
  static const bool kHasSha = HasShaInstructions();
  return kHasSha && compressors.absorb_one_sha != nullptr;
}

// Compresses up to `blocks` of one message into `chain`.
void HashAlone(const Compressors& compressors, BlockReader& reader,
               uint64_t blocks, uint8_t* chain) {
  AbsorbFunction* const absorb = UsesShaInstructions(compressors)
                                     ? compressors.absorb_one_sha
                                     : compressors.absorb_one;
  reader.Read(blocks, [&](const uint8_t* start, size_t count) {
    const Sha256Lane lane = {chain, start};
    absorb(&lane, count);
  });
}

// A whole job.
void HashOneByOne(const Compressors& compressors, const DigestPlan& plan) {
  struct {
    BlockReader reader;
    uint8_t chain[kSha256Bytes];
  } work;
  for (size_t i = 0; i < plan.messages.size(); ++i) {
    work.reader.Open(plan.messages[i]);
    StartChain(work.chain);
    HashAlone(compressors, work.reader, std::numeric_limits<uint64_t>::max(),
              work.chain);
    if (compressors.ripemd160_scalar != nullptr) {
      compressors.ripemd160_scalar(work.chain, 1,
                                   plan.digests + i * kRipemd160Bytes);
    } else {
      std::ranges::copy(work.chain, plan.digests + i * kSha256Bytes);
    }
  }
  Wipe(&work, sizeof(work));
}

// One step of one job.
class Stepper {
 public:
  Stepper(const Compressors& compressors, const DigestPlan& plan)
      : compressors_(compressors),
        messages_(plan.messages),
        digests_(plan.digests),
        cursor_(*plan.cursor),
        sha_(UsesShaInstructions(compressors)),
        few_(sha_ ? std::max(compressors.lanes / 3, 2) : 1) {}

  ~Stepper() {
    Wipe(readers_, compressors_.lanes * sizeof(BlockReader));
    Wipe(inner_, inner_used_ * kSha256Bytes);
  }

  void Run(uint64_t units) {
    while (units > 0) {
      const size_t count = cursor_.block == 0 ? TakeWholeMessages(units) : 0;
      if (count > 0) {
        HashWholeMessages(count);
        Complete(count);
      } else {
        HashPartOfMessage(units);
      }
    }
  }

 private:
  // How many of the next messages fit `units`, which it reduces.
  size_t TakeWholeMessages(uint64_t& units) const {
    const size_t most =
        std::min(kChunkMessages, messages_.size() - cursor_.message);
    if (messages_.uniform()) {
      const uint64_t blocks = PaddedBlocks(Message(0).size());
      const size_t count = std::min(most, units / blocks);
      units -= count * blocks;
      return count;
    }
    size_t count = 0;
    while (count < most && PaddedBlocks(Message(count).size()) <= units) {
      units -= PaddedBlocks(Message(count++).size());
    }
    return count;
  }

  void HashWholeMessages(size_t count) {
    const uint8_t* keys[kChunkMessages];
    size_t key_count = 0;
    for (; key_count < count; ++key_count) {
      const Bytes message = Message(key_count);
      if (message.size() != kPublicKeyBytes) break;
      keys[key_count] = message.data();
    }
    key_count -= key_count % compressors_.lanes;
    compressors_.hash_keys(keys, key_count, Sha256Of(0));
    if (key_count < count) HashSideBySide(key_count, count);
  }

  // A lane takes the next message as soon as it ends one. Each message's chain
  // lies where its digest belongs.
  void HashSideBySide(size_t next, size_t end) {
    const int width = compressors_.lanes;
    uint8_t* chains[kMaxLanes];
    for (int i = 0; i < width; ++i) readers_[i].Close();
    while (true) {
      Sha256Lane lanes[kMaxLanes];
      int busy = 0;
      size_t blocks = std::numeric_limits<size_t>::max();
      for (int i = 0; i < width; ++i) {
        if (readers_[i].run() == 0) {
          if (next == end) continue;
          readers_[i].Open(Message(next));
          chains[i] = Sha256Of(next++);
          StartChain(chains[i]);
        }
        lanes[busy++] = {chains[i], readers_[i].next()};
        blocks = std::min(blocks, readers_[i].run());
      }
      if (busy == 0) return;
      Absorb(lanes, busy, blocks);
      for (int i = 0; i < width; ++i) {
        if (readers_[i].run() > 0) readers_[i].Skip(blocks);
      }
    }
  }

  // Compresses `blocks` into each of the first `busy` of `lanes`.
  void Absorb(Sha256Lane (&lanes)[kMaxLanes], int busy, size_t blocks) const {
    if (busy > few_) {
      // An idle lane repeats a busy one, and so writes what that one writes.
      for (int i = busy; i < compressors_.lanes; ++i) lanes[i] = lanes[0];
      compressors_.absorb(lanes, blocks);
    } else if (sha_) {
      for (int i = 0; i + 1 < busy; i += 2) {
        compressors_.absorb_two_sha(&lanes[i], blocks);
      }
      if (busy % 2 == 1) compressors_.absorb_one_sha(&lanes[busy - 1], blocks);
    } else {
      compressors_.absorb_one(lanes, blocks);
    }
  }

  void HashPartOfMessage(uint64_t& units) {
    const uint64_t blocks =
        std::min(units, PaddedBlocks(Message(0).size()) - cursor_.block);
    BlockReader& reader = readers_[0];
    reader.Open(Message(0));
    reader.Read(cursor_.block, [](const uint8_t*, size_t) {});
    if (cursor_.block == 0) StartChain(cursor_.chain);
    HashAlone(compressors_, reader, blocks, cursor_.chain);
    units -= blocks;
    cursor_.block += blocks;
    if (reader.run() > 0) return;
    std::ranges::copy(cursor_.chain, Sha256Of(0));
    Complete(1);
  }

  // Moves past `count` messages whose SHA-256 is known.
  void Complete(size_t count) {
    if (compressors_.ripemd160 != nullptr) {
      compressors_.ripemd160(inner_, count,
                             digests_ + cursor_.message * kRipemd160Bytes);
      inner_used_ = std::max(inner_used_, count);
    }
    cursor_.message += count;
    cursor_.block = 0;
  }

  // Both count from the cursor.
  Bytes Message(size_t i) const { return messages_[cursor_.message + i]; }
  uint8_t* Sha256Of(size_t i) {
    return compressors_.ripemd160 != nullptr
               ? inner_ + i * kSha256Bytes
               : digests_ + (cursor_.message + i) * kSha256Bytes;
  }

  const Compressors& compressors_;
  const Messages messages_;
  uint8_t* const digests_;
  DigestCursor& cursor_;

  const bool sha_;
  // This many messages are faster by themselves than among idle lanes.
  const int few_;

  BlockReader readers_[kMaxLanes];
  // HASH160's inner digests.
  alignas(64) uint8_t inner_[kChunkMessages * kSha256Bytes];
  size_t inner_used_ = 0;
};

// Not inlined, so that only its callers have a Stepper on their stack.
[[gnu::noinline]] void HashInLanes(const Compressors& compressors,
                                   const DigestPlan& plan, uint64_t units) {
  Stepper(compressors, plan).Run(units);
}

}  // namespace

void StepDigests(const Compressors& compressors, const Lane& lane,
                 uint64_t units) {
  const auto& plan = *static_cast<const DigestPlan*>(lane.plan);
  if (units == lane.length && AreFew(plan.messages.size(), units)) {
    HashOneByOne(compressors, plan);
  } else {
    HashInLanes(compressors, plan, units);
  }
}

}  // namespace saltern::kernels
