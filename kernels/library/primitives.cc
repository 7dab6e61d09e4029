// The library's digests and keystreams, which need no working memory.

#include <algorithm>

#include "kernels/library/checks.h"
#include "kernels/library/kernels.h"
#include "kernels/library/lazy_kernel.h"
#include "kernels/wipe.h"

namespace saltern::kernels {
namespace {

// Calls `run` with the kernel of `spec`, for `count` messages or blocks.
template <typename Run>
Outcome WithKernel(const KernelSpec& spec, const Options& options, size_t count,
                   Run run) {
  const auto& [kernel, error] = ChooseOnce(spec, options.isa);
  if (!kernel) return {.error = error};
  if (count == 0) return {};
  run(*kernel);
  const Kernel::Candidate& choice = kernel->choice(1);
  return {
      .backend = choice.name,
      .lanes = static_cast<int>(std::min<size_t>(count, choice.routine.batch))};
}

template <typename Messages>
Outcome DigestAny(DigestAlgorithm algorithm, const Messages& messages,
                  MutableBytes digests, const Options& options) {
  if (const char* fault = FaultIn(algorithm, messages, digests)) {
    return {.error = fault};
  }
  return WithKernel(
      DigestSpec(algorithm), options, digests.size() / DigestBytes(algorithm),
      [&](const Kernel& kernel) { Digest(kernel, messages, digests); });
}

}  // namespace

Outcome Digest(DigestAlgorithm algorithm, Bytes message, MutableBytes digest,
               const Options& options) {
  return DigestBatch(algorithm, {&message, 1}, digest, options);
}

Outcome DigestBatch(DigestAlgorithm algorithm, std::span<const Bytes> messages,
                    MutableBytes digests, const Options& options) {
  return DigestAny(algorithm, messages, digests, options);
}

Outcome DigestPacked(DigestAlgorithm algorithm, PackedMessages messages,
                     MutableBytes digests, const Options& options) {
  if (messages.stride == 0) messages.stride = messages.length;
  return DigestAny(algorithm, messages, digests, options);
}

Outcome ApplyKeystream(const StreamParams& params, Bytes input,
                       MutableBytes output, const Options& options) {
  if (const char* fault = FaultIn(params, input, output)) {
    return {.error = fault};
  }
  const size_t blocks =
      (input.size() + kStreamBlockBytes - 1) / kStreamBlockBytes;
  return WithKernel(StreamSpec(params.cipher), options, blocks,
                    [&](const Kernel& kernel) {
                      ApplyKeystream(kernel, params, input, output);
                      // Only the widest batches spill much.
                      if (blocks >= 16) return WipeSpills<4 << 10>();
                      WipeSpills<2 << 10>();
                    });
}

}  // namespace saltern::kernels
