#include "server/daemon/server_flags.h"

#include <string>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "server/daemon/byte_size.h"
#include "server/rpc/quota.h"

using saltern::daemon::ByteSize;

ABSL_FLAG(std::string, listen, "127.0.0.1:50051",
          "Where to serve: HOST:PORT or unix:PATH, or several with commas.");
ABSL_FLAG(std::string, metrics_listen, "127.0.0.1:9464",
          "Where to serve /metrics. Empty turns it off.");
ABSL_FLAG(std::string, health_listen, "",
          "Where to serve grpc.health.v1 alone, in plaintext, for probes.");
ABSL_FLAG(bool, primitives, true, "Offer PrimitiveService.");

ABSL_FLAG(std::string, tls_cert, "", "The server's PEM certificate chain.");
ABSL_FLAG(std::string, tls_key, "", "The server's PEM private key.");
ABSL_FLAG(std::string, tls_client_ca, "",
          "The PEM authorities that sign clients' certificates.");
ABSL_FLAG(bool, allow_plaintext, false,
          "Listen beyond loopback without TLS, as inside a service mesh.");

ABSL_FLAG(std::string, failure_floor, "auto",
          "The time that every mismatch takes. 0 turns it off.");
ABSL_FLAG(std::string, max_held, "auto", "The most mismatches held at once.");
ABSL_FLAG(std::string, max_queued, "auto",
          "The most password jobs that wait, and the most primitive ones.");
ABSL_FLAG(absl::Duration, max_queue_time, absl::Seconds(5),
          "The longest wait for a call with no deadline.");

ABSL_FLAG(ByteSize, max_request_size, ByteSize{256 << 10},
          "The largest request message.");
ABSL_FLAG(std::string, max_message_memory, "auto",
          "The memory for gRPC's buffers. Primitives' requests and replies get "
          "half as much again.");
ABSL_FLAG(int, max_streams, 4096, "The most calls on one connection.");
ABSL_FLAG(std::string, max_connections, "auto", "The most connections.");
ABSL_FLAG(absl::Duration, max_connection_age, absl::Minutes(5),
          "When clients are asked to reconnect, so that new replicas get "
          "traffic. 0 means never.");

ABSL_FLAG(absl::Duration, slow_call_time, absl::Seconds(1),
          "Log calls that take longer. 0 turns it off.");
ABSL_FLAG(absl::Duration, drain_delay, absl::ZeroDuration(),
          "How long to go on taking calls after SIGTERM, while reporting "
          "NOT_SERVING.");
ABSL_FLAG(absl::Duration, drain_timeout, absl::Seconds(25),
          "How long accepted calls then have to finish.");

