#include "server/rpc/server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <chrono>
#include <string>
#include <tuple>
#include <utility>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "grpc/health/v1/health.pb.h"
#include "server/rpc/quota.h"
#include "server/rpc/services.h"

namespace saltern::rpc {
namespace {

using Credentials = std::shared_ptr<grpc::ServerCredentials>;

// How long peers get to acknowledge the end of their connections. Idle ones
// may never do so, and health watches never end by themselves.
constexpr std::chrono::milliseconds kGoodbyeTime(100);

// Reflection alone needs a thread for each call.
constexpr int kMaxReflectionThreads = 16;

// Probes are few and small.
constexpr Options kHealthOptions = {.max_request_bytes = 4 << 10,
                                    .max_message_memory_bytes = 8 << 20,
                                    .max_streams = 64,
                                    .max_connections = 256};

// These calls are the only ones that both old and new releases of gRPC have.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
Credentials MutualTls(const TlsFiles& files) {
  namespace tls = grpc::experimental;
  tls::TlsServerCredentialsOptions options(
      std::make_shared<tls::FileWatcherCertificateProvider>(
          files.identity_path(), files.identity_path(), files.client_ca_path(),
          /*refresh_interval_sec=*/1));
  options.watch_identity_key_cert_pairs();
  options.watch_root_certs();
  options.set_cert_request_type(
      GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  return tls::TlsServerCredentials(options);
}
#pragma GCC diagnostic pop

void SetBounds(grpc::ServerBuilder& builder, const Options& options, bool tls) {
  builder.SetMaxReceiveMessageSize(static_cast<int>(options.max_request_bytes));
  builder.SetResourceQuota(grpc::ResourceQuota()
                               .Resize(QuotaBytes(options, tls))
                               .SetMaxThreads(kMaxReflectionThreads));
  builder.AddChannelArgument(GRPC_ARG_MAX_CONCURRENT_STREAMS,
                             options.max_streams);
  // gRPC 1.51 has no name for this, and ignores it.
  builder.AddChannelArgument("grpc.max_allowed_incoming_connections",
                             options.max_connections);
  // A small compressed request could otherwise inflate to any size.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);
}

void SetConnectionRules(grpc::ServerBuilder& builder, const Options& options) {
  const auto set_time = [&](const char* name, absl::Duration time) {
    builder.AddChannelArgument(
        name, static_cast<int>(absl::ToInt64Milliseconds(time)));
  };
  // By default a second server would share the port, and half of the calls.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  set_time(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, absl::Seconds(20));
  if (options.max_connection_age > absl::ZeroDuration()) {
    set_time(GRPC_ARG_MAX_CONNECTION_AGE_MS, options.max_connection_age);
  }

  // Find peers that have vanished, and let clients look for us.
  set_time(GRPC_ARG_KEEPALIVE_TIME_MS, absl::Seconds(30));
  set_time(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, absl::Seconds(20));
  // Where gRPC has this, it is what times a ping.
  set_time("grpc.http2.ping_timeout_ms", absl::Seconds(20));
  set_time(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
           absl::Seconds(5));
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
}

// Reflection is a plugin that joins every server of the process.
class WithoutPlugins final : public grpc::ServerBuilderOption {
  void UpdateArguments(grpc::ChannelArguments* /*arguments*/) override {}
  void UpdatePlugins(std::vector<std::unique_ptr<grpc::ServerBuilderPlugin>>*
                         plugins) override {
    plugins->clear();
  }
};

// Notes the bound ports in `addresses`.
absl::StatusOr<std::unique_ptr<grpc::Server>> Build(
    grpc::ServerBuilder& builder, const Options& options,
    std::vector<Address>& addresses, const TlsFiles* tls) {
  SetBounds(builder, options, tls != nullptr);
  SetConnectionRules(builder, options);
  const Credentials plaintext = grpc::InsecureServerCredentials();
  const Credentials tcp = tls == nullptr ? plaintext : MutualTls(*tls);
  std::vector<std::string> names;
  for (Address& address : addresses) {
    names.push_back(address.ToString());
    // gRPC decodes the address as a URI.
    builder.AddListeningPort(absl::StrReplaceAll(names.back(), {{"%", "%25"}}),
                             address.is_unix() ? plaintext : tcp,
                             &address.port);
  }
  std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  if (server != nullptr) return server;
  return absl::UnavailableError(
      "cannot listen on " + absl::StrJoin(names, ",") +
      ": is an address given twice? --log_level=debug shows gRPC's error");
}

}  // namespace

struct Server::Impl {
  Impl(const Options& options, Listeners listeners, metrics::Subject subject,
       metrics::Metrics& metrics)
      : options(options),
        listeners(std::move(listeners)),
        subject(std::move(subject)),
        ledger(options.max_message_memory_bytes / 2),
        scope{ledger, metrics, options.slow_call_time},
        services(NewServices(this->options, this->subject, scope)) {}

