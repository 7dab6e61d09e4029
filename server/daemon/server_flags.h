// The flags that only the server reads.

#ifndef SALTERN_SERVER_DAEMON_SERVER_FLAGS_H_
#define SALTERN_SERVER_DAEMON_SERVER_FLAGS_H_

#include <optional>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/daemon/budget.h"
#include "server/daemon/hashing_flags.h"
#include "server/rpc/server.h"

namespace saltern::daemon {

struct ServerConfig {
  HashingConfig hashing;
  std::optional<absl::Duration> failure_floor;
  BudgetWishes budget;
  absl::Duration max_queue_time;

  rpc::Listeners listeners;
  std::optional<rpc::Address> metrics;
  std::optional<rpc::TlsFiles::Paths> tls;
  rpc::Options rpc;  // Without the limits that a Budget has.

  absl::Duration drain_delay;
  absl::Duration drain_timeout;
};

// Fails in one line that names the flag.
absl::StatusOr<ServerConfig> ReadServerFlags();

}  // namespace saltern::daemon

#endif  // SALTERN_SERVER_DAEMON_SERVER_FLAGS_H_
