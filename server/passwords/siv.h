// AEAD_AES_SIV_CMAC_256 (RFC 5297), through OpenSSL.

#ifndef SALTERN_SERVER_PASSWORDS_SIV_H_
#define SALTERN_SERVER_PASSWORDS_SIV_H_

#include <openssl/types.h>

#include <initializer_list>
#include <memory>

#include "absl/status/statusor.h"
#include "kernels/bytes.h"

namespace saltern::passwords {

// One key, set up once: that takes OpenSSL longer than a short message does.
// Wiped when destroyed. Thread-safe.
class Siv {
 public:
  static constexpr size_t kKeyBytes = 32;
  static constexpr size_t kTagBytes = 16;

  // `key` has kKeyBytes. If OpenSSL lacks the cipher, every call fails.
  explicit Siv(Bytes key);

  // Both work in place on `body`: the tag, then at least one byte of text.
  // They fail, as INTERNAL, only if OpenSSL does.
  absl::Status Encrypt(std::initializer_list<Bytes> associated_data,
                       MutableBytes body) const;
  // Returns whether the body is authentic.
  absl::StatusOr<bool> Decrypt(std::initializer_list<Bytes> associated_data,
                               MutableBytes body) const;

 private:
  struct Free {
    void operator()(EVP_CIPHER_CTX* context) const;
  };
  using Context = std::unique_ptr<EVP_CIPHER_CTX, Free>;
  enum class Direction { kDecrypt = 0, kEncrypt = 1 };

  // A context that is ready for the text, or null.
  Context Begin(Direction direction,
                std::initializer_list<Bytes> associated_data) const;

  // Only ever copied, since a context is good for one message.
  Context keyed_;
};

}  // namespace saltern::passwords

#endif  // SALTERN_SERVER_PASSWORDS_SIV_H_
