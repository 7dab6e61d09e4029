#include "server/pool/sizing.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "server/pool/arenas.h"

namespace saltern::pool {
namespace {

constexpr size_t kMiB = size_t{1} << 20;
constexpr size_t kGiB = size_t{1} << 30;

// Sixteen lanes of scrypt at 16 MiB, or four default hashes, and some to spare.
constexpr size_t kArenaBytes = 272 * kMiB;
// scrypt at N=2^20 and r=8, the largest setting in common use.
constexpr size_t kLargeJobBytes = kGiB + 16 * kMiB;
// The default where no cgroup says how much is ours.
constexpr size_t kUnlimitedCapBytes = 2 * kGiB;

// For everything but the arenas: what the default leaves, and the least that
// an operator may.
constexpr size_t kHeadroomBytes = 48 * kMiB;
constexpr size_t kMinHeadroomBytes = 16 * kMiB;

size_t Minus(size_t a, size_t b) { return a - std::min(a, b); }

std::string MiB(size_t bytes) {
  return absl::StrCat(std::ceil(10.0 * bytes / kMiB) / 10, " MiB");
}

// Each worker's slots for job state, which are beside the arenas.
size_t StateBytes(int workers) {
  return Arenas::MemoryBytes({.workers = workers});
}

size_t DefaultMemory(const Host& host, int workers, size_t policy_bytes) {
  const size_t wanted = std::max(workers * std::max(kArenaBytes, policy_bytes),
                                 kLargeJobBytes + policy_bytes);
  if (const auto limit = host.memory_limit_bytes) {
    return std::min(wanted,
                    Minus(*limit, std::max(kHeadroomBytes, *limit / 8)));
  }
  return std::min({wanted, kUnlimitedCapBytes, host.ram_bytes / 4});
}

}  // namespace

absl::StatusOr<WorkerPool::Options> SizePool(const Host& host,
                                             const SizeWishes& wishes) {
  const int cpus = std::max(static_cast<int>(host.cpus.size()), 1);
  const double quota = std::min<double>(host.cpu_quota.value_or(cpus), cpus);
  int workers = wishes.workers.value_or(
      std::min(static_cast<int>(std::ceil(quota)), kMaxWorkers));

  // Whole pages, so that the arenas' alignment takes nothing from a policy.
  const size_t policy_bytes = (wishes.policy_bytes + 4095) / 4096 * 4096;
  const size_t memory =
      wishes.memory_bytes.value_or(DefaultMemory(host, workers, policy_bytes));
  const size_t spare = Minus(host.memory_bytes(), memory);
  if (!wishes.workers) {
    // A small container with no CPU limit may see all of a large node's CPUs.
    size_t most = spare / 3 / StateBytes(1);
    if (policy_bytes > 0) most = std::min(most, memory / policy_bytes);
    workers = static_cast<int>(std::clamp<size_t>(most, 1, workers));
  }
  if (const size_t own = kMinHeadroomBytes + StateBytes(workers); own > spare) {
    return absl::FailedPreconditionError(absl::StrCat(
        "--memory is ", MiB(memory), ", but this process has ",
        MiB(host.memory_bytes()), " in all and, with --workers=", workers,
        ", needs ", MiB(own), " for itself"));
  }
  if (policy_bytes > memory) {
    return absl::FailedPreconditionError(absl::StrCat(
        "--policy needs ", MiB(policy_bytes), " for one hash, but --memory is ",
        MiB(memory), wishes.memory_bytes ? "" : " by default here"));
  }

  WorkerPool::Options options = {.workers = workers,
                                 .memory_bytes = memory,
                                 .password_reserve_bytes = policy_bytes};
  // With CPUs to spare, every replica on a node would pin to the same ones.
  const bool pin = wishes.pinning == Pinning::kOn ||
                   (wishes.pinning == Pinning::kAuto && workers == cpus);
  for (int i = 0; pin && !host.cpus.empty() && i < workers; ++i) {
    options.cpus.push_back(host.cpus[i % cpus]);
  }
  return options;
}

}  // namespace saltern::pool
