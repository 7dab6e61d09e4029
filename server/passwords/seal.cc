#include "server/passwords/seal.h"

#include <openssl/rand.h>

#include "absl/strings/str_cat.h"
#include "server/formats/encoding.h"
#include "server/formats/stored_hash.h"
#include "server/passwords/packing.h"
#include "server/refusal.h"

namespace saltern::passwords {
namespace {

using formats::Encoding;

constexpr std::string_view kAnyLayout = "$seal";
constexpr std::string_view kThisLayout = "$seal1$";

// AES-SIV (RFC 5297) stays secure when a nonce repeats, for some 2^48 seals
// under one key, where GCM's random nonces would allow 2^32. So the nonce can
// be short: it only hides that two rows hold the very same hash.
constexpr size_t kNonceBytes = 6;
constexpr size_t kOverheadBytes = kNonceBytes + Siv::kTagBytes;

constexpr size_t Base64Length(size_t bytes) { return (4 * bytes + 2) / 3; }

std::string Header(const Key& key) {
  return std::string(kThisLayout) + key.id + '$';
}

}  // namespace

absl::StatusOr<std::string> Seal(const Key* key, std::string_view hash) {
  if (key == nullptr) return std::string(hash);
  std::string body = std::string(kOverheadBytes, '\0') + Pack(hash);
  const MutableBytes bytes = AsMutableBytes(body);
  if (RAND_bytes(bytes.data(), kNonceBytes) != 1) {
    return absl::InternalError("OpenSSL could not draw a nonce");
  }
  const std::string header = Header(*key);
  absl::Status status = key->cipher.Encrypt(
      {AsBytes(header), bytes.first(kNonceBytes)}, bytes.subspan(kNonceBytes));
  if (!status.ok()) return status;
  return header + Encode(Encoding::kBase64, bytes);
}

size_t SealedLength(const Key* key, std::string_view hash) {
  if (key == nullptr) return hash.size();
  return Header(*key).size() + Base64Length(kOverheadBytes + Pack(hash).size());
}

absl::StatusOr<std::string_view> SealedKeyId(std::string_view stored) {
  stored = formats::TrimStoredHash(stored);
  if (!stored.starts_with(kAnyLayout)) return std::string_view();
  if (!stored.starts_with(kThisLayout)) {
    return Refusal(Reason::kHashUnsupported,
                   "the hash is sealed in a layout that this release does not "
                   "know, or is cut short");
  }
  stored.remove_prefix(kThisLayout.size());
  const std::string_view id = stored.substr(0, stored.find('$'));
  if (id.size() == stored.size() || !IsKeyId(id)) {
    return Refusal(Reason::kHashMalformed,
                   "the sealed hash has no valid key id");
  }
  return id;
}

absl::StatusOr<Opened> Open(const Keyring& keyring, std::string_view stored) {
  stored = formats::TrimStoredHash(stored);
  const absl::StatusOr<std::string_view> id = SealedKeyId(stored);
  if (!id.ok()) return id.status();
  if (id->empty()) return Opened{.hash = std::string(stored)};

  const Key* key = keyring.Find(*id);
  if (key == nullptr) {
    return Refusal(Reason::kUnknownKey,
                   absl::StrCat("the hash is sealed with key ",
                                std::string(*id), ", which --keyring lacks"));
  }
  const auto invalid = [&] {
    return Refusal(Reason::kSealInvalid,
                   absl::StrCat("the seal does not open: the hash was altered "
                                "or cut short, or key ",
                                key->id, " is not the one that sealed it"));
  };
  const std::string header = Header(*key);
  std::optional<std::string> body =
      Decode(Encoding::kBase64, stored.substr(header.size()));
  // With no padding, a seal has only one spelling.
  if (!body || stored.ends_with('=') || body->size() <= kOverheadBytes) {
    return invalid();
  }
  const MutableBytes bytes = AsMutableBytes(*body);
  const absl::StatusOr<bool> authentic = key->cipher.Decrypt(
      {AsBytes(header), bytes.first(kNonceBytes)}, bytes.subspan(kNonceBytes));
  if (!authentic.ok()) return authentic.status();
  if (!*authentic) return invalid();

  std::optional<std::string> hash =
      Unpack(AsText(bytes.subspan(kOverheadBytes)));
  if (!hash) {
    return Refusal(Reason::kHashMalformed, "the seal holds no packed hash");
  }
  return Opened{.hash = *std::move(hash), .key = key};
}

absl::Status UnsealedRefusal() {
  return Refusal(Reason::kUnsealed,
                 "the hash is not sealed, and --require_sealed is set");
}

}  // namespace saltern::passwords
