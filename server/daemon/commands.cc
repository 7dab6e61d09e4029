#include "server/daemon/commands.h"

#include <unistd.h>

#include <iostream>

#include "absl/time/time.h"
#include "server/daemon/hashing_flags.h"
#include "server/offline/commands.h"

using saltern::offline::CalibrateOptions;

ABSL_FLAG(bool, json, false, "audit: write JSON.");
ABSL_FLAG(uint32_t, max_hash_length, 0,
          "reseal, unseal: the column's width. 0 means no limit.");
ABSL_FLAG(std::string, algorithm, CalibrateOptions().algorithm,
          "calibrate: argon2id, scrypt, bcrypt or pbkdf2-sha256.");
ABSL_FLAG(absl::Duration, latency, CalibrateOptions().latency,
          "calibrate: the time that 95% of logins must meet.");
ABSL_FLAG(double, logins_per_second, CalibrateOptions().logins_per_second,
          "calibrate: the load to meet it under.");
ABSL_FLAG(absl::Duration, trial_time, CalibrateOptions().trial_time,
          "calibrate: how long to try each policy.");
ABSL_FLAG(std::string, key_id, "",
          "keygen: the key's id. Empty picks one such as 2701-9f3a.");
ABSL_FLAG(bool, open_only, false, "keygen: mark the key as not sealing yet.");

namespace saltern::daemon {
namespace {

using absl::GetFlag;

absl::StatusOr<int> Calibrate(const HashingConfig& config,
                              const offline::Streams& streams) {
  FlagReader flags;
  const absl::Duration trial_time =
      flags.Between(FLAGS_trial_time, {}, absl::Hours(24));
  if (!flags.status().ok()) return flags.status();

  std::string error;
  const auto kernel_set = kernels::KernelSet::Select(config.isa, error);
  if (!kernel_set) return absl::InternalError(error);
  return offline::Calibrate(
      {.algorithm = GetFlag(FLAGS_algorithm),
       .latency = GetFlag(FLAGS_latency),
       .logins_per_second = GetFlag(FLAGS_logins_per_second),
       .size = config.size,
       .limits = config.limits,
       .trial_time = trial_time},
      *kernel_set, streams);
}

}  // namespace

absl::StatusOr<int> RunCommand(const std::string& name) {
  FlagReader flags;
  const HashingConfig config = ReadHashingFlags(flags);
  if (!flags.status().ok()) return flags.status();

  std::ios::sync_with_stdio(false);
  std::cin.tie(nullptr);
  const offline::Streams streams = {std::cin, std::cout, std::cerr,
                                    isatty(STDERR_FILENO) == 1};
  if (name == "audit") {
    return offline::Audit({.policy = config.policy,
                           .limits = config.limits,
                           .keyring = config.keyring,
                           .require_sealed = config.require_sealed,
                           .memory_bytes = config.size.memory_bytes,
                           .json = GetFlag(FLAGS_json)},
                          streams);
  }
  const offline::ResealOptions reseal = {config.keyring,
                                         GetFlag(FLAGS_max_hash_length)};
  if (name == "reseal") return offline::Reseal(reseal, streams);
  if (name == "unseal") return offline::Unseal(reseal, streams);
  if (name == "calibrate") return Calibrate(config, streams);
  if (name == "keygen") {
    return offline::Keygen({GetFlag(FLAGS_key_id), GetFlag(FLAGS_open_only)},
                           streams);
  }
  return absl::InvalidArgumentError(
      "unknown command \"" + name +
      "\"; the commands are audit, reseal, unseal, calibrate and keygen");
}

}  // namespace saltern::daemon
