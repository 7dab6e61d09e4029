// How many workers to run, where, and with how much memory.

#ifndef SALTERN_SERVER_POOL_SIZING_H_
#define SALTERN_SERVER_POOL_SIZING_H_

#include <cstddef>
#include <optional>

#include "absl/status/statusor.h"
#include "server/pool/host.h"
#include "server/pool/worker_pool.h"

namespace saltern::pool {

inline constexpr int kMaxWorkers = 1024;

enum class Pinning { kAuto, kOn, kOff };

// What the operator asked for. Unset values follow the host.
struct SizeWishes {
  std::optional<int> workers;  // From 1 to kMaxWorkers.
  std::optional<size_t> memory_bytes;
  Pinning pinning = Pinning::kAuto;
  // The bulk memory of one policy hash, with one slot.
  size_t policy_bytes = 0;
};

// Sets `workers`, `cpus`, `memory_bytes` and `password_reserve_bytes`. Fails,
// naming the flag to change, if the policy or the memory does not fit.
absl::StatusOr<WorkerPool::Options> SizePool(const Host& host,
                                             const SizeWishes& wishes);

}  // namespace saltern::pool

#endif  // SALTERN_SERVER_POOL_SIZING_H_
