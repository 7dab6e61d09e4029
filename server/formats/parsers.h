// The parsers behind the table in stored_hash.cc, a file for each family.
//
// Each reads a whole hash, after its row's tag, and fills in all but `format`.
// ParseStoredHash checks ranges and sizes afterwards.

#ifndef SALTERN_SERVER_FORMATS_PARSERS_H_
#define SALTERN_SERVER_FORMATS_PARSERS_H_

#include <string_view>

#include "server/formats/reader.h"
#include "server/formats/stored_hash.h"

namespace saltern::formats {

using Parser = void(Reader& in, StoredHash& hash);
// Tells apart formats that start alike.
using Claim = bool(std::string_view text);

// argon2.cc
Parser ParseArgon2;

// bcrypt.cc
Parser ParseBcrypt, ParseDjangoBcryptSha256, ParseWordPressBcrypt,
    ParsePasslibBcryptSha256;

// scrypt.cc
Parser ParsePhcScrypt, ParseKratosScrypt, ParseScryptJane, ParseFirebaseScrypt,
    ParseDjangoScrypt, ParseWerkzeugScrypt, ParseSpringScrypt, ParseCryptScrypt;
Claim IsKratosScrypt, IsSpringScrypt;
// Reads ln, r and p, and perhaps mixer and hash, as policies also have them.
kernels::ScryptParams ReadScryptParams(Reader& in, const Field& list);
// The inverse. The last two are left out if both are RFC 7914's.
std::string PrintScryptParams(const kernels::ScryptParams& params);
bool IsStandardScrypt(const kernels::ScryptParams& params);

// pbkdf2.cc
Parser ParsePhcPbkdf2, ParsePasslibPbkdf2, ParseDjangoPbkdf2,
    ParseWerkzeugPbkdf2, ParseSpringPbkdf2, ParseSpringPbkdf2V58, ParseAspNetV2,
    ParseAspNetV3;
Claim IsPhcPbkdf2, IsAspNetV2;

// crypt.cc
Parser ParseShaCrypt, ParseMd5Crypt, ParsePhpass, ParseYescrypt;

// ldap.cc
Parser ParseLdap;

// A shorter PBKDF2 or scrypt key is a prefix of a longer one, so a truncated
// hash would still match. This is for producers that write 32 bytes unless
// told otherwise: a shorter key passes only if padding shows it to be whole.
inline void RequireWholeKey(Reader& in, const Field& base64, size_t key_bytes) {
  if (key_bytes < 32 && !in.Text(base64).ends_with('=')) {
    in.Fail("the key is cut short");
  }
}

}  // namespace saltern::formats

#endif  // SALTERN_SERVER_FORMATS_PARSERS_H_
