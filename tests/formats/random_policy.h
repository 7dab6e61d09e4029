// Cheap policies of every kind, for property tests.

#ifndef SALTERN_TESTS_FORMATS_RANDOM_POLICY_H_
#define SALTERN_TESTS_FORMATS_RANDOM_POLICY_H_

#include <random>
#include <string>

#include "absl/strings/str_format.h"

namespace saltern::formats {

inline std::string RandomPolicy(std::mt19937& random) {
  const auto pick = [&](std::initializer_list<const char*> names) {
    return names.begin()[random() % names.size()];
  };
  const auto up_to = [&](uint32_t most) { return 1 + random() % most; };
  switch (random() % 4) {
    case 0:
      return absl::StrFormat("argon2%s:m=%d,t=%d,p=%d", pick({"id", "i", "d"}),
                             32 + up_to(99), up_to(3), up_to(4));
    case 1:
      return absl::StrFormat(
          "scrypt:ln=%d,r=%d,p=%d,mixer=%s,hash=%s", up_to(5), up_to(9),
          up_to(3), pick({"salsa", "salsa", "chacha", "salsa64"}),
          pick({"sha256", "sha256", "sha512", "blake256", "blake512",
                "skein512", "keccak256", "keccak512"}));
    case 2:
      return "bcrypt:cost=4";
    default:
      return absl::StrFormat("pbkdf2-sha%s:i=%d", pick({"256", "512"}),
                             up_to(99));
  }
}

inline std::string RandomBytes(std::mt19937& random, size_t size) {
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random());
  return bytes;
}

}  // namespace saltern::formats

#endif  // SALTERN_TESTS_FORMATS_RANDOM_POLICY_H_
