// SHA256_Init and its kin are deprecated, but on short messages they are much
// faster than what replaces them.
#define OPENSSL_SUPPRESS_DEPRECATED

#include <argon2.h>
#include <crypt.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/ripemd.h>
#include <openssl/sha.h>
#include <sodium.h>

#include <algorithm>
#include <array>
#include <memory>

#include "load/bench/peers.h"

namespace saltern::bench {
namespace {

void Expect(bool succeeded) {
  if (!succeeded) Fail("a peer refused its parameters");
}

std::optional<Contender> Libargon2(const Case& c) {
  const auto* const params = c.params<kernels::Argon2Params>();
  std::string password = Password(0);
  std::string salt(AsText(Salt()));
  return Repeating(kLibargon2.name, c, [=](MutableBytes output) mutable {
    argon2_context context = {.out = output.data(),
                              .outlen = static_cast<uint32_t>(output.size()),
                              .pwd = AsMutableBytes(password).data(),
                              .pwdlen = static_cast<uint32_t>(password.size()),
                              .salt = AsMutableBytes(salt).data(),
                              .saltlen = static_cast<uint32_t>(salt.size()),
                              .t_cost = params->passes,
                              .m_cost = params->memory_kib,
                              .lanes = params->lanes,
                              .threads = 1,
                              .version = params->version};
    Expect(argon2_ctx(&context, static_cast<argon2_type>(params->variant)) ==
           ARGON2_OK);
  });
}

std::optional<Contender> Libsodium(const Case& c) {
  Expect(sodium_init() >= 0);
  if (const auto* stream = std::get_if<Keystream>(&c.work)) {
    const kernels::StreamParams params = StreamParamsOf(*stream);
    const Bytes data = Data(stream->size_bytes);
    return Repeating(kLibsodium.name, c, [=](MutableBytes output) {
      crypto_stream_salsa20_xor(output.data(), data.data(), data.size(),
                                params.nonce.data(), params.key.data());
    });
  }
  // Its Argon2 cannot be told to leave AVX-512 alone.
  if (c.isa == kernels::Isa::kAvx2 && sodium_runtime_has_avx512f()) return {};
  const auto* const params = c.params<kernels::Argon2Params>();
  const std::string password = Password(0);
  return Repeating(kLibsodium.name, c, [=, &c](MutableBytes output) {
    Expect(crypto_pwhash(output.data(), output.size(), password.data(),
                         password.size(), Salt().data(), params->passes,
                         c.item_bytes(),
                         static_cast<int>(params->variant)) == 0);
  });
}

std::optional<Contender> Libxcrypt(const Case& c) {
  const auto scratch = std::make_shared<crypt_data>();
  return Contender{[scratch, stored = c.StoredHash()](int count) {
    for (int i = 0; i < count; ++i) {
      const char* const hash =
          crypt_r(Password(0).c_str(), stored.c_str(), scratch.get());
      if (hash == nullptr || hash != stored) {
        Fail("libxcrypt disagrees with Saltern's first answer");
      }
    }
  }};
}

void Sha256(const uint8_t* message, uint8_t* digest) {
  SHA256_CTX context;
  SHA256_Init(&context);
  SHA256_Update(&context, message, Digests::kMessageBytes);
  SHA256_Final(digest, &context);
}

void Hash160(const uint8_t* message, uint8_t* digest) {
  uint8_t inner[SHA256_DIGEST_LENGTH];
  Sha256(message, inner);
  RIPEMD160_CTX context;
  RIPEMD160_Init(&context);
  RIPEMD160_Update(&context, inner, sizeof(inner));
  RIPEMD160_Final(digest, &context);
}

Contender OpenSslDigests(const Case& c, kernels::DigestAlgorithm algorithm) {
  const auto hash =
      algorithm == kernels::DigestAlgorithm::kSha256 ? Sha256 : Hash160;
  const Bytes messages = Messages().buffer;
  return Repeating(kOpenSsl.name, c, [=](MutableBytes output) {
    for (size_t i = 0; i < Digests::kCount; ++i) {
      hash(&messages[i * Digests::kMessageBytes],
           &output[i * DigestBytes(algorithm)]);
    }
  });
}

// The context is made once, and each call gives it a key, as Saltern's does.
Contender OpenSslChaCha(const Case& c, const Keystream& stream) {
  const std::shared_ptr<EVP_CIPHER_CTX> context(EVP_CIPHER_CTX_new(),
                                                EVP_CIPHER_CTX_free);
  Expect(EVP_EncryptInit_ex(context.get(), EVP_chacha20(), nullptr, nullptr,
                            nullptr) == 1);
  const kernels::StreamParams params = StreamParamsOf(stream);
  std::array<uint8_t, 16> counter_and_nonce{};
  std::ranges::copy(params.nonce, counter_and_nonce.begin() + 8);
  const Bytes data = Data(stream.size_bytes);
  return Repeating(kOpenSsl.name, c, [=](MutableBytes output) {
    int written = 0;
    Expect(EVP_EncryptInit_ex(context.get(), nullptr, nullptr,
                              params.key.data(),
                              counter_and_nonce.data()) == 1);
    Expect(EVP_EncryptUpdate(context.get(), output.data(), &written,
                             data.data(), data.size()) == 1);
  });
}

std::optional<Contender> OpenSsl(const Case& c) {
  if (const auto* digests = std::get_if<Digests>(&c.work)) {
    return OpenSslDigests(c, digests->algorithm);
  }
  if (const auto* stream = std::get_if<Keystream>(&c.work)) {
    return OpenSslChaCha(c, *stream);
  }
  const std::string password = Password(0);
  if (const auto* scrypt = c.params<kernels::ScryptParams>()) {
    return Repeating(kOpenSsl.name, c, [=](MutableBytes output) {
      Expect(EVP_PBE_scrypt(password.data(), password.size(), Salt().data(),
                            Salt().size(), uint64_t{1} << scrypt->log2_n,
                            scrypt->r, scrypt->p, /*maxmem=*/UINT32_MAX,
                            output.data(), output.size()) == 1);
    });
  }
  const auto* const pbkdf2 = c.params<kernels::Pbkdf2Params>();
  const EVP_MD* const hash =
      std::array{EVP_sha1(), EVP_sha256(), EVP_sha512()}.at(
          static_cast<size_t>(pbkdf2->hash));
  return Repeating(kOpenSsl.name, c, [=](MutableBytes output) {
    Expect(PKCS5_PBKDF2_HMAC(password.data(), password.size(), Salt().data(),
                             Salt().size(), pbkdf2->iterations, hash,
                             output.size(), output.data()) == 1);
  });
}

}  // namespace

const Peer kLibargon2 = {"libargon2", Libargon2};
const Peer kLibsodium = {"libsodium", Libsodium};
const Peer kLibxcrypt = {"libxcrypt", Libxcrypt};
const Peer kOpenSsl = {"OpenSSL", OpenSsl};

const Peer& UsualPeer(const Work& work) {
  if (const auto* kdf = std::get_if<Kdf>(&work)) {
    if (std::holds_alternative<kernels::Argon2Params>(kdf->params)) {
      return kLibargon2;
    }
    if (std::holds_alternative<kernels::BcryptParams>(kdf->params)) {
      return kLibxcrypt;
    }
  }
  const auto* const stream = std::get_if<Keystream>(&work);
  return stream != nullptr && stream->cipher == kernels::Cipher::kSalsa
             ? kLibsodium
             : kOpenSsl;
}

std::string SystemPeerVersions() {
  return std::string("libargon2 " ARGON2_RELEASE ", libsodium ") +
         sodium_version_string() +
         ", libxcrypt " XCRYPT_VERSION_STR ", OpenSSL " +
         OpenSSL_version(OPENSSL_VERSION_STRING);
}

}  // namespace saltern::bench
