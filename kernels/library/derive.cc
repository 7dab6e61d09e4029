// Derive and DeriveBatch: jobs run in waves, each as wide as the kernel and the
// memory budget allow.

#include <algorithm>
#include <memory>
#include <vector>

#include "kernels/library/checks.h"
#include "kernels/library/kernels.h"
#include "kernels/library/lazy_kernel.h"
#include "kernels/wipe.h"

namespace saltern::kernels {
namespace {

std::unique_ptr<Job> JobOf(const Kernel& kernel, const KdfParams& params,
                           const Derivation& d) {
  if (auto* p = std::get_if<ScryptParams>(&params)) {
    return NewScryptJob(kernel, *p, d.password, d.salt, d.output);
  }
  if (auto* p = std::get_if<Pbkdf2Params>(&params)) {
    return NewPbkdf2Job(kernel, *p, d.password, d.salt, d.output);
  }
  if (auto* p = std::get_if<BcryptParams>(&params)) {
    return NewBcryptJob(kernel, *p, d.password, d.salt, d.output);
  }
  return NewArgon2Job(kernel, std::get<Argon2Params>(params),
                      {d.password, d.salt, d.secret, d.associated_data},
                      d.output);
}

size_t Aligned(size_t bytes) {
  return (bytes + kMemoryAlignment - 1) / kMemoryAlignment * kMemoryAlignment;
}

size_t Footprint(const Needs& needs, int slots) {
  return Aligned(needs.state_bytes) + Aligned(needs.bulk_bytes(slots));
}

// Jobs that run side by side, end to end in one block of memory.
class Wave {
 public:
  explicit Wave(size_t budget_bytes) : budget_bytes_(budget_bytes) {}

  // Whether `job` joined. The first always does.
  bool Add(std::unique_ptr<Job> job) {
    const Needs& needs = job->needs();
    const auto fits = [&](int slots) {
      return size_bytes_ + Footprint(needs, slots) <= budget_bytes_;
    };
    const int width = needs.kernel->width();
    int slots = std::min(needs.max_slots, width);
    // A job that joined with too few slots would outlast the rest, alone.
    if (!members_.empty() &&
        (lanes_ + slots > width || needs.solitary || !fits(slots))) {
      return false;
    }
    while (slots > 1 && needs.slot_bytes > 0 && !fits(slots)) --slots;
    size_bytes_ += Footprint(needs, slots);
    lanes_ += slots;
    members_.push_back({std::move(job), slots});
    return true;
  }

  size_t size_bytes() const { return size_bytes_; }
  int lanes() const { return lanes_; }

  // Runs every job to its end in `memory`, and wipes that.
  void Run(uint8_t* memory) {
    std::vector<Job*> jobs;
    jobs.reserve(members_.size());
    uint8_t* next = memory;
    for (const auto& [job, slots] : members_) {
      job->Start({next, next + Aligned(job->needs().state_bytes), slots});
      next += Footprint(job->needs(), slots);
      jobs.push_back(job.get());
    }
    RunToEnd(jobs);
    WipeBulk({memory, size_bytes_}, size_bytes_);
    WipeSpills<64 << 10>();
  }

 private:
  struct Member {
    std::unique_ptr<Job> job;
    int slots;
  };

  size_t budget_bytes_;
  std::vector<Member> members_;
  size_t size_bytes_ = 0;
  int lanes_ = 0;
};

}  // namespace

Outcome DeriveBatch(const KdfParams& params, std::span<const Derivation> batch,
                    const Options& options) {
  if (const char* fault = FaultIn(params, batch)) return {.error = fault};
  const auto& [kernel, error] = ChooseOnce(SpecOf(params), options.isa);
  if (!kernel) return {.error = error};
  if (batch.empty()) return {};

  Scratch own;
  Scratch& scratch = options.scratch != nullptr ? *options.scratch : own;
  int lanes = 0;
  while (!batch.empty()) {
    Wave wave(options.memory_budget_bytes);
    while (!batch.empty() && wave.Add(JobOf(*kernel, params, batch.front()))) {
      batch = batch.subspan(1);
    }
    uint8_t* const memory = scratch.Reserve(wave.size_bytes());
    if (memory == nullptr) {
      return {.error = "the system refused the memory that the hash needs"};
    }
    wave.Run(memory);
    lanes = std::max(lanes, wave.lanes());
  }
  return {.backend = kernel->choice(lanes).name, .lanes = lanes};
}

Outcome Derive(const KdfParams& params, const Derivation& derivation,
               const Options& options) {
  return DeriveBatch(params, {&derivation, 1}, options);
}

}  // namespace saltern::kernels
