// Why a call fails: a status that also carries a reason for programs to read.

#ifndef SALTERN_SERVER_REFUSAL_H_
#define SALTERN_SERVER_REFUSAL_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/time/time.h"

namespace saltern {

enum class Reason {
  // INVALID_ARGUMENT: no server would accept this.
  kPasswordTooLong,
  kHashMalformed,
  kHashUnsupported,
  kHashTooLong,
  kBadParameter,
  kSealInvalid,
  // FAILED_PRECONDITION: a server with other flags would. Name the flag.
  kCostLimit,
  kMemoryLimit,
  kUnknownKey,
  kUnsealed,
  // UNAVAILABLE: try again.
  kOverloaded,
  kDraining,
};
inline constexpr int kReasonCount = static_cast<int>(Reason::kDraining) + 1;

// As in the saltern-reason trailer, such as "HASH_MALFORMED".
std::string_view ReasonName(Reason reason);

// A status with the code that belongs to `reason`. The message reaches callers
// and logs, so it holds no part of a password or a hash.
absl::Status Refusal(Reason reason, const std::string& message);

// The same, asking the caller to wait before it tries again.
absl::Status Refusal(Reason reason, const std::string& message,
                     absl::Duration pushback);

// The DRAINING refusal, with its pushback.
absl::Status DrainingRefusal();

// Empty if Refusal did not put one there.
std::optional<Reason> ReasonOf(const absl::Status& status);
std::optional<absl::Duration> PushbackOf(const absl::Status& status);

}  // namespace saltern

#endif  // SALTERN_SERVER_REFUSAL_H_
