#include "kernels/digest/digest.h"

#include <algorithm>
#include <new>

#include "kernels/digest/schedule.h"
#include "kernels/wipe.h"

namespace saltern::kernels {

SALTERN_IMPORT_ROUTINES(kSha256Routines);
SALTERN_IMPORT_ROUTINES(kHash160Routines);

namespace {

// Kernels are timed with every lane of a vector full. A long message may have
// to run alone, several times slower, so its job takes shorter steps.
constexpr uint64_t kLongMessageBlocks = 64;
constexpr double kLongMessageWeight = 4;

// Steps of one-block messages leave no lane of any routine idle.
constexpr uint64_t kGranule = 32;

struct BlockCounts {
  uint64_t total = 0;
  uint64_t longest = 0;
};

BlockCounts CountBlocks(const Messages& messages) {
  if (messages.size() > 0 && messages.uniform()) {
    const uint64_t blocks = PaddedBlocks(messages[0].size());
    return {blocks * messages.size(), blocks};
  }
  BlockCounts counts;
  for (size_t i = 0; i < messages.size(); ++i) {
    const uint64_t blocks = PaddedBlocks(messages[i].size());
    counts = {counts.total + blocks, std::max(counts.longest, blocks)};
  }
  return counts;
}

class DigestJob final : public Job {
 public:
  DigestJob(const Kernel& kernel, DigestAlgorithm algorithm,
            const Messages& messages, MutableBytes digests)
      : DigestJob(kernel, algorithm, {messages, digests.data(), nullptr},
                  CountBlocks(messages)) {}

 private:
  DigestJob(const Kernel& kernel, DigestAlgorithm algorithm,
            const DigestPlan& plan, BlockCounts blocks)
      : Job({.algorithm = DigestSpec(algorithm).name,
             .kernel = &kernel,
             .shape = blocks.longest > kLongMessageBlocks,
             .units = static_cast<double>(blocks.total),
             .unit_weight =
                 blocks.longest > kLongMessageBlocks ? kLongMessageWeight : 1,
             .state_bytes = sizeof(DigestCursor)}),
        plan_(plan),
        blocks_(blocks.total) {}

  const void* Bind(const Memory& memory) override {
    plan_.cursor = new (memory.state) DigestCursor{};
    return &plan_;
  }

  Phase GetPhase(uint64_t number) const override {
    return number == 0 ? Phase{.lanes = 1, .length = blocks_} : Phase{};
  }

  DigestPlan plan_;
  uint64_t blocks_;
};

void DigestAtOnce(const Kernel& kernel, const Messages& messages,
                  MutableBytes digests) {
  // No message is split, so the cursor never holds a chain to wipe.
  DigestCursor cursor = {};
  const DigestPlan plan = {messages, digests.data(), &cursor};
  Lane lane = {.plan = &plan, .length = CountBlocks(messages).total};
  Lane* const lanes[] = {&lane};
  kernel.choice(1).routine.step(lanes, 1, lane.length);
  if (AreFew(messages.size(), lane.length)) {
    WipeSpills<1 << 10>();
  } else {
    WipeSpills<16 << 10>();
  }
}

// Overlapping keys, in a number that sends the last few down the general path.
template <DigestAlgorithm kAlgorithm>
constexpr KernelSpec Spec(std::string_view name, const RoutineTable& routines,
                          std::string_view answer) {
  constexpr size_t kCount = 1023;
  return {.name = name,
          .routines = routines,
          .granule = kGranule,
          .sample =
              [](const Kernel& kernel, Bytes input, MutableBytes output) {
                const PackedMessages keys = {input, kPublicKeyBytes, kCount, 7};
                return NewDigestJob(kernel, kAlgorithm, keys, output);
              },
          .sample_output_bytes = kCount * DigestBytes(kAlgorithm),
          .answer = answer};
}

// The answers are from Python's hashlib and PyCryptodome.
constexpr KernelSpec kSha256Spec = Spec<DigestAlgorithm::kSha256>(
    "sha256", kSha256Routines,
    "99b657f933783cb6852dd90c963d719358c8ec28df505383401ae921c168b435");
constexpr KernelSpec kHash160Spec = Spec<DigestAlgorithm::kHash160>(
    "hash160", kHash160Routines, "b160a7e3d7807f213445fd356b24c442d41a9e48");

}  // namespace

const KernelSpec& DigestSpec(DigestAlgorithm algorithm) {
  return algorithm == DigestAlgorithm::kSha256 ? kSha256Spec : kHash160Spec;
}

std::unique_ptr<Job> NewDigestJob(const Kernel& kernel,
                                  DigestAlgorithm algorithm,
                                  std::span<const Bytes> messages,
                                  MutableBytes digests) {
  return std::make_unique<DigestJob>(kernel, algorithm, Messages(messages),
                                     digests);
}

std::unique_ptr<Job> NewDigestJob(const Kernel& kernel,
                                  DigestAlgorithm algorithm,
                                  const PackedMessages& messages,
                                  MutableBytes digests) {
  return std::make_unique<DigestJob>(kernel, algorithm, Messages(messages),
                                     digests);
}

void Digest(const Kernel& kernel, std::span<const Bytes> messages,
            MutableBytes digests) {
  DigestAtOnce(kernel, Messages(messages), digests);
}

void Digest(const Kernel& kernel, const PackedMessages& messages,
            MutableBytes digests) {
  DigestAtOnce(kernel, Messages(messages), digests);
}

}  // namespace saltern::kernels
