// The keyring, packing and seals.

#include <random>
#include <set>
#include <thread>

#include "gtest/gtest.h"
#include "server/passwords/keyring_file.h"
#include "server/passwords/packing.h"
#include "server/passwords/seal.h"
#include "server/refusal.h"
#include "tests/passwords/keys.h"
#include "tests/support/vectors.h"

namespace saltern::passwords {
namespace {

using testing::KeyLine;
using testing::kKeyA;
using testing::kKeyB;
using testing::TemporaryKeyring;

constexpr char kDefaultHash[] =
    "$argon2id$v=19$m=65536,t=3,p=4$XuP8jSSsjhvTFqCjvmSfdw$"
    "wTZ8bnxne0ItMiXDciraEfYqD0tSUFJSxUjMtwfi1PA";

Keyring Keys(const std::string& text) { return Keyring::Parse(text).value(); }

std::string Sealed(const Keyring& keyring, std::string_view hash) {
  return Seal(keyring.sealing_key(), hash).value();
}

TEST(Keyring, FirstKeyThatIsNotOpenOnlySeals) {
  const Keyring keyring = Keys(KeyLine("a", kKeyA, "open-only") +
                               KeyLine("b", kKeyB) + KeyLine("c", kKeyA));
  EXPECT_EQ(keyring.keys().size(), 3);
  EXPECT_EQ(keyring.sealing_key()->id, "b");
  EXPECT_EQ(Keys(KeyLine("a", kKeyA, "open-only")).sealing_key(), nullptr);
}

TEST(Keyring, ReadsFilesAsPeopleSaveThem) {
  const std::string key = kKeyA;
  const Keyring clean = Keys("a " + key + "\n");
  for (const std::string& text :
       {"a " + key, "a " + key + "\r\n\r\n",
        "\xEF\xBB\xBF"
        "a " +
            key,
        "# The pepper.\n\n  a\t\t" + key + "  # Since May.\n",
        "a " + key.substr(0, 43)}) {
    const Keyring keyring = Keys(text);
    ASSERT_EQ(keyring.keys().size(), 1) << text;
    EXPECT_EQ(keyring.sealing_key()->id, "a");
    EXPECT_EQ(keyring.sealing_key()->secret, clean.sealing_key()->secret);
  }
}

TEST(Keyring, ErrorsNameTheCauseAndNeverTheKey) {
  const std::string key = kKeyA;
  const std::pair<std::string, std::string> cases[] = {
      {"\n# Nothing.\n", "no keys"},
      {key, "line 1: expected"},
      {key + " a", "line 1: the id"},
      {"\nseventeen-letters " + key, "line 2: the id"},
      {"a$b " + key, "the id"},
      {"a " + key.substr(0, 40), "32 bytes"},
      {"a " + key + " open_only", "open-only"},
      {"a " + key + " " + key, "open-only"},
      {KeyLine("a", kKeyA) + KeyLine("a", kKeyB), "line 2: an earlier"},
      {"a " + key + " # Old.\rb " + key, "not CR"},
      {std::string("a\0 \0", 4), "UTF-8"},
  };
  for (const auto& [text, cause] : cases) {
    const std::string message(Keyring::Parse(text).status().message());
    EXPECT_NE(message.find(cause), std::string::npos) << message;
    EXPECT_EQ(message.find(key.substr(0, 8)), std::string::npos) << message;
  }
}

class KeyringFileTest : public ::testing::Test {
 protected:
  absl::StatusOr<std::unique_ptr<KeyringFile>> Follow(bool must_seal = false) {
    return KeyringFile::Open({.path = file_.path(),
                              .must_seal = must_seal,
                              .poll_interval = absl::InfiniteDuration()});
  }

