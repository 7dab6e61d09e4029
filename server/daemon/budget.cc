#include "server/daemon/budget.h"

#include <algorithm>

#include "server/rpc/quota.h"

namespace saltern::daemon {
namespace {

// The defaults where memory is plentiful.
constexpr size_t kAmpleWaitingCalls = 1024;
constexpr size_t kAmpleConnections = 4096;
constexpr size_t kAmpleMessageBytes = size_t{128} << 20;

}  // namespace

Budget ShareOut(size_t spare_bytes, const BudgetWishes& wishes) {
  // An eighth for each kind of waiting call, and half for gRPC.
  const size_t waiting_calls =
      std::min(spare_bytes / 8 / rpc::kWaitingCallBytes, kAmpleWaitingCalls);
  const size_t least_bytes = rpc::LeastMessageMemory(wishes.max_request_bytes);
  const size_t grpc_bytes = wishes.max_message_memory_bytes.value_or(
      std::max(spare_bytes / 2, least_bytes));
  const size_t connections =
      std::min(rpc::ConnectionsIn(grpc_bytes, wishes.tls), kAmpleConnections);
  return {.max_held = wishes.max_held ? *wishes.max_held : waiting_calls,
          .max_queued = wishes.max_queued ? *wishes.max_queued : waiting_calls,
          .max_connections =
              wishes.max_connections.value_or(static_cast<int>(connections)),
          .max_message_memory_bytes = wishes.max_message_memory_bytes.value_or(
              std::min(grpc_bytes, std::max(kAmpleMessageBytes, least_bytes)))};
}

}  // namespace saltern::daemon
