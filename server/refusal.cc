#include "server/refusal.h"

#include <iterator>

#include "absl/strings/cord.h"

namespace saltern {
namespace {

constexpr char kReasonPayload[] = "saltern/reason";
constexpr char kPushbackPayload[] = "saltern/pushback";

using enum absl::StatusCode;

constexpr struct {
  const char* name;
  absl::StatusCode code;
} kReasons[] = {
    {"PASSWORD_TOO_LONG", kInvalidArgument},
    {"HASH_MALFORMED", kInvalidArgument},
    {"HASH_UNSUPPORTED", kInvalidArgument},
    {"HASH_TOO_LONG", kInvalidArgument},
    {"BAD_PARAMETER", kInvalidArgument},
    {"SEAL_INVALID", kInvalidArgument},
    {"COST_LIMIT", kFailedPrecondition},
    {"MEMORY_LIMIT", kFailedPrecondition},
    {"UNKNOWN_KEY", kFailedPrecondition},
    {"UNSEALED", kFailedPrecondition},
    {"OVERLOADED", kUnavailable},
    {"DRAINING", kUnavailable},
};
static_assert(std::size(kReasons) == kReasonCount);

}  // namespace

std::string_view ReasonName(Reason reason) {
  return kReasons[static_cast<int>(reason)].name;
}

absl::Status Refusal(Reason reason, const std::string& message) {
  const auto& [name, code] = kReasons[static_cast<int>(reason)];
  absl::Status status(code, message);
  status.SetPayload(kReasonPayload, absl::Cord(name));
  return status;
}

absl::Status Refusal(Reason reason, const std::string& message,
                     absl::Duration pushback) {
  absl::Status status = Refusal(reason, message);
  // Not a temporary: Clang and GCC name that Cord constructor differently.
  const std::string text = absl::FormatDuration(pushback);
  status.SetPayload(kPushbackPayload, absl::Cord(text));
  return status;
}

absl::Status DrainingRefusal() {
  // By then the client has had the GOAWAY, and its retry goes elsewhere.
  return Refusal(Reason::kDraining, "the server is shutting down",
                 absl::Milliseconds(100));
}

std::optional<Reason> ReasonOf(const absl::Status& status) {
  const auto name = status.GetPayload(kReasonPayload);
  for (int i = 0; name && i < kReasonCount; ++i) {
    if (*name == kReasons[i].name) return static_cast<Reason>(i);
  }
  return std::nullopt;
}

std::optional<absl::Duration> PushbackOf(const absl::Status& status) {
  const auto text = status.GetPayload(kPushbackPayload);
  absl::Duration pushback;
  if (!text || !absl::ParseDuration(std::string(*text), &pushback)) {
    return std::nullopt;
  }
  return pushback;
}

}  // namespace saltern
