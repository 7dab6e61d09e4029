#include "kernels/library/checks.h"

#include <algorithm>
#include <functional>
#include <vector>

#include "kernels/hash/hash.h"

namespace saltern::kernels {
namespace {

// Each enum counts from zero.
template <typename Enum>
bool IsBeyond(Enum value, Enum last) {
  return static_cast<unsigned>(value) > static_cast<unsigned>(last);
}

bool Overlap(Bytes a, Bytes b) {
  const std::less<> before;
  return !a.empty() && !b.empty() && before(a.data(), b.data() + b.size()) &&
         before(b.data(), a.data() + a.size());
}

const char* ParamsFault(const Argon2Params& params) {
  if (IsBeyond(params.variant, Argon2Variant::kId)) return "unknown variant";
  if (params.version != 16 && params.version != 19) {
    return "Argon2's version must be 16 or 19";
  }
  if (params.passes == 0) return "Argon2's passes must be at least 1";
  if (params.lanes == 0 || params.lanes >= 1 << 24) {
    return "Argon2's lanes must be 1 to 2^24 - 1";
  }
  if (params.memory_kib < 8 * params.lanes) {
    return "Argon2's memory_kib must be at least 8 for each lane";
  }
  return nullptr;
}

const char* HashFault(HashFunction hash) {
  return IsBeyond(hash, HashFunction::kKeccak512) ? "unknown hash" : nullptr;
}

const char* ParamsFault(const ScryptParams& params) {
  if (IsBeyond(params.mixer, Mixer::kSalsa64)) return "unknown mixer";
  if (params.log2_n == 0 || params.r == 0 || params.p == 0) {
    return "scrypt's log2_n, r and p must each be at least 1";
  }
  if (uint64_t{params.r} * params.p >= 1 << 30) {
    return "scrypt's r times p must be below 2^30";
  }
  if (params.log2_n >= 48 ||
      ScryptChunkBytes(params) >= uint64_t{1} << (48 - params.log2_n)) {
    return "scrypt's N chunks must take under 2^48 bytes";
  }
  if (const char* fault = HashFault(params.hash)) return fault;
  // RFC 7914, section 2: beyond this, PBKDF2's block counter would wrap.
  if (params.p * ScryptChunkBytes(params) >
      uint64_t{UINT32_MAX} * DigestBytes(params.hash)) {
    return "scrypt's p chunks must take under 2^32 digests of its hash";
  }
  return nullptr;
}

const char* ParamsFault(const BcryptParams& params) {
  if (params.cost < 4 || params.cost > 31) {
    return "bcrypt's cost must be 4 to 31";
  }
  return nullptr;
}

const char* ParamsFault(const Pbkdf2Params& params) {
  if (params.iterations == 0) return "PBKDF2's iterations must be at least 1";
  return HashFault(params.hash);
}

const char* DerivationFault(const KdfParams& params, const Derivation& d) {
  if (d.output.empty() || d.output.size() > UINT32_MAX) {
    return "the output must be 1 to 2^32 - 1 bytes";
  }
  for (Bytes input : {d.password, d.salt, d.secret, d.associated_data}) {
    if (input.size() > UINT32_MAX) return "an input has 2^32 bytes or more";
  }
  if (std::holds_alternative<Argon2Params>(params)) {
    if (d.salt.size() < 8) return "Argon2's salt must be at least 8 bytes";
    if (d.output.size() < 4) return "Argon2's output must be at least 4 bytes";
  } else if (!d.secret.empty() || !d.associated_data.empty()) {
    return "only Argon2 takes a secret or associated data";
  }
  if (std::holds_alternative<BcryptParams>(params)) {
    if (d.password.size() > kBcryptKeyBytes) {
      return "bcrypt's password must be at most 72 bytes";
    }
    if (d.salt.size() != kBcryptSaltBytes) {
      return "bcrypt's salt must be 16 bytes";
    }
    if (d.output.size() != kBcryptDigestBytes) {
      return "bcrypt's output must be 23 bytes";
    }
  }
  return nullptr;
}

// Derivations run in no set order, so none may write what another uses.
const char* OverlapFault(std::span<const Derivation> batch) {
  std::vector<Bytes> outputs(batch.size());
  std::ranges::transform(batch, outputs.begin(), &Derivation::output);
  std::ranges::sort(outputs, {}, [](Bytes bytes) { return bytes.data(); });
  if (std::ranges::adjacent_find(outputs, Overlap) != outputs.end()) {
    return "an output overlaps another";
  }
  const auto end_of = [](Bytes bytes) { return bytes.data() + bytes.size(); };
  for (const Derivation& d : batch) {
    for (Bytes input : {d.password, d.salt, d.secret, d.associated_data}) {
      const auto next =
          std::ranges::upper_bound(outputs, input.data(), {}, end_of);
      if (next != outputs.end() && Overlap(*next, input)) {
        return "an output overlaps an input";
      }
    }
  }
  return nullptr;
}

const char* DigestsFault(DigestAlgorithm algorithm, size_t count,
                         Bytes digests) {
  if (IsBeyond(algorithm, DigestAlgorithm::kHash160)) {
    return "unknown digest algorithm";
  }
  const size_t each = DigestBytes(algorithm);
  if (digests.size() % each != 0 || digests.size() / each != count) {
    return "the output must hold exactly one digest for each message";
  }
  return nullptr;
}

constexpr const char* kDigestsOverlap = "the output overlaps a message";

}  // namespace

const char* FaultIn(const KdfParams& params,
                    std::span<const Derivation> batch) {
  const char* fault =
      std::visit([](const auto& p) { return ParamsFault(p); }, params);
  for (size_t i = 0; fault == nullptr && i < batch.size(); ++i) {
    fault = DerivationFault(params, batch[i]);
  }
  return fault != nullptr ? fault : OverlapFault(batch);
}

const char* FaultIn(DigestAlgorithm algorithm, std::span<const Bytes> messages,
                    Bytes digests) {
  for (Bytes message : messages) {
    if (Overlap(message, digests)) return kDigestsOverlap;
  }
  return DigestsFault(algorithm, messages.size(), digests);
}

const char* FaultIn(DigestAlgorithm algorithm, const PackedMessages& messages,
                    Bytes digests) {
  const auto& [buffer, length, count, stride] = messages;
  if (stride < length) return "the stride must be at least the length";
  // Dividing, because count times stride could overflow.
  if (count > 0 && stride > 0 &&
      (length > buffer.size() ||
       count - 1 > (buffer.size() - length) / stride)) {
    return "the buffer ends before the last message does";
  }
  if (Overlap(buffer, digests)) return kDigestsOverlap;
  return DigestsFault(algorithm, count, digests);
}

const char* FaultIn(const StreamParams& params, Bytes input, Bytes output) {
  if (IsBeyond(params.cipher, Cipher::kChaCha)) return "unknown cipher";
  if (!IsValidRounds(params.rounds)) return "the rounds must be 8, 12 or 20";
  if (params.key.size() != kStreamKeyBytes) return "the key must be 32 bytes";
  if (!IsValidNonceSize(params.cipher, params.nonce.size())) {
    return "the nonce must be 8 or 24 bytes, or 12 for ChaCha";
  }
  if (CounterWouldWrap(params, input.size())) return "the counter would wrap";
  if (output.size() != input.size()) {
    return "the output must be the size of the input";
  }
  if (input.data() != output.data() && Overlap(input, output)) {
    return "the output partly overlaps the input";
  }
  if (Overlap(params.key, output) || Overlap(params.nonce, output)) {
    return "the output overlaps the key or the nonce";
  }
  return nullptr;
}

}  // namespace saltern::kernels
