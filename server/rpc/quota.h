// The memory that gRPC is allowed.
//
// It counts open connections and calls against the same quota as messages, and
// once that is full, current releases refuse every call on every connection. So
// the limits on connections and waiting calls have to be reached first.

#ifndef SALTERN_SERVER_RPC_QUOTA_H_
#define SALTERN_SERVER_RPC_QUOTA_H_

#include <algorithm>
#include <cstddef>

#include "server/rpc/options.h"

namespace saltern::rpc {

// With less, gRPC drops calls on a server that is nearly idle.
constexpr size_t LeastMessageMemory(size_t max_request_bytes) {
  return std::max(size_t{4} << 20, 4 * max_request_bytes);
}

// What gRPC 1.83 counts for a held or queued call.
inline constexpr size_t kWaitingCallBytes = 16 << 10;

// It counts 47 KiB for an idle connection that has carried a 16 KiB
// request, and 66 KiB with TLS.
constexpr size_t ConnectionBytes(bool tls) { return (tls ? 72 : 48) << 10; }

// How many connections leave a quarter of `message_bytes` to messages.
constexpr size_t ConnectionsIn(size_t message_bytes, bool tls) {
  return message_bytes / 4 * 3 / ConnectionBytes(tls);
}

// The message memory, or more if that is what it takes to leave that quarter,
// and the waiting calls' own.
constexpr size_t QuotaBytes(const Options& options, bool tls) {
  const size_t message_bytes = options.max_message_memory_bytes;
  const size_t connection_bytes =
      options.max_connections * ConnectionBytes(tls);
  return std::max(message_bytes, connection_bytes + message_bytes / 4) +
         options.max_waiting_calls * kWaitingCallBytes;
}

}  // namespace saltern::rpc

#endif  // SALTERN_SERVER_RPC_QUOTA_H_
