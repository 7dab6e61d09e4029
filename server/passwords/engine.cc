#include "server/passwords/engine.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "server/formats/new_job.h"
#include "server/formats/password_check.h"
#include "server/passwords/new_hash.h"
#include "server/passwords/seal.h"
#include "server/refusal.h"
#include "spdlog/spdlog.h"

namespace saltern::passwords {
namespace {

size_t SideMemoryRoom(const Hasher::Options& options,
                      const pool::WorkerPool& pool) {
  const size_t limit = options.memory_limit_bytes.value_or(SIZE_MAX);
  return (limit - std::min(limit, pool.stats().memory_bytes)) / 2;
}

}  // namespace

Engine::Engine(const kernels::KernelSet& kernel_set, pool::WorkerPool& pool,
               std::unique_ptr<pool::WorkerPool> side_pool,
               const Hasher::Options& options, formats::StoredHash policy_hash)
    : kernel_set_(kernel_set),
      pool_(pool),
      options_(options),
      policy_hash_(std::move(policy_hash)),
      side_memory_bytes_(SideMemoryRoom(options, pool)),
      census_(policy_hash_),
      own_timer_(options.timer_for_testing ? nullptr
                                           : std::make_unique<Timer>()),
      timer_(own_timer_ ? *own_timer_ : *options.timer_for_testing),
      side_pool_(std::move(side_pool)) {}

std::shared_ptr<const Keyring> Engine::keyring() const {
  return options_.keyring ? options_.keyring->current() : no_keys_;
}

absl::Status Engine::Enter() {
  const absl::MutexLock lock(&mutex_);
  if (draining_) return DrainingRefusal();
  ++open_calls_;
  return absl::OkStatus();
}

void Engine::Leave() {
  const absl::MutexLock lock(&mutex_);
  --open_calls_;
}

void Engine::Drain() {
  const absl::MutexLock lock(&mutex_);
  draining_ = true;
  mutex_.Await(
      absl::Condition(+[](size_t* open) { return *open == 0; }, &open_calls_));
}

absl::Status Engine::CheckNewHash(const Secret& password, const Key* key,
                                  size_t max_hash_length) const {
  if (absl::Status status = CheckLimits(policy_hash_, password.size());
      !status.ok()) {
    return status;
  }
  if (std::holds_alternative<kernels::BcryptParams>(options_.policy) &&
      password.size() > kernels::kBcryptKeyBytes) {
    return Refusal(
        Reason::kPasswordTooLong,
        absl::StrCat("the password is over ", kernels::kBcryptKeyBytes,
                     " bytes, and bcrypt would ignore the rest"));
  }
  if (max_hash_length == 0) return absl::OkStatus();
  const size_t length = SealedLength(key, NewHash(options_.policy).Print());
  if (length <= max_hash_length) return absl::OkStatus();
  return Refusal(
      Reason::kHashTooLong,
      absl::StrCat("the hash would have ", length,
                   " characters; max_hash_length is ", max_hash_length));
}

void Engine::MakeHash(const Secret& password, const Key* key,
                      const pool::Patience& patience,
                      std::function<void(HashResult)> done) {
  const auto hash = std::make_shared<NewHash>(options_.policy);
  auto job = hash->NewJob(kernel_set_, password.bytes());
  if (!job.ok()) return done({.status = job.status()});
  pool_.Submit({
      .job = *std::move(job),
      .patience = patience,
      .done =
          [this, hash, key,
           done = std::move(done)](const pool::Report& report) {
            census_.NoteJob(policy_hash_, report, Now());
            absl::StatusOr<std::string> stored =
                report.status.ok() ? Seal(key, hash->Print()) : report.status;
            done({.status = stored.status(),
                  .hash = stored.value_or(""),
                  .job = report});
          },
  });
}

absl::Duration Engine::EstimateHash() const {
  formats::PasswordCheck check(policy_hash_, {});
  return pool_.EstimateAlone(check.NewJob(kernel_set_)->needs());
}

absl::Status Engine::CheckLimits(const formats::StoredHash& hash,
                                 size_t password_bytes) const {
  absl::Status status =
      formats::CheckLimits(hash, password_bytes, options_.limits);
  if (!status.ok()) return status;
  const size_t needed = formats::SideMemoryBytes(hash.params);
  if (needed <= side_memory_bytes_) return absl::OkStatus();
  return Refusal(
      Reason::kMemoryLimit,
      absl::StrCat("yescrypt needs ", needed >> 10,
                   " KiB outside the arenas, where there is room for ",
                   side_memory_bytes_ >> 10,
                   "; lower --memory, or raise the container's limit"));
}

void Engine::Submit(const formats::StoredHash& hash,
                    pool::Submission submission) {
  const bool steppable = formats::SideMemoryBytes(hash.params) == 0;
  (steppable ? pool_ : *side_pool_).Submit(std::move(submission));
}

formats::StoredHash Engine::Decoy(size_t password_bytes) const {
  // An unknown user is never an error, as a long password can be for a row.
  formats::StoredHash decoy = census_.Decoy();
  return CheckLimits(decoy, password_bytes).ok() ? decoy : policy_hash_;
}

void Engine::NoteCheck(const formats::StoredHash& hash,
                       const pool::Report& report) {
  const bool needs_probe = census_.NoteCheck(hash, report, Now());
  if (needs_probe && !options_.failure_floor) Probe(hash);
}

void Engine::NoteDecoy(const formats::StoredHash& hash,
                       const pool::Report& report) {
  census_.NoteJob(hash, report, Now());
}

absl::Duration Engine::Floor() const {
  return options_.failure_floor ? *options_.failure_floor
                                : census_.Floor(Now());
}

void Engine::Hold(absl::Time due, std::function<void()> answer) {
  // The call may be answered, and the Engine drained, before RunAt returns.
  {
    const absl::MutexLock lock(&mutex_);
    ++open_calls_;
  }
  // Calls leave early in the order that they came, whatever their hash, so a
  // flood lowers the floor for all alike, and never refuses anyone.
  if (!timer_.RunAt(due, std::move(answer), options_.max_held)) {
    const absl::Time now = Now();
    bool warn = false;
    {
      const absl::MutexLock lock(&mutex_);
      ++holds_cut_short_;
      warn = now >= next_warning_;
      if (warn) next_warning_ = now + absl::Minutes(1);
    }
    if (warn) {
      spdlog::warn(
          "over {} failed logins are waiting for the failure floor; some are "
          "answered early",
          options_.max_held);
    }
  }
  Leave();
}

Hasher::Stats Engine::stats() const {
  Hasher::Stats stats{.failure_floor = Floor(), .held = timer_.waiting()};
  const absl::MutexLock lock(&mutex_);
  stats.holds_cut_short = holds_cut_short_;
  return stats;
}

// Times `hash` with a password that no caller chose, and ignores the verdict.
void Engine::Probe(const formats::StoredHash& hash) {
  const std::string password(Census::kProbePasswordBytes, 'x');
  absl::Status status = CheckLimits(hash, password.size());
  if (status.ok()) status = Enter();
  if (!status.ok()) return census_.NoteProbe(hash, {.status = status}, Now());

  const auto check =
      std::make_shared<formats::PasswordCheck>(hash, AsBytes(password));
  Submit(hash, {.job = check->NewJob(kernel_set_),
                .done = [this, check](const pool::Report& report) {
                  census_.NoteProbe(check->hash(), report, Now());
                  Leave();
                }});
}

}  // namespace saltern::passwords