namespace saltern::daemon {
namespace {

using absl::GetFlag;

constexpr int kMaxCount = 1'000'000;
// gRPC counts milliseconds in an int, and adds up to a tenth to an age.
constexpr absl::Duration kMaxTime = absl::Hours(480);

std::vector<rpc::Address> ReadAddresses(FlagReader& flags,
                                        const absl::Flag<std::string>& flag) {
  const std::string list = GetFlag(flag);
  std::vector<rpc::Address> addresses;
  for (const absl::string_view text :
       absl::StrSplit(list, ',', absl::SkipWhitespace())) {
    const auto address =
        rpc::Address::Parse(std::string(absl::StripAsciiWhitespace(text)));
    if (address.ok()) {
      addresses.push_back(*address);
    } else {
      flags.Reject(flag, address.status().message());
    }
  }
  return addresses;
}

std::optional<rpc::Address> ReadMetricsAddress(FlagReader& flags) {
  const auto addresses = ReadAddresses(flags, FLAGS_metrics_listen);
  if (addresses.empty()) return std::nullopt;
  if (addresses.size() > 1 || addresses[0].is_unix()) {
    flags.Reject(FLAGS_metrics_listen, "expected one HOST:PORT");
  }
  return addresses[0];
}

std::optional<rpc::TlsFiles::Paths> ReadTls(FlagReader& flags) {
  rpc::TlsFiles::Paths paths = {GetFlag(FLAGS_tls_cert), GetFlag(FLAGS_tls_key),
                                GetFlag(FLAGS_tls_client_ca)};
  if ((paths.certificate + paths.key + paths.client_ca).empty()) {
    return std::nullopt;
  }
  for (const auto* flag :
       {&FLAGS_tls_cert, &FLAGS_tls_key, &FLAGS_tls_client_ca}) {
    if (!GetFlag(*flag).empty()) continue;
    flags.Reject(*flag, "missing, and mutual TLS needs all three files");
  }
  return paths;
}

absl::Duration ReadConnectionAge(FlagReader& flags) {
  if (GetFlag(FLAGS_max_connection_age) == absl::ZeroDuration()) return {};
  // Less would reach gRPC as an age of 0, at which no call is ever served.
  return flags.Between(FLAGS_max_connection_age, absl::Milliseconds(1),
                       kMaxTime);
}

rpc::Options ReadRpcOptions(FlagReader& flags, const HashingConfig& hashing) {
  return {
      .primitives = GetFlag(FLAGS_primitives),
      .derive_limits = hashing.derive_limits,
      .max_request_bytes =
          flags.Between(FLAGS_max_request_size, {1 << 10}, {256 << 20}).bytes,
      .max_streams = flags.Between(FLAGS_max_streams, 1, kMaxCount),
      .max_connection_age = ReadConnectionAge(flags),
      .slow_call_time = flags.Between(FLAGS_slow_call_time, {}, kMaxTime)};
}

BudgetWishes ReadBudget(FlagReader& flags, size_t max_request_bytes, bool tls) {
  BudgetWishes wishes = {
      .max_held = flags.AutoOrBetween(FLAGS_max_held, 1, kMaxCount),
      .max_queued = flags.AutoOrBetween(FLAGS_max_queued, 1, kMaxCount),
      .max_connections =
          flags.AutoOrBetween(FLAGS_max_connections, 1, kMaxCount),
      .max_request_bytes = max_request_bytes,
      .tls = tls};
  if (const auto memory = flags.AutoOrBetween(
          FLAGS_max_message_memory,
          ByteSize{rpc::LeastMessageMemory(max_request_bytes)},
          ByteSize{size_t{1} << 40})) {
    wishes.max_message_memory_bytes = memory->bytes;
  }
  return wishes;
}

void CheckExposure(FlagReader& flags, const ServerConfig& config) {
  if (config.listeners.main.empty()) {
    flags.Reject(FLAGS_listen, "expected at least one address");
  }
  if (config.tls || GetFlag(FLAGS_allow_plaintext)) return;
  for (const rpc::Address& address : config.listeners.main) {
    if (address.local) continue;
    flags.Reject(FLAGS_listen,
                 "passwords would cross the network in the clear; give "
                 "--tls_cert, --tls_key and --tls_client_ca, or "
                 "--allow_plaintext");
  }
}

}  // namespace

absl::StatusOr<ServerConfig> ReadServerFlags() {
  FlagReader flags;
  ServerConfig config = {.hashing = ReadHashingFlags(flags)};
  config.failure_floor = flags.AutoOrBetween(
      FLAGS_failure_floor, absl::ZeroDuration(), absl::Seconds(10));
  config.max_queue_time =
      flags.Between(FLAGS_max_queue_time, absl::Milliseconds(1), kMaxTime);
  config.listeners = {.main = ReadAddresses(flags, FLAGS_listen),
                      .health = ReadAddresses(flags, FLAGS_health_listen)};
  config.metrics = ReadMetricsAddress(flags);
  config.tls = ReadTls(flags);
  config.rpc = ReadRpcOptions(flags, config.hashing);
  config.budget =
      ReadBudget(flags, config.rpc.max_request_bytes, config.tls.has_value());
  config.drain_delay = flags.Between(FLAGS_drain_delay, {}, kMaxTime);
  config.drain_timeout = flags.Between(FLAGS_drain_timeout, {}, kMaxTime);
  CheckExposure(flags, config);
  if (!flags.status().ok()) return flags.status();
  if (config.hashing.require_sealed && config.hashing.keyring.empty()) {
    return absl::InvalidArgumentError("--require_sealed needs --keyring");
  }
  return config;
}

}  // namespace saltern::daemon
