// The most work that one call may ask for. Limits are amounts and not times,
// so that replicas agree. Whether a job fits in memory is for the pool to say.

#ifndef SALTERN_SERVER_FORMATS_LIMITS_H_
#define SALTERN_SERVER_FORMATS_LIMITS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "server/formats/params.h"
#include "server/formats/stored_hash.h"

namespace saltern::formats {

inline constexpr size_t kMaxPasswordBytes = 4096;

// One BlockMix cannot be split, and must stay well under a millisecond.
inline constexpr uint32_t kMaxScryptR = 1024;

// The defaults are those of Hash and Verify. Each uint64_t has a flag, named
// `flag_prefix` and then the field: --max_argon2_work.
struct Limits {
  std::string_view flag_prefix = "--max_";

  // KiB of memory times passes.
  uint64_t argon2_work = uint64_t{4} << 20;
  uint64_t argon2_lanes = 1024;
  // KiB of memory times p. For yescrypt, also times t + 1.
  uint64_t scrypt_work = uint64_t{4} << 20;
  // r times p, for yescrypt too.
  uint64_t scrypt_blocks = 1 << 16;
  // Iterations times output blocks.
  uint64_t pbkdf2_work = 10'000'000;
  uint64_t bcrypt_cost = 16;
  // Rounds times (64 + password bytes), for SHA-crypt, MD5-crypt and phpass.
  uint64_t crypt_work = 1'000'000'000;
  // KiB, which libxcrypt maps outside the arenas.
  uint64_t yescrypt_memory = 257 << 10;

  // These have no flags. The first also bounds Argon2's other inputs.
  size_t salt_bytes = 1024;
  size_t output_bytes = 1024;
};

// The defaults of DeriveKey, to which only the first five fields apply.
inline constexpr Limits kDeriveLimits = {
    .flag_prefix = "--max_derive_",
    .argon2_work = uint64_t{18} << 20,
    .scrypt_work = uint64_t{16} << 20,
    .pbkdf2_work = 50'000'000,
    .salt_bytes = 64 << 10,
    .output_bytes = 64 << 10,
};

struct Sizes {
  size_t password_bytes = 0;
  size_t salt_bytes = 0;
  size_t output_bytes = 0;
  // Argon2's.
  size_t secret_bytes = 0;
  size_t associated_data_bytes = 0;
};

Sizes SizesOf(const StoredHash& hash, size_t password_bytes);

// What is wrong with the sizes, other than the password's, if anything.
std::optional<std::string> FindSizeFault(const Params& params,
                                         const Sizes& sizes,
                                         const Limits& limits);

// Takes any value in every field. OK means that NewJob may be called. Refuses
// as PASSWORD_TOO_LONG, as BAD_PARAMETER, or as COST_LIMIT, naming the flag.
absl::Status CheckLimits(const Params& params, const Sizes& sizes,
                         const Limits& limits);

// The same, for checking a password against `hash`.
absl::Status CheckLimits(const StoredHash& hash, size_t password_bytes,
                         const Limits& limits);

}  // namespace saltern::formats

#endif  // SALTERN_SERVER_FORMATS_LIMITS_H_
