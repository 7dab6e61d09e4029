// How the gRPC server is set up.

#ifndef SALTERN_SERVER_RPC_OPTIONS_H_
#define SALTERN_SERVER_RPC_OPTIONS_H_

#include <cstddef>

#include "absl/time/time.h"
#include "server/formats/limits.h"

namespace saltern::rpc {

struct Options {
  // Whether to offer PrimitiveService.
  bool primitives = true;
  formats::Limits derive_limits = formats::kDeriveLimits;

  size_t max_request_bytes = 0;
  // For gRPC's buffers; see quota.h. The requests and replies of primitive
  // calls, which alone are large, get half as much again.
  size_t max_message_memory_bytes = 0;
  int max_streams = 0;  // On each connection.
  int max_connections = 0;
  // How many calls may be held or queued. Others enforce it.
  size_t max_waiting_calls = 0;
  // Zero turns each of these off.
  absl::Duration max_connection_age;
  absl::Duration slow_call_time;
};

}  // namespace saltern::rpc

#endif  // SALTERN_SERVER_RPC_OPTIONS_H_
