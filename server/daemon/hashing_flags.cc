#include "server/daemon/hashing_flags.h"

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "server/daemon/byte_size.h"
#include "server/formats/policy.h"

namespace {
constexpr saltern::formats::Limits kVerify;
constexpr saltern::formats::Limits kDerive = saltern::formats::kDeriveLimits;
}  // namespace

ABSL_FLAG(std::string, policy, "argon2id:m=65536,t=3,p=4",
          "What new hashes use. Others: scrypt:ln=17,r=8,p=1, bcrypt:cost=12, "
          "pbkdf2-sha256:i=600000.");
ABSL_FLAG(std::string, keyring, "",
          "The pepper: a file of lines from `salternd keygen`.");
ABSL_FLAG(bool, require_sealed, false, "Refuse hashes that are not sealed.");

ABSL_FLAG(std::string, workers, "auto", "Threads that hash.");
ABSL_FLAG(std::string, memory, "auto",
          "The total of all arenas, such as 2GiB.");
ABSL_FLAG(std::string, pin, "auto",
          "Whether each worker keeps to one CPU: auto, on or off.");
ABSL_FLAG(std::string, isa, "auto",
          "The highest instruction set to use: portable, sse2, avx2, avx512 or "
          "neon.");

ABSL_FLAG(uint64_t, max_argon2_work, kVerify.argon2_work,
          "Limits Argon2's KiB of memory times passes.");
ABSL_FLAG(uint64_t, max_argon2_lanes, kVerify.argon2_lanes,
          "Limits Argon2's p.");
ABSL_FLAG(uint64_t, max_scrypt_work, kVerify.scrypt_work,
          "Limits scrypt's KiB of memory times p.");
ABSL_FLAG(uint64_t, max_scrypt_blocks, kVerify.scrypt_blocks,
          "Limits scrypt's r times p.");
ABSL_FLAG(uint64_t, max_pbkdf2_work, kVerify.pbkdf2_work,
          "Limits PBKDF2's iterations times output blocks.");
ABSL_FLAG(uint64_t, max_bcrypt_cost, kVerify.bcrypt_cost,
          "Limits bcrypt's cost.");
ABSL_FLAG(uint64_t, max_crypt_work, kVerify.crypt_work,
          "Limits rounds times (64 + password bytes) in SHA-crypt, MD5-crypt "
          "and phpass.");
ABSL_FLAG(uint64_t, max_yescrypt_memory, kVerify.yescrypt_memory,
          "Limits yescrypt's KiB of memory.");

ABSL_FLAG(uint64_t, max_derive_argon2_work, kDerive.argon2_work,
          "As --max_argon2_work, for DeriveKey.");
ABSL_FLAG(uint64_t, max_derive_argon2_lanes, kDerive.argon2_lanes,
          "As --max_argon2_lanes, for DeriveKey.");
ABSL_FLAG(uint64_t, max_derive_scrypt_work, kDerive.scrypt_work,
          "As --max_scrypt_work, for DeriveKey.");
ABSL_FLAG(uint64_t, max_derive_scrypt_blocks, kDerive.scrypt_blocks,
          "As --max_scrypt_blocks, for DeriveKey.");
ABSL_FLAG(uint64_t, max_derive_pbkdf2_work, kDerive.pbkdf2_work,
          "As --max_pbkdf2_work, for DeriveKey.");

namespace saltern::daemon {
namespace {

using absl::GetFlag;

formats::Limits ReadLimits() {
  return {.argon2_work = GetFlag(FLAGS_max_argon2_work),
          .argon2_lanes = GetFlag(FLAGS_max_argon2_lanes),
          .scrypt_work = GetFlag(FLAGS_max_scrypt_work),
          .scrypt_blocks = GetFlag(FLAGS_max_scrypt_blocks),
          .pbkdf2_work = GetFlag(FLAGS_max_pbkdf2_work),
          .bcrypt_cost = GetFlag(FLAGS_max_bcrypt_cost),
          .crypt_work = GetFlag(FLAGS_max_crypt_work),
          .yescrypt_memory = GetFlag(FLAGS_max_yescrypt_memory)};
}

formats::Limits ReadDeriveLimits() {
  formats::Limits limits = kDerive;
  limits.argon2_work = GetFlag(FLAGS_max_derive_argon2_work);
  limits.argon2_lanes = GetFlag(FLAGS_max_derive_argon2_lanes);
  limits.scrypt_work = GetFlag(FLAGS_max_derive_scrypt_work);
  limits.scrypt_blocks = GetFlag(FLAGS_max_derive_scrypt_blocks);
  limits.pbkdf2_work = GetFlag(FLAGS_max_derive_pbkdf2_work);
  return limits;
}

formats::Params ReadPolicy(FlagReader& flags) {
  const auto policy = formats::ParsePolicy(GetFlag(FLAGS_policy));
  if (!policy.ok()) flags.Reject(FLAGS_policy, policy.status().message());
  return policy.value_or(formats::Params());
}

kernels::Isa ReadIsa(FlagReader& flags) {
  std::vector<std::pair<std::string, kernels::Isa>> choices = {
      {"auto", kernels::HighestSupportedIsa()}};
  for (const kernels::Isa isa : kernels::kAllIsas) {
    if (IsSupported(isa)) choices.emplace_back(IsaName(isa), isa);
  }
  return flags.OneOf(FLAGS_isa, choices);
}

pool::SizeWishes ReadSize(FlagReader& flags) {
  using enum pool::Pinning;
  constexpr std::pair<const char*, pool::Pinning> kPinnings[] = {
      {"auto", kAuto}, {"on", kOn}, {"off", kOff}};
  pool::SizeWishes size = {
      .workers = flags.AutoOrBetween(FLAGS_workers, 1, pool::kMaxWorkers),
      .pinning = flags.OneOf(FLAGS_pin, kPinnings)};
  if (const auto memory = flags.AutoOrBetween(FLAGS_memory, ByteSize{0},
                                              ByteSize{size_t{16} << 40})) {
    size.memory_bytes = memory->bytes;
  }
  return size;
}

}  // namespace

HashingConfig ReadHashingFlags(FlagReader& flags) {
  return {.policy = ReadPolicy(flags),
          .limits = ReadLimits(),
          .derive_limits = ReadDeriveLimits(),
          .keyring = GetFlag(FLAGS_keyring),
          .require_sealed = GetFlag(FLAGS_require_sealed),
          .isa = ReadIsa(flags),
          .size = ReadSize(flags)};
}

}  // namespace saltern::daemon
