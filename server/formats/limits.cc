#include "server/formats/limits.h"

#include <algorithm>
#include <initializer_list>

#include "absl/strings/str_format.h"
#include "kernels/hash/hash.h"
#include "server/legacy/jobs.h"
#include "server/refusal.h"

namespace saltern::formats {
namespace {

// Stops at the largest uint64_t.
uint64_t Product(std::initializer_list<uint64_t> factors) {
  uint64_t product = 1;
  for (const uint64_t factor : factors) {
    if (__builtin_mul_overflow(product, factor, &product)) return UINT64_MAX;
  }
  return product;
}

uint64_t DivideUp(uint64_t a, uint64_t b) { return a / b + (a % b != 0); }

// Weighs valid parameters against each limit that applies to them.
class CostCheck {
 public:
  CostCheck(const Sizes& sizes, const Limits& limits)
      : sizes_(sizes), limits_(limits) {}

  const absl::Status& status() const { return status_; }

  void operator()(const kernels::Argon2Params& p) {
    Weigh("Argon2's KiB of memory times passes",
          Product({p.memory_kib, p.passes}), limits_.argon2_work,
          "argon2_work");
    Weigh("Argon2's number of lanes", p.lanes, limits_.argon2_lanes,
          "argon2_lanes");
  }

  void operator()(const kernels::ScryptParams& p) {
    WeighScrypt("scrypt's KiB of memory times p",
                Product({uint64_t{1} << p.log2_n, ScryptChunkBytes(p), p.p}),
                p.r, p.p);
    if (status_.ok() && p.r > kMaxScryptR) {
      status_ = Refusal(
          Reason::kBadParameter,
          absl::StrFormat("r is %d; Saltern allows %d", p.r, kMaxScryptR));
    }
  }

  void operator()(const legacy::YescryptParams& p) {
    Weigh("yescrypt's KiB of memory", DivideUp(YescryptMemoryBytes(p), 1024),
          std::min(limits_.yescrypt_memory, kMaxKib), "yescrypt_memory");
    WeighScrypt(
        "yescrypt's KiB of memory times p and t + 1",
        Product({uint64_t{1} << p.log2_n, 128, p.r, p.p, uint64_t{p.t} + 1}),
        p.r, p.p);
  }

  void operator()(const kernels::BcryptParams& p) {
    Weigh("bcrypt's cost", p.cost, limits_.bcrypt_cost, "bcrypt_cost");
  }

  void operator()(const kernels::Pbkdf2Params& p) {
    WeighPbkdf2(p.iterations, kernels::DigestBytes(p.hash));
  }
  void operator()(const legacy::RarePbkdf2Params& p) {
    WeighPbkdf2(p.iterations, legacy::DigestBytes(p.digest));
  }

  void operator()(const legacy::ShaCryptParams& p) { WeighCrypt(p.rounds); }
  void operator()(const legacy::Md5CryptParams&) {
    WeighCrypt(legacy::Md5CryptParams::kRounds);
  }
  void operator()(const legacy::PhpassParams& p) {
    WeighCrypt(uint64_t{1} << p.log2_rounds);
  }
  void operator()(const legacy::SaltedDigestParams&) {}

 private:
  // Whatever the flags say, so that no size in bytes can overflow.
  static constexpr uint64_t kMaxKib = uint64_t{1} << 37;

  void Weigh(std::string_view what, uint64_t amount, uint64_t limit,
             std::string_view flag) {
    if (amount <= limit || !status_.ok()) return;
    status_ = Refusal(Reason::kCostLimit,
                      absl::StrFormat("%s is %d; %s%s allows %d", what, amount,
                                      limits_.flag_prefix, flag, limit));
  }

  void WeighScrypt(std::string_view what, uint64_t bytes, uint32_t r,
                   uint32_t p) {
    Weigh(what, DivideUp(bytes, 1024), std::min(limits_.scrypt_work, kMaxKib),
          "scrypt_work");
    Weigh("r times p", Product({r, p}), limits_.scrypt_blocks, "scrypt_blocks");
  }

  void WeighPbkdf2(uint32_t iterations, size_t block_bytes) {
    Weigh("PBKDF2's iterations times output blocks",
          Product({iterations, DivideUp(sizes_.output_bytes, block_bytes)}),
          limits_.pbkdf2_work, "pbkdf2_work");
  }

  // The message leaves out the amount, which would give away the length.
  void WeighCrypt(uint64_t rounds) {
    if (Product({rounds, 64 + sizes_.password_bytes}) <= limits_.crypt_work) {
      return;
    }
    status_ = Refusal(
        Reason::kCostLimit,
        absl::StrFormat("%d rounds times (64 + the password's length) is over "
                        "%scrypt_work, which allows %d",
                        rounds, limits_.flag_prefix, limits_.crypt_work));
  }

  const Sizes& sizes_;
  const Limits& limits_;
  absl::Status status_;
};

}  // namespace

Sizes SizesOf(const StoredHash& hash, size_t password_bytes) {
  return {.password_bytes = password_bytes,
          .salt_bytes = hash.salt.size(),
          .output_bytes = hash.digest.size(),
          .associated_data_bytes = hash.associated_data.size()};
}

std::optional<std::string> FindSizeFault(const Params& params,
                                         const Sizes& sizes,
                                         const Limits& limits) {
  // Argon2's minimums are those of its reference implementation.
  const bool argon2 = std::holds_alternative<kernels::Argon2Params>(params);
  const struct {
    std::string_view name;
    size_t size, least, most;
  } ranges[] = {
      {"the salt", sizes.salt_bytes, argon2 ? 8U : 0U, limits.salt_bytes},
      {"the output", sizes.output_bytes, argon2 ? 4U : 1U, limits.output_bytes},
      {"the secret", sizes.secret_bytes, 0, limits.salt_bytes},
      {"the associated data", sizes.associated_data_bytes, 0,
       limits.salt_bytes},
  };
  for (const auto& [name, size, least, most] : ranges) {
    if (size < least || size > most) {
      return absl::StrFormat(
          "the length of %s is %d; it must be from %d to %d bytes", name, size,
          least, most);
    }
  }
  return std::nullopt;
}

absl::Status CheckLimits(const Params& params, const Sizes& sizes,
                         const Limits& limits) {
  if (sizes.password_bytes > kMaxPasswordBytes) {
    return Refusal(
        Reason::kPasswordTooLong,
        absl::StrFormat("the password is over %d bytes", kMaxPasswordBytes));
  }
  std::optional<std::string> fault = FindFault(params);
  if (!fault) fault = FindSizeFault(params, sizes, limits);
  if (fault) return Refusal(Reason::kBadParameter, *fault);
  CostCheck check(sizes, limits);
  std::visit(check, params);
  return check.status();
}

absl::Status CheckLimits(const StoredHash& hash, size_t password_bytes,
                         const Limits& limits) {
  return CheckLimits(hash.params, SizesOf(hash, password_bytes), limits);
}

}  // namespace saltern::formats
