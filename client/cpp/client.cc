#include "client/cpp/client.h"

#include <grpcpp/grpcpp.h>
#include <grpcpp/security/tls_credentials_options.h>
#include <openssl/err.h>
#include <openssl/ssl.h>

#include <cstdlib>
#include <cstring>
#include <utility>

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "grpc/health/v1/health.grpc.pb.h"
#include "saltern/v1/password.grpc.pb.h"
#include "saltern/v1/primitive.grpc.pb.h"
#include "saltern/v1/status.grpc.pb.h"

namespace saltern::client {
namespace {

constexpr char kReasonTrailer[] = "saltern-reason";
constexpr char kMismatchMessage[] = "the password does not match";
constexpr char kServiceConfig[] =
#include "service_config.inc"
    ;

absl::Status WithReason(absl::Status status, absl::string_view reason) {
  status.SetPayload(kReasonTrailer, absl::Cord(reason));
  return status;
}

// gRPC answers a bad file by waiting for a good one until the deadline.
absl::Status CheckTlsFiles(const Options& options) {
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> context(
      SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  const auto unusable = [](const char* what, const std::string& path) {
    ERR_clear_error();
    return absl::InvalidArgumentError(
        absl::StrCat("cannot read ", what, " from ", path));
  };
  if (SSL_CTX_load_verify_file(context.get(), options.tls_ca.c_str()) != 1) {
    return unusable("a CA certificate", options.tls_ca);
  }
  if (options.tls_cert.empty()) return absl::OkStatus();
  if (SSL_CTX_use_certificate_chain_file(context.get(),
                                         options.tls_cert.c_str()) != 1) {
    return unusable("a certificate", options.tls_cert);
  }
  if (SSL_CTX_use_PrivateKey_file(context.get(), options.tls_key.c_str(),
                                  SSL_FILETYPE_PEM) != 1) {
    return unusable("the certificate's key", options.tls_key);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> Credentials(
    const Options& options) {
  if (options.tls_cert.empty() != options.tls_key.empty()) {
    return absl::InvalidArgumentError("tls_cert and tls_key go together");
  }
  if (options.tls_ca.empty()) {
    if (options.tls_cert.empty() && options.tls_server_name.empty()) {
      return grpc::InsecureChannelCredentials();
    }
    return absl::InvalidArgumentError("TLS needs tls_ca");
  }
  if (absl::Status files = CheckTlsFiles(options); !files.ok()) return files;

  grpc::experimental::TlsChannelCredentialsOptions tls;
  // gRPC 1.51 lacks the calls that replace these.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  tls.set_certificate_provider(
      std::make_shared<grpc::experimental::FileWatcherCertificateProvider>(
          options.tls_key, options.tls_cert, options.tls_ca,
          /*refresh_interval_sec=*/1));
  tls.watch_root_certs();
  if (!options.tls_cert.empty()) tls.watch_identity_key_cert_pairs();
#pragma GCC diagnostic pop
  return grpc::experimental::TlsCredentials(tls);
}

// docs/clients.md gives the reason for each of these.
grpc::ChannelArguments ChannelArguments(const Options& options) {
  grpc::ChannelArguments arguments;
  arguments.SetServiceConfigJSON(kServiceConfig);
  arguments.SetInt(GRPC_ARG_SERVICE_CONFIG_DISABLE_RESOLUTION, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 10000);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 5000);
  // Newer releases of gRPC time the ping by this instead.
  arguments.SetInt("grpc.http2.ping_timeout_ms", 5000);
  // Replies are bounded by the server's limits. A request that outgrew the
  // retry buffer would silently lose its retries.
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetInt(GRPC_ARG_PER_RPC_RETRY_BUFFER_SIZE, 4 << 20);
  if (!options.tls_server_name.empty()) {
    arguments.SetSslTargetNameOverride(options.tls_server_name);
  }
  return arguments;
}

// Over the server's request limit, gRPC would refuse with no reason.
absl::Status CheckLength(std::string_view password) {
  if (password.size() <= kMaxPasswordBytes) return absl::OkStatus();
  return WithReason(
      absl::InvalidArgumentError("the password is over 4096 bytes"),
      "PASSWORD_TOO_LONG");
}

void Wipe(std::string* secret) {
  explicit_bzero(secret->data(), secret->size());
}

}  // namespace

struct Client::Connection {
  template <typename Service, typename Request, typename Response>
  absl::StatusOr<Response> Call(
      grpc::Status (Service::Stub::*method)(grpc::ClientContext*,
                                            const Request&, Response*),
      const Request& request) const {
    grpc::ClientContext context;
    context.set_deadline(absl::ToChronoTime(absl::Now() + options.timeout));
    typename Service::Stub stub(channel);
    Response response;
    const grpc::Status status = (stub.*method)(&context, request, &response);
    if (status.ok()) return response;
    return Failure(status, context);
  }

