#include "server/passwords/siv.h"

#include <openssl/err.h>
#include <openssl/evp.h>

namespace saltern::passwords {
namespace {

absl::Status OpenSslFailure() {
  ERR_clear_error();
  return absl::InternalError("OpenSSL could not run AES-SIV");
}

// With no `out`, takes `in` as one string of associated data.
bool Update(EVP_CIPHER_CTX* context, uint8_t* out, Bytes in) {
  int written = 0;
  return EVP_CipherUpdate(context, out, &written, in.data(), in.size()) == 1;
}

bool TurnText(EVP_CIPHER_CTX* context, MutableBytes body) {
  const MutableBytes text = body.subspan(Siv::kTagBytes);
  int written = 0;
  return Update(context, text.data(), text) &&
         EVP_CipherFinal_ex(context, text.data(), &written) == 1;
}

bool MoveTag(EVP_CIPHER_CTX* context, int request, MutableBytes body) {
  return EVP_CIPHER_CTX_ctrl(context, request, Siv::kTagBytes, body.data()) ==
         1;
}

}  // namespace

void Siv::Free::operator()(EVP_CIPHER_CTX* context) const {
  EVP_CIPHER_CTX_free(context);
}

Siv::Siv(Bytes key) : keyed_(EVP_CIPHER_CTX_new()) {
  // OpenSSL names it for half of the key.
  static const EVP_CIPHER* const cipher =
      EVP_CIPHER_fetch(nullptr, "AES-128-SIV", nullptr);
  if (!keyed_ || cipher == nullptr ||
      EVP_EncryptInit_ex2(keyed_.get(), cipher, key.data(), nullptr, nullptr) !=
          1) {
    ERR_clear_error();
    keyed_.reset();
  }
}

absl::Status Siv::Encrypt(std::initializer_list<Bytes> associated_data,
                          MutableBytes body) const {
  const Context context = Begin(Direction::kEncrypt, associated_data);
  const bool done = context && TurnText(context.get(), body) &&
                    MoveTag(context.get(), EVP_CTRL_AEAD_GET_TAG, body);
  return done ? absl::OkStatus() : OpenSslFailure();
}

absl::StatusOr<bool> Siv::Decrypt(std::initializer_list<Bytes> associated_data,
                                  MutableBytes body) const {
  const Context context = Begin(Direction::kDecrypt, associated_data);
  if (!context || !MoveTag(context.get(), EVP_CTRL_AEAD_SET_TAG, body)) {
    return OpenSslFailure();
  }
  const bool authentic = TurnText(context.get(), body);
  if (!authentic) ERR_clear_error();
  return authentic;
}

Siv::Context Siv::Begin(Direction direction,
                        std::initializer_list<Bytes> associated_data) const {
  Context context(EVP_CIPHER_CTX_new());
  if (!keyed_ || !context ||
      EVP_CIPHER_CTX_copy(context.get(), keyed_.get()) != 1 ||
      EVP_CipherInit_ex2(context.get(), nullptr, nullptr, nullptr,
                         static_cast<int>(direction), nullptr) != 1) {
    return nullptr;
  }
  for (const Bytes part : associated_data) {
    if (!Update(context.get(), nullptr, part)) return nullptr;
  }
  return context;
}

}  // namespace saltern::passwords
