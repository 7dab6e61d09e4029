// A client for salternd.
//
//   absl::StatusOr<Match> match = client->Verify(password, row.hash);
//   if (IsMismatch(match.status())) return Deny();
//   if (!match.ok()) return TryLater(match.status());
//   if (!match->upgraded_hash.empty()) {
//     // UPDATE users SET hash = :new WHERE id = :id AND hash = :old
//   }

#ifndef SALTERN_CLIENT_CPP_CLIENT_H_
#define SALTERN_CLIENT_CPP_CLIENT_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/time/time.h"

// Defined in "saltern/v1/primitive.pb.h" and "saltern/v1/status.pb.h".
namespace saltern::v1 {
class ApplyKeystreamRequest;
class DeriveKeyRequest;
class DigestRequest;
class GetStatusResponse;
}  // namespace saltern::v1

namespace saltern::client {

// A longer one fails with the reason PASSWORD_TOO_LONG.
inline constexpr size_t kMaxPasswordBytes = 4096;

struct Options {
  // HOST:PORT, unix:PATH or ipv4:IP:PORT,IP:PORT. Calls take turns among the
  // addresses. Empty means $SALTERN_ADDRESS, or else 127.0.0.1:50051.
  std::string address;
  // For each call, with its retries.
  absl::Duration timeout = absl::Seconds(5);

  // PEM files, reloaded when they change. The CA turns TLS on; the certificate
  // and key make it mutual.
  std::string tls_ca;
  std::string tls_cert;
  std::string tls_key;
  // The name in the server's certificate, if it is not the address's host.
  std::string tls_server_name;
};

struct VerifyOptions {
  bool skip_upgrade = false;
  // The column's width: a longer upgrade is left out. 0 means no limit.
  uint32_t max_hash_length = 0;
};

// The password was right.
struct Match {
  // Empty unless the hash is outdated. Store it only if the row still holds
  // that hash, or a racing password reset is undone.
  std::string upgraded_hash;
};

// Thread-safe; keep one for the life of the process. Calls block, are retried
// as client/service_config.json says, and fail with the server's status.
class Client {
 public:
  // Checks the options and the TLS files. The first call connects.
  static absl::StatusOr<Client> Create(Options options);

  // A hash longer than a nonzero `max_hash_length` is an error.
  absl::StatusOr<std::string> Hash(std::string_view password,
                                   uint32_t max_hash_length = 0) const;

  // Is OK only for the right password; see IsMismatch. For an unknown user,
  // pass an empty hash, which takes as long as a wrong password.
  absl::StatusOr<Match> Verify(std::string_view password, std::string_view hash,
                               const VerifyOptions& options = {}) const;

  // PrimitiveService. Each is one call, and gives the reply's only field.
  absl::StatusOr<std::string> DeriveKey(
      const v1::DeriveKeyRequest& request) const;
  absl::StatusOr<std::string> Digest(const v1::DigestRequest& request) const;
  absl::StatusOr<std::string> ApplyKeystream(
      const v1::ApplyKeystreamRequest& request) const;

  // These two describe one server as it is now, so they are not retried.
  absl::StatusOr<v1::GetStatusResponse> GetStatus() const;
  absl::StatusOr<bool> IsServing() const;

 private:
  struct Connection;
  explicit Client(std::shared_ptr<const Connection> connection);

  std::shared_ptr<const Connection> connection_;
};

// Whether Verify failed for a wrong password, an unknown user or a locked
// account. Any other failure says nothing about the password.
bool IsMismatch(const absl::Status& status);

// The saltern-reason trailer, such as "HASH_MALFORMED". Empty if there is none.
std::string ReasonOf(const absl::Status& status);

}  // namespace saltern::client

#endif  // SALTERN_CLIENT_CPP_CLIENT_H_