  absl::Status Failure(const grpc::Status& status,
                       const grpc::ClientContext& context) const {
    const auto code = static_cast<absl::StatusCode>(status.error_code());
    const auto& trailers = context.GetServerTrailingMetadata();
    const auto reason = trailers.find(kReasonTrailer);
    if (reason == trailers.end()) {
      return {code, absl::StrCat("call to ", options.address,
                                 " failed: ", status.error_message())};
    }
    return WithReason({code, status.error_message()},
                      {reason->second.data(), reason->second.size()});
  }

  Options options;
  std::shared_ptr<grpc::Channel> channel;
};

Client::Client(std::shared_ptr<const Connection> connection)
    : connection_(std::move(connection)) {}

absl::StatusOr<Client> Client::Create(Options options) {
  if (options.address.empty()) {
    const char* address = std::getenv("SALTERN_ADDRESS");
    options.address = address && *address ? address : "127.0.0.1:50051";
  }
  if (options.timeout <= absl::ZeroDuration()) {
    return absl::InvalidArgumentError("timeout must be positive");
  }
  const auto credentials = Credentials(options);
  if (!credentials.ok()) return credentials.status();
  auto channel = grpc::CreateCustomChannel(options.address, *credentials,
                                           ChannelArguments(options));
  return Client(std::make_shared<Connection>(
      Connection{std::move(options), std::move(channel)}));
}

absl::StatusOr<std::string> Client::Hash(std::string_view password,
                                         uint32_t max_hash_length) const {
  if (absl::Status length = CheckLength(password); !length.ok()) return length;
  v1::HashRequest request;
  request.mutable_password_bytes()->assign(password);
  request.set_max_hash_length(max_hash_length);
  const auto response = connection_->Call<v1::PasswordService>(
      &v1::PasswordService::Stub::Hash, request);
  Wipe(request.mutable_password_bytes());
  if (!response.ok()) return response.status();
  return response->hash();
}

absl::StatusOr<Match> Client::Verify(std::string_view password,
                                     std::string_view hash,
                                     const VerifyOptions& options) const {
  if (absl::Status length = CheckLength(password); !length.ok()) return length;
  v1::VerifyRequest request;
  request.mutable_password_bytes()->assign(password);
  request.mutable_hash()->assign(hash);
  request.set_skip_upgrade(options.skip_upgrade);
  request.set_max_hash_length(options.max_hash_length);
  const auto response = connection_->Call<v1::PasswordService>(
      &v1::PasswordService::Stub::Verify, request);
  Wipe(request.mutable_password_bytes());
  if (!response.ok()) return response.status();
  if (!response->match()) return absl::UnauthenticatedError(kMismatchMessage);
  return Match{response->upgraded_hash()};
}

absl::StatusOr<std::string> Client::DeriveKey(
    const v1::DeriveKeyRequest& request) const {
  auto response = connection_->Call<v1::PrimitiveService>(
      &v1::PrimitiveService::Stub::DeriveKey, request);
  if (!response.ok()) return response.status();
  return std::move(*response->mutable_key());
}

absl::StatusOr<std::string> Client::Digest(
    const v1::DigestRequest& request) const {
  auto response = connection_->Call<v1::PrimitiveService>(
      &v1::PrimitiveService::Stub::Digest, request);
  if (!response.ok()) return response.status();
  return std::move(*response->mutable_digests());
}

absl::StatusOr<std::string> Client::ApplyKeystream(
    const v1::ApplyKeystreamRequest& request) const {
  auto response = connection_->Call<v1::PrimitiveService>(
      &v1::PrimitiveService::Stub::ApplyKeystream, request);
  if (!response.ok()) return response.status();
  return std::move(*response->mutable_data());
}

absl::StatusOr<v1::GetStatusResponse> Client::GetStatus() const {
  return connection_->Call<v1::StatusService>(
      &v1::StatusService::Stub::GetStatus, v1::GetStatusRequest());
}

absl::StatusOr<bool> Client::IsServing() const {
  namespace health = grpc::health::v1;
  const auto response = connection_->Call<health::Health>(
      &health::Health::Stub::Check, health::HealthCheckRequest());
  if (!response.ok()) return response.status();
  return response->status() == health::HealthCheckResponse::SERVING;
}

bool IsMismatch(const absl::Status& status) {
  return status == absl::UnauthenticatedError(kMismatchMessage);
}

std::string ReasonOf(const absl::Status& status) {
  return std::string(status.GetPayload(kReasonTrailer).value_or(absl::Cord()));
}

}  // namespace saltern::client