  ~Impl() {
    for (const auto& server : servers) {
      server->Shutdown(std::chrono::system_clock::now() + kGoodbyeTime);
    }
    if (goaway_queue != nullptr) {
      grpc_completion_queue_pluck(goaway_queue, this,
                                  gpr_inf_future(GPR_CLOCK_REALTIME), nullptr);
      grpc_completion_queue_destroy(goaway_queue);
    }
  }

  absl::Status Add(absl::StatusOr<std::unique_ptr<grpc::Server>> server) {
    if (!server.ok()) return server.status();
    for (const NamedService& named : services) {
      (*server)->GetHealthCheckService()->SetServingStatus(named.name, true);
    }
    servers.push_back(*std::move(server));
    return absl::OkStatus();
  }

  absl::Status StartMain(const TlsFiles* tls) {
    grpc::ServerBuilder builder;
    for (const NamedService& named : services) {
      builder.RegisterService(named.service.get());
    }
    return Add(Build(builder, options, listeners.main, tls));
  }

  // A server of its own, because a server that is over its memory quota or its
  // connection limit fails probes too.
  absl::Status StartHealth() {
    if (listeners.health.empty()) return absl::OkStatus();
    grpc::ServerBuilder builder;
    builder.SetOption(std::make_unique<WithoutPlugins>());
    builder.RegisterCallbackGenericService(&unimplemented);
    return Add(Build(builder, kHealthOptions, listeners.health, nullptr));
  }

  const Options options;
  Listeners listeners;
  const metrics::Subject subject;
  Ledger ledger;
  CallScope scope;
  const std::vector<NamedService> services;
  // gRPC starts no server that has only its health service.
  grpc::CallbackGenericService unimplemented;
  std::vector<std::unique_ptr<grpc::Server>> servers;
  grpc_completion_queue* goaway_queue = nullptr;
};

absl::StatusOr<std::unique_ptr<Server>> Server::Start(
    const Options& options, const Listeners& listeners, const TlsFiles* tls,
    const metrics::Subject& subject, metrics::Metrics& metrics) {
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  // gRPC's health service brings no descriptors for reflection. This links
  // ours.
  std::ignore = grpc::health::v1::HealthCheckRequest::descriptor();

  auto impl = std::make_unique<Impl>(options, listeners, subject, metrics);
  // Probes last, so that they never pass before calls can.
  absl::Status status = impl->StartMain(tls);
  if (status.ok()) status = impl->StartHealth();
  if (!status.ok()) return status;
  return std::unique_ptr<Server>(new Server(std::move(impl)));
}

Server::Server(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}

Server::~Server() = default;

const Listeners& Server::listeners() const { return impl_->listeners; }

void Server::ReportNotServing() {
  for (const auto& server : impl_->servers) {
    server->GetHealthCheckService()->Shutdown();
  }
}

void Server::RefuseCalls() { impl_->ledger.Close(); }

// The first half of grpc::Server::Shutdown, which would block.
void Server::SendGoaway() {
  impl_->goaway_queue = grpc_completion_queue_create_for_pluck(nullptr);
  grpc_server_shutdown_and_notify(impl_->servers.front()->c_server(),
                                  impl_->goaway_queue, impl_.get());
}

bool Server::idle() const { return impl_->ledger.idle(); }

}  // namespace saltern::rpc