  TemporaryKeyring file_{KeyLine("a", kKeyA)};
};

TEST_F(KeyringFileTest, TakesNewKeysAndLeavesOldSnapshotsWhole) {
  const auto keys = Follow().value();
  const std::shared_ptr<const Keyring> before = keys->current();
  file_.Write(KeyLine("b", kKeyB) + KeyLine("a", kKeyA));
  keys->Reload();
  EXPECT_EQ(keys->current()->sealing_key()->id, "b");
  EXPECT_EQ(before->sealing_key()->id, "a");

  file_.Write(KeyLine("b", kKeyB, "open-only") + KeyLine("a", kKeyA));
  keys->Reload();
  EXPECT_EQ(keys->current()->sealing_key()->id, "a");
}

TEST_F(KeyringFileTest, KeepsItsKeysThroughEveryBadFile) {
  const auto keys = Follow(/*must_seal=*/true).value();
  const std::shared_ptr<const Keyring> before = keys->current();
  uint64_t failures = 0;
  const auto expect_kept = [&] {
    keys->Reload();
    keys->Reload();  // The same fault counts once.
    EXPECT_EQ(keys->current(), before);
    EXPECT_EQ(keys->health().reload_failures, ++failures);
    EXPECT_TRUE(keys->health().stale);
  };
  for (const std::string& text :
       {std::string(), KeyLine("b", "short"), KeyLine("a", kKeyB),
        KeyLine("a", kKeyA, "open-only")}) {
    file_.Write(text);
    expect_kept();
  }
  std::filesystem::remove(file_.path());
  expect_kept();

  file_.Write(KeyLine("a", kKeyA));
  keys->Reload();
  EXPECT_FALSE(keys->health().stale);
}

TEST_F(KeyringFileTest, ABadFileStopsStartUp) {
  file_.Write("nonsense");
  EXPECT_NE(Follow().status().message().find(file_.path().string()),
            absl::string_view::npos);
}

TEST(Packing, LosesNothingOfHashesOrOfDamagedOnes) {
  constexpr std::string_view kNoise = "0019$=.+/A, \n\xff";
  std::mt19937 random(1);
  std::set<char> forms;
  for (testing::Row& row :
       testing::ReadRows("released-hashes.jsonl", "hash", ".*")) {
    row.Text("password"), row.Text("keyring"), row.Text("sealed");
    const std::string hash = row.Text("hash");
    forms.insert(Pack(hash)[0]);
    for (int i = 0; i < 300; ++i) {
      std::string text = hash;
      text.replace(random() % (text.size() + 1), random() % 3,
                   random() % 12 / 4, kNoise[random() % kNoise.size()]);
      ASSERT_EQ(Unpack(Pack(text)), text);
      ASSERT_LE(Pack(text).size(), text.size() + 1);
    }
  }
  // Every form has a released sample.
  for (char code = 0; code < 127; ++code) {
    bool exists = false;
    for (size_t size = 0; size < 100; ++size) {
      exists = exists || Unpack(code + std::string(size, '\0'));
    }
    EXPECT_EQ(forms.contains(code), exists) << int{code};
  }
}

TEST(Packing, RefusesWhatItDidNotWrite) {
  const std::string packed = Pack(kDefaultHash);
  EXPECT_FALSE(Unpack(""));
  EXPECT_FALSE(Unpack(packed + '\0'));
  EXPECT_FALSE(Unpack(packed.substr(0, packed.size() - 1)));
}

TEST(Seal, EveryReleasedSampleOpens) {
  for (testing::Row& row :
       testing::ReadRows("released-hashes.jsonl", "hash", ".*")) {
    SCOPED_TRACE(row.where());
    row.Text("password");
    const Keyring keyring = Keys(row.Text("keyring"));
    const std::string hash = row.Text("hash");
    const std::string sealed = row.Text("sealed");
    EXPECT_EQ(Open(keyring, sealed).value().hash, hash);
    EXPECT_EQ(Sealed(keyring, hash).size(), sealed.size());
    EXPECT_EQ(SealedLength(keyring.sealing_key(), hash), sealed.size());
  }
}

TEST(Seal, DefaultHashUnderTheLongestIdLeavesRoomIn128Characters) {
  const Keyring keyring =
      Keys(KeyLine(std::string(kMaxKeyIdLength, 'k'), kKeyA));
  EXPECT_EQ(Sealed(keyring, kDefaultHash).size(), 120);
}

TEST(Seal, DjangosPrefixAddsNothingToAPolicysHash) {
  const Keyring keyring = Keys(KeyLine("a", kKeyA));
  const std::string tail = std::string(22, 'A') + '$' + std::string(43, 'A');
  const std::pair<std::string, std::string> rows[] = {
      {"argon2", kDefaultHash},
      {"argon2", "$argon2id$v=19$m=19456,t=2,p=1$" + tail},
      {"bcrypt$", "$2b$12$" + std::string(53, '.')},
  };
  for (const auto& [prefix, hash] : rows) {
    EXPECT_EQ(Sealed(keyring, prefix + hash).size(),
              Sealed(keyring, hash).size())
        << hash;
  }
}

TEST(Seal, DjangosOwnArgon2DefaultsFitItsColumnUnderAKeygenId) {
  const Keyring keyring = Keys(KeyLine("2701-9f3a", kKeyA));
  const auto length = [&](const std::string& start, size_t salt, size_t tag) {
    return Sealed(keyring,
                  start + std::string(salt, 'A') + '$' + std::string(tag, 'A'))
        .size();
  };
  EXPECT_EQ(length("argon2$argon2id$v=19$m=102400,t=2,p=8$", 30, 43), 128);
  EXPECT_EQ(length("argon2$argon2id$v=19$m=102400,t=2,p=8$", 30, 22), 107);
  EXPECT_EQ(length("argon2$argon2i$v=19$m=512,t=2,p=2$", 16, 22), 92);
}

TEST(Seal, EqualHashesLookDifferent) {
  const Keyring keyring = Keys(KeyLine("a", kKeyA));
  const std::string one = Sealed(keyring, kDefaultHash);
  const std::string two = Sealed(keyring, kDefaultHash);
  EXPECT_NE(one.substr(one.size() - 20), two.substr(two.size() - 20));
}

TEST(Seal, ThreadsMayShareAKey) {
  const Keyring keyring = Keys(KeyLine("a", kKeyA));
  const auto round_trips = [&](const std::string& hash) {
    for (int i = 0; i < 2000; ++i) {
      ASSERT_EQ(Open(keyring, Sealed(keyring, hash)).value().hash, hash);
    }
  };
  const std::jthread other(round_trips, "{SSHA}other");
  round_trips(kDefaultHash);
}

TEST(Seal, OpensInsideAColumnsPadding) {
  const Keyring keyring = Keys(KeyLine("a", kKeyA));
  const std::string padded = " " + Sealed(keyring, kDefaultHash) + "    \r\n";
  EXPECT_EQ(Open(keyring, padded).value().hash, kDefaultHash);
}

TEST(Seal, NoChangedOrShortenedTextOpens) {
  // One key under two ids shows that the id is authenticated too.
  const Keyring keyring = Keys(KeyLine("a", kKeyA) + KeyLine("b", kKeyA));
  // Of a length such that the last character has spare bits.
  const std::string sealed = Sealed(keyring, "{SSHA}odd");
  ASSERT_NE((sealed.size() - std::string("$seal1$a$").size()) % 4, 0);
  EXPECT_FALSE(Open(keyring, sealed + '=').ok());
  EXPECT_FALSE(Open(keyring, sealed + "==").ok());
  for (size_t i = std::string("$seal").size(); i < sealed.size(); ++i) {
    EXPECT_FALSE(Open(keyring, sealed.substr(0, i)).ok()) << i;
    for (char c = '!'; c <= '~'; ++c) {
      std::string changed = sealed;
      changed[i] = c;
      EXPECT_EQ(Open(keyring, changed).ok(), changed == sealed) << changed;
    }
  }
}

TEST(Seal, RefusalsHaveTheirReasons) {
  const std::string sealed = Sealed(Keys(KeyLine("a", kKeyA)), kDefaultHash);
  const auto reason = [](const Keyring& keyring, std::string_view stored) {
    return ReasonOf(Open(keyring, stored).status());
  };
  EXPECT_EQ(reason({}, sealed), Reason::kUnknownKey);
  EXPECT_EQ(reason(Keys(KeyLine("a", kKeyB)), sealed), Reason::kSealInvalid);
  EXPECT_EQ(reason({}, "$seal2$a$AAAA"), Reason::kHashUnsupported);
  EXPECT_EQ(reason({}, "$seal1$a\nb$AAAA"), Reason::kHashMalformed);
}

}  // namespace
}  // namespace saltern::passwords
