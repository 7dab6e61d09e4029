// Hashes that other libraries wrote: as they are, respelled and damaged.

#include "tests/support/vectors.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "tests/formats/checking.h"

namespace saltern::formats {
namespace {

struct Vector {
  std::string where, format, stored, password;
  bool match;
};

const std::vector<Vector>& Vectors() {
  static const std::vector<Vector> vectors = [] {
    std::vector<Vector> all;
    for (auto& row : testing::ReadRows("stored-hashes.jsonl", "format", ".*")) {
      all.push_back({row.where(), row.Text("format"), row.Text("stored"),
                     row.Hex("password_hex"), row.Flag("match")});
    }
    return all;
  }();
  return vectors;
}

// Some producers write text that cannot be told from another's.
std::string ExpectedFormat(const Vector& vector) {
  if (vector.format == "passlib-scrypt") return "phc-scrypt";
  if (vector.format == "kratos-pbkdf2") return "phc-pbkdf2";
  return vector.format;
}

// The cheapest salted, matching row of each format, where one is cheap enough
// to be hashed hundreds of times.
std::vector<Vector> CheapMatches() {
  constexpr double kMaxNanos = 10e6;
  std::map<std::string, std::pair<double, Vector>> best;
  for (const Vector& vector : Vectors()) {
    if (!vector.match) continue;
    PasswordCheck check(*ParseStoredHash(vector.stored),
                        AsBytes(vector.password));
    if (check.hash().salt.empty()) continue;
    const kernels::Needs needs = check.NewJob(Kernels())->needs();
    const double nanos =
        needs.units * needs.unit_weight * needs.kernel->unit_nanos(1);
    auto& entry = best.try_emplace(vector.format, nanos, vector).first->second;
    if (nanos < entry.first) entry = {nanos, vector};
  }
  std::vector<Vector> cheap;
  for (const auto& [format, entry] : best) {
    if (entry.first < kMaxNanos) cheap.push_back(entry.second);
  }
  EXPECT_FALSE(cheap.empty());
  return cheap;
}

void ExpectSameHash(const std::string& spelling, const Vector& vector) {
  auto hash = ParseStoredHash(spelling);
  ASSERT_TRUE(hash.ok()) << spelling << ": " << hash.status();
  const StoredHash original = *ParseStoredHash(vector.stored);
  hash->format = original.format;
  EXPECT_TRUE(*hash == original) << spelling;
}

// Every row that is a hash, and whose format starts with one of `prefixes`.
std::vector<Vector> Hashes(const std::vector<std::string>& prefixes = {""}) {
  std::vector<Vector> hashes;
  for (const Vector& vector : Vectors()) {
    if (vector.format == "django-unusable") continue;
    if (std::ranges::any_of(prefixes, [&](const std::string& prefix) {
          return vector.format.starts_with(prefix);
        })) {
      hashes.push_back(vector);
    }
  }
  EXPECT_FALSE(hashes.empty());
  return hashes;
}

TEST(Vectors, EachGivesItsVerdict) {
  for (const Vector& vector : Vectors()) {
    EXPECT_EQ(Verdict(vector.stored, vector.password),
              vector.match ? "match" : "mismatch")
        << vector.where;
  }
}

TEST(Vectors, EachIsToldApartByItsText) {
  std::multiset<std::string> unseen(FormatNames().begin(), FormatNames().end());
  EXPECT_EQ(std::set(unseen.begin(), unseen.end()).size(), unseen.size());
  for (const Vector& vector : Hashes()) {
    const auto hash = ParseStoredHash(vector.stored);
    ASSERT_TRUE(hash.ok()) << vector.where << ": " << hash.status();
    EXPECT_EQ(hash->format, ExpectedFormat(vector)) << vector.where;
    unseen.erase(std::string(hash->format));
  }
  EXPECT_EQ(unseen, std::multiset<std::string>{"scrypt-jane"});
}

TEST(Spellings, WhatSurroundsAHashIsIgnored) {
  for (const Vector& vector : Hashes()) {
    ExpectSameHash(vector.stored + std::string(200, ' '), vector);
    ExpectSameHash(vector.stored + std::string(4, '\0'), vector);
    ExpectSameHash("\t " + vector.stored + "\r\n", vector);
    ExpectSameHash("\xef\xbb\xbf" + vector.stored, vector);
  }
}

TEST(Spellings, DirectoryTagsAreIgnored) {
  for (const Vector& vector : Hashes({"bcrypt", "sha", "md5", "yescrypt"})) {
    ExpectSameHash("{CRYPT}" + vector.stored, vector);
    ExpectSameHash("{crypt}" + vector.stored, vector);
  }
  for (const Vector& vector : Hashes({"argon2"})) {
    ExpectSameHash("{ARGON2}" + vector.stored, vector);
  }
}

TEST(Spellings, SchemesAreReadInEitherCase) {
  for (const Vector& vector : Hashes()) {
    if (vector.format.starts_with("aspnet")) continue;  // It has no scheme.
    const size_t end = vector.stored.find_first_of("$:}", 1);
    const std::string scheme = vector.stored.substr(0, end);
    const std::string rest = vector.stored.substr(end);
    ExpectSameHash(absl::AsciiStrToUpper(scheme) + rest, vector);
    ExpectSameHash(absl::AsciiStrToLower(scheme) + rest, vector);
  }
}

TEST(Spellings, HexIsReadInUpperCase) {
  for (const Vector& vector : Hashes({"werkzeug", "spring-pbkdf2"})) {
    const size_t hex = vector.stored.find_last_of("$}");
    ExpectSameHash(vector.stored.substr(0, hex) +
                       absl::AsciiStrToUpper(vector.stored.substr(hex)),
                   vector);
  }
}

TEST(Spellings, PaddingMayBeLeftOut) {
  for (const Vector& vector : Hashes({"aspnet", "django-pbkdf2", "ldap",
                                      "django-scrypt", "spring-scrypt"})) {
    ExpectSameHash(absl::StrReplaceAll(vector.stored, {{"=", ""}}), vector);
  }
}

TEST(Spellings, PaddingMayBeAdded) {
  for (const Vector& vector :
       Hashes({"argon2", "phc-pbkdf2", "passlib-pbkdf2"})) {
    std::string padded = vector.stored;
    const size_t key = padded.rfind('$');
    const size_t salt = padded.rfind('$', key - 1);
    padded.append(-(padded.size() - key - 1) % 4, '=');
    padded.insert(key, -(key - salt - 1) % 4, '=');
    ExpectSameHash(padded, vector);
  }
}

TEST(Spellings, ParametersComeInAnyOrder) {
  for (const Vector& vector : Hashes({"argon2", "phc", "kratos", "firebase",
                                      "passlib-bcrypt-sha256-v2"})) {
    // Moves the first parameter to the end.
    std::string text = vector.stored;
    const size_t comma = text.find(',');
    const size_t begin = text.rfind('$', comma) + 1;
    text.insert(text.find('$', comma), "," + text.substr(begin, comma - begin));
    ExpectSameHash(text.erase(begin, comma + 1 - begin), vector);
  }
}

// Whether `hash` has a key size that its producer could have written.
bool CouldBeWhole(const StoredHash& hash) {
  const size_t bytes = hash.digest.size();
  if (hash.format == "phc-scrypt" || hash.format == "kratos-scrypt") {
    return bytes >= 10;
  }
  if (hash.format == "phc-pbkdf2") return bytes == 20 || bytes == 32;
  return hash.format == "aspnet-identity-v3" && bytes >= 32;
}

TEST(Damage, TruncationIsAnErrorWhereTheFormatCanTell) {
  for (const Vector& vector : Hashes()) {
    const size_t unpadded = vector.stored.find_last_not_of('=') + 1;
    for (size_t size = 0; size < unpadded; ++size) {
      const std::string cut = vector.stored.substr(0, size);
      const auto hash = ParseStoredHash(cut);
      if (!hash.ok()) continue;
      // These then give another digest, as the next test shows.
      const bool mismatches =
          std::holds_alternative<kernels::Argon2Params>(hash->params) ||
          hash->format.starts_with("ldap");
      EXPECT_TRUE(mismatches || CouldBeWhole(*hash)) << cut;
    }
  }
}

TEST(Damage, TruncatedArgon2AndLdapNeverMatch) {
  for (const Vector& vector : CheapMatches()) {
    if (vector.format.find("argon2") == std::string::npos &&
        !vector.format.starts_with("ldap")) {
      continue;
    }
    const size_t unpadded = vector.stored.find_last_not_of('=') + 1;
    for (size_t size = 0; size < unpadded; ++size) {
      const std::string cut = vector.stored.substr(0, size);
      EXPECT_NE(Verdict(cut, vector.password), "match") << cut;
    }
  }
}

std::string WithAnotherCharacter(std::string text, size_t at) {
  text[at] = text[at] == '0' ? '1' : '0';  // A digit of every alphabet.
  return text;
}

TEST(Damage, NoChangeToASaltOrDigestMatches) {
  std::mt19937 random(1);
  for (const Vector& vector : CheapMatches()) {
    const StoredHash original = *ParseStoredHash(vector.stored);
    for (const auto field : {&StoredHash::salt, &StoredHash::digest}) {
      std::vector<std::string> changes;
      for (size_t at = 0; at < vector.stored.size(); ++at) {
        const std::string text = WithAnotherCharacter(vector.stored, at);
        const auto hash = ParseStoredHash(text);
        if (hash.ok() && hash->params == original.params &&
            *hash.*field != original.*field) {
          changes.push_back(text);
        }
      }
      ASSERT_FALSE(changes.empty()) << vector.where;
      const size_t count = changes.size();
      for (const size_t i : {size_t{0}, random() % count, count - 1}) {
        EXPECT_NE(Verdict(changes[i], vector.password), "match") << changes[i];
      }
    }
  }
}

// Or a change there could not stop a match.
TEST(Damage, NoCharacterAfterTheParametersIsIgnored) {
  for (const Vector& vector : Hashes()) {
    const StoredHash original = *ParseStoredHash(vector.stored);
    // Only named parameters can be spelt in two ways.
    const size_t comma = vector.stored.find(',');
    const size_t begin =
        comma == std::string::npos ? 0 : vector.stored.find('$', comma);
    for (size_t at = begin; at < vector.stored.size(); ++at) {
      const std::string text = WithAnotherCharacter(vector.stored, at);
      const auto hash = ParseStoredHash(text);
      EXPECT_FALSE(hash.ok() && *hash == original) << text;
    }
  }
}

TEST(Damage, NoMessageQuotesTheHash) {
  std::mt19937 random(2);
  for (const Vector& vector : Hashes()) {
    for (int i = 0; i < 20; ++i) {
      std::string damaged = vector.stored;
      damaged.insert(random() % damaged.size(), "CANARY");
      const std::string message(ParseStoredHash(damaged).status().message());
      EXPECT_EQ(message.find("CANARY"), std::string::npos) << message;
      EXPECT_EQ(message.find(damaged.substr(damaged.size() - 8)),
                std::string::npos)
          << message;
    }
  }
}

}  // namespace
}  // namespace saltern::formats
