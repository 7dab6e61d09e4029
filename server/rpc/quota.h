// The memory that gRPC is allowed.
//
// It counts open connections against the same quota as messages, and once that
// is full, current releases refuse every call on every connection. So the limit
// on connections has to be reached first.

#ifndef SALTERN_SERVER_RPC_QUOTA_H_
#define SALTERN_SERVER_RPC_QUOTA_H_

#include <algorithm>
#include <cstddef>

namespace saltern::rpc {

// With less, gRPC drops calls on a server that is nearly idle.
constexpr size_t LeastMessageMemory(size_t max_request_bytes) {
  return std::max(size_t{4} << 20, 4 * max_request_bytes);
}

// gRPC 1.83 counts 47 KiB for an idle connection that has carried a 16 KiB
// request, and 66 KiB with TLS.
constexpr size_t ConnectionBytes(bool tls) { return (tls ? 72 : 48) << 10; }

// How many connections leave a quarter of `message_bytes` to calls.
constexpr size_t ConnectionsIn(size_t message_bytes, bool tls) {
  return message_bytes / 4 * 3 / ConnectionBytes(tls);
}

// `message_bytes`, or more if that is what it takes to leave that quarter.
constexpr size_t QuotaBytes(size_t message_bytes, size_t connections,
                            bool tls) {
  return std::max(message_bytes,
                  connections * ConnectionBytes(tls) + message_bytes / 4);
}

}  // namespace saltern::rpc

#endif  // SALTERN_SERVER_RPC_QUOTA_H_
