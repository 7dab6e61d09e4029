// Markers, faults, limits, policies and lossy matches.

#include <gtest/gtest.h>

#include <random>
#include <type_traits>

#include "absl/strings/str_replace.h"
#include "server/formats/new_job.h"
#include "server/formats/policy.h"
#include "server/secret.h"
#include "tests/formats/checking.h"
#include "tests/formats/random_policy.h"

namespace saltern::formats {
namespace {

using std::string_literals::operator""s;

// Replaces each <N> with N of `zero`, which is 0 in its alphabet.
std::string Filled(std::string text, char zero = 'A') {
  for (size_t at; (at = text.find('<')) != std::string::npos;) {
    text.replace(at, text.find('>', at) + 1 - at,
                 std::stoi(text.substr(at + 1)), zero);
  }
  return text;
}
std::string Crypt(const std::string& text) { return Filled(text, '.'); }

void ExpectRefusal(const absl::Status& status, std::string_view reason,
                   std::string_view cause) {
  EXPECT_EQ(NameOf(status), reason) << status;
  EXPECT_NE(std::string(status.message()).find(cause), std::string::npos)
      << status << " should name " << cause;
}

TEST(Markers, AreToldFromHashes) {
  for (const char* text : {"", "   ", "\r\n", "\xef\xbb\xbf"}) {
    EXPECT_EQ(FindMarker(text), Marker::kNoUser) << text;
  }
  for (const char* text :
       {"!", "!!", "*", "*LK*", " !abc\n", "!$6$salt$x", "{CRYPT}*"}) {
    EXPECT_EQ(FindMarker(text), Marker::kLocked) << text;
    EXPECT_FALSE(ParseStoredHash(text).ok());
  }
  EXPECT_EQ(FindMarker("{CRYPT}"), Marker::kNone);
  EXPECT_EQ(Verdict(Filled("*<40>"), ""), "HASH_UNSUPPORTED");  // MySQL.
}

TEST(Faults, MalformedHashesNameTheCause) {
  const std::pair<std::string, std::string> cases[] = {
      {Filled("$argon2id$v=19$m=8,t=0,p=1$<22>$<43>"), "t (passes) is 0"},
      {Filled("$argon2id$v=19$m=15,t=1,p=2$<22>$<43>"), "m (memory_kib) is 15"},
      {Filled("$argon2id$v=19$m=8,t=1$<22>$<43>"), "p is missing"},
      {Filled("$argon2id$v=19$m=8,t=1,p=1,t=2$<22>$<43>"), "t is given twice"},
      {Filled("$argon2id$v=19$m=8,t=1,p=1,x=2$<22>$<43>"), "not one of"},
      {Filled("$argon2id$v=19$m=-8,t=1,p=1$<22>$<43>"), "m is not a whole"},
      {Filled("$argon2id$v=19$m=8,t=1,p=1$<10>$<43>"), "the salt is 7"},
      {Filled("$argon2id$v=19$m=8,t=1,p=1$<22>$<4>"), "the output is 3"},
      {Filled("$argon2id$v=19$m=8,t=1,p=1$<22>$<20> <23>"), "base64"},
      {Filled("$argon2id$v=19$m=8,t=1,p=1$<22>=$<43>"), "base64"},
      {Filled("$argon2id$v=19$m=8,t=1,p=1$<22>$<42>B"), "base64"},
      {Filled("$argon2id$v=19$m=8,t=1,p=1$<22>$<43>$"), "base64"},
      {Filled("$argon2id$v=19$m=8,t=1,p=1$<22>$<2000>"), "to 1024 bytes"},
      {Filled("$argon2id$v=19$m=8,t=1,p=1$<22>$<5000>"), "over 4096 bytes"},
      {Crypt("$2b$03$<53>"), "cost is 3"},
      {Crypt("$2b$10$<50>"), "cut short"},
      {Crypt("$2b$10$<54>"), "too long"},
      {Filled("$scrypt$ln=0,r=8,p=1$<22>$<43>"), "ln (log2 of N) is 0"},
      {Filled("$scrypt$ln=100,r=8,p=1$<22>$<43>"), "power of two"},
      {Filled("$scrypt$ln=4,r=8,p=1$<22>$<12>"), "under 10 bytes"},
      {Filled("$pbkdf2-sha256$i=1$<22>$<12>"), "under 10 bytes"},
      {Filled("$pbkdf2-sha256$i=1,l=32$<22>$<40>"), "cut short"},
      {Filled("$pbkdf2-sha256$0$<22>$<43>"), "i (iterations) is 0"},
      {Filled("$firescrypt$ln=4,r=8,p=1$<22>$$Bw==$"), "under 10 bytes"},
      {Crypt("$5$rounds=999$salt$<43>"), "rounds is 999"},
      {Crypt("$5$<17>$<43>"), "salt is over 16"},
      {Crypt("$y$j/5..$$<43>"), "less than 4 times p"},
      {Filled("{SSHA}<27>"), "cut short"},
      {Filled("AQAAAAEAACcQ/////w<64>=="), "cut short in the salt"},
  };
  for (const auto& [stored, cause] : cases) {
    ExpectRefusal(Admit(stored), "HASH_MALFORMED", cause);
  }
}

TEST(Faults, OtherSchemesAreUnsupported) {
  for (const std::string& stored :
       {"hunter2"s, "{noop}hunter2"s, "ABcdefghijklm"s, Filled("<32>"),
        Crypt("$2$10$<53>"), Crypt("$S$<52>"), Crypt("$y$i9T$$<43>"),
        Filled("pbkdf2:whirlpool:1$salt$<128>"),
        Filled("$argon2id$v=20$m=8,t=1,p=1$<22>$<43>"),
        Filled("$argon2id$v=19$m=8,t=1,p=1,keyid=AA$<22>$<43>")}) {
    EXPECT_EQ(NameOf(Admit(stored)), "HASH_UNSUPPORTED") << stored;
  }
}

std::string CostOf(const std::string& stored) {
  const auto hash = ParseStoredHash(stored);
  return hash.ok() ? Describe(hash->params) : hash.status().ToString();
}

TEST(Parsing, PaddingMeansKratosOnlyIfLnCouldBeN) {
  EXPECT_EQ(CostOf(Filled("$scrypt$ln=16,r=8,p=1$<22>$<43>")),
            "scrypt:ln=16,r=8,p=1");
  EXPECT_EQ(CostOf(Filled("$scrypt$ln=16,r=8,p=1$<22>==$<43>=")),
            "scrypt:ln=4,r=8,p=1");
  EXPECT_EQ(CostOf(Filled("$scrypt$ln=17,r=8,p=1$<22>==$<43>=")),
            "scrypt:ln=17,r=8,p=1");
}

TEST(Parsing, SpringScryptNeedsNoId) {
  EXPECT_EQ(CostOf(Filled("$e0801$<22>==$<43>=")), "scrypt:ln=14,r=8,p=1");
}

TEST(Parsing, KratosMayMisstateTheKeyLength) {
  for (const char* rest : {"l=128$<22>$<22>", "l=99$<22>$<43>", "l=1$$<43>"}) {
    EXPECT_EQ(CostOf(Filled("$pbkdf2-sha256$i=5,"s + rest)),
              "pbkdf2-sha256:i=5");
  }
}

TEST(Parsing, YescryptNumbersMayTakeSeveralCharacters) {
  EXPECT_EQ(CostOf(Crypt("$y$j9T$$<43>")), "yescrypt:ln=12,r=32,p=1,t=0");
  EXPECT_EQ(CostOf(Crypt("$y$j9k.0/0$$<43>")), "yescrypt:ln=12,r=49,p=3,t=3");
  EXPECT_EQ(CostOf(Crypt("$y$j/s./$$<43>")), "yescrypt:ln=2,r=562,p=1,t=0");
}

TEST(Limits, AdmitWhatStandardsAndLibrariesRecommend) {
  for (const char* policy :
       {"argon2id:m=2097152,t=1,p=4", "argon2id:m=1048576,t=4,p=1",
        "argon2i:m=524288,t=8,p=1", "scrypt:ln=20,r=8,p=1",
        "scrypt:ln=13,r=8,p=10", "scrypt:ln=10,r=8,p=16", "bcrypt:cost=16",
        "pbkdf2-sha256:i=1500000"}) {
    EXPECT_EQ(NameOf(CheckLimits(ParsePolicy(policy).value(), {4096, 16, 64},
                                 Limits())),
              "OK")
        << policy;
  }
  const Params largest = *ParsePolicy("argon2d:m=6291456,t=3,p=4");
  EXPECT_EQ(NameOf(CheckLimits(largest, {8, 16, 32}, kDeriveLimits)), "OK");
  EXPECT_EQ(NameOf(CheckLimits(largest, {8, 16, 32}, Limits())), "COST_LIMIT");
}

TEST(Limits, NameTheFlag) {
  const std::pair<std::string, std::string> cases[] = {
      {Filled("$argon2id$m=4194305,t=1,p=1$<22>$<43>"), "--max_argon2_work"},
      {Filled("$argon2id$m=65536,t=1,p=1025$<22>$<43>"), "--max_argon2_lanes"},
      {Filled("$scrypt$ln=20,r=8,p=5$<22>$<43>"), "--max_scrypt_work"},
      {Filled("$scrypt$ln=1,r=8,p=8193$<22>$<43>"), "--max_scrypt_blocks"},
      {Filled("$pbkdf2$i=5000001$<22>$<28>"), "--max_pbkdf2_work"},
      {Filled("$pbkdf2-sha224$i=5000001$<22>$<43>"), "--max_pbkdf2_work"},
      {Crypt("$2b$31$<53>"), "--max_bcrypt_cost"},
      {Crypt("$6$rounds=999999999$salt$<86>"), "--max_crypt_work"},
      {Crypt("$P$S<30>"), "--max_crypt_work"},
      {Crypt("$y$jFT$$<43>"), "--max_yescrypt_memory"},
      {Crypt("$y$j9T/s..$$<43>"), "--max_scrypt_work"},
  };
  for (const auto& [stored, flag] : cases) {
    ExpectRefusal(Admit(stored), "COST_LIMIT", flag);
  }
  ExpectRefusal(CheckLimits(kernels::Pbkdf2Params{.iterations = 1'000'000},
                            {8, 16, 2048}, kDeriveLimits),
                "COST_LIMIT", "--max_derive_pbkdf2_work");
}

TEST(Limits, CountThePasswordsLength) {
  const std::string stored = Crypt("$6$rounds=656000$salt$<86>");
  EXPECT_EQ(NameOf(Admit(stored, 1024)), "OK");
  EXPECT_EQ(NameOf(Admit(stored, 4096)), "COST_LIMIT");
  EXPECT_EQ(NameOf(Admit(Crypt("$2b$04$<53>"), 4097)), "PASSWORD_TOO_LONG");
}

TEST(Limits, RefuseTheLargestValueOfEveryField) {
  // Each # in turn gets a huge value, and the others a harmless one.
  const std::string layouts[] = {
      Filled("$argon2id$v=19$m=#,t=2,p=1$<22>$<43>"),
      Filled("$argon2id$v=19$m=64,t=#,p=#$<22>$<43>"),
      Filled("$argon2id$v=#$m=64,t=2,p=1$<22>$<43>"),
      Filled("$scrypt$ln=#,r=#,p=#$<22>$<43>"),
      Filled("$scrypt-jane$ln=#,r=#,p=#,mixer=salsa64$<22>$<43>"),
      Filled("$firescrypt$ln=#,r=#,p=#$<22>$<43>$Bw$<43>"),
      Filled("scrypt$#$salt$#$#$<86>"),
      Filled("scrypt:#:#:#$salt$<128>"),
      Filled("{scrypt}$#$<22>$<43>"),
      Filled("$pbkdf2-sha256$i=#,l=16$<22>$<22>"),
      Filled("$pbkdf2-sha256$i=1,l=#$<22>$<22>"),
      Filled("$pbkdf2-sha256$#$<22>$<43>"),
      Filled("pbkdf2_sha256$#$salt$<43>"),
      Filled("pbkdf2:sha384:#$salt$<96>"),
      Crypt("$2b$#$<53>"),
      Crypt("$bcrypt-sha256$2b,#$<22>$<31>"),
      Crypt("$bcrypt-sha256$v=2,t=2b,r=#$<22>$<31>"),
      Crypt("$5$rounds=#$salt$<43>")};
  for (const std::string& layout : layouts) {
    for (size_t at = layout.find('#'); at != std::string::npos;
         at = layout.find('#', at + 1)) {
      for (const char* huge :
           {"2147483648", "4294967295", "4294967300", "18446744073709551615",
            "18446744073709551620"}) {
        const std::string stored = absl::StrReplaceAll(
            std::string(layout).replace(at, 1, huge), {{"#", "4"}});
        EXPECT_FALSE(Admit(stored).ok()) << stored;
      }
    }
  }
  for (const std::string& stored :
       {Crypt("$7$z/..../....$<43>"), Crypt("$7$/zzzzz/....$<43>"),
        Crypt("$7$//....zzzzz$<43>"), Crypt("$P$z<30>"),
        Crypt("$y$jzzzzzzT$$<43>"), Crypt("$y$jkCzzzzzz$$<43>"),
        Crypt("$y$j9zzzzzz$$<43>"), Crypt("$y$/9T.zzzzzz$$<43>"),
        Crypt("$y$j9T/zzzzzz$$<43>"), Filled("{scrypt}$3fffff$<22>$<43>"),
        Filled("AQAAAAH/////AAAAEA<64>==")}) {
    EXPECT_FALSE(Admit(stored).ok()) << stored;
  }
}

TEST(Limits, ProductsDoNotWrapWhateverTheFlags) {
  const Limits open = {.scrypt_work = UINT64_MAX,
                       .scrypt_blocks = UINT64_MAX,
                       .yescrypt_memory = UINT64_MAX};
  for (uint32_t log2_n = 41; log2_n < 64; ++log2_n) {
    for (const Params& params :
         {Params(kernels::ScryptParams{log2_n, 1024, 1024}),
          Params(legacy::YescryptParams{log2_n, 1024, 1024})}) {
      EXPECT_EQ(NameOf(CheckLimits(params, {8, 16, 32}, open)), "COST_LIMIT");
    }
  }
  const Params argon2 = *ParsePolicy("argon2id:m=8,t=1,p=1");
  for (const Sizes& sizes :
       {Sizes{8, SIZE_MAX, 32}, Sizes{8, 16, SIZE_MAX}, Sizes{8, 16, 0},
        Sizes{8, 16, 32, SIZE_MAX}, Sizes{8, 16, 32, 0, SIZE_MAX}}) {
    EXPECT_EQ(NameOf(CheckLimits(argon2, sizes, open)), "BAD_PARAMETER");
  }
  ExpectRefusal(Admit(Filled("$scrypt$ln=1,r=1025,p=1$<22>$<43>"), 8, open),
                "BAD_PARAMETER", "r is 1025");
}

TEST(Policies, FaultsNameTheCause) {
  const std::pair<std::string, std::string> cases[] = {
      {"", "not one of: argon2id"},
      {"pbkdf2-sha1:i=1", "the algorithm"},
      {"argon2id", "m is missing"},
      {"argon2id:m=64M,t=3,p=4", "m is not a whole number"},
      {"argon2id:m=64,t=0,p=4", "t (passes) is 0"},
      {"scrypt:n=16384,r=8,p=1", "not one of: ln="},
      {"scrypt:ln=14,r=8,p=1,mixer=aes", "mixer is not one of: salsa"},
      {"scrypt:ln=14,r=8,p=1,hash=sha1", "hash is sha1"},
      {"bcrypt:cost=32", "cost is 32"},
  };
  for (const auto& [text, cause] : cases) {
    ExpectRefusal(ParsePolicy(text).status(), "BAD_PARAMETER", cause);
  }
}

TEST(Policies, PrintTheStandardStrings) {
  const std::pair<std::string, std::string> cases[] = {
      {"argon2id:p=4,t=3,m=65536",
       Filled("$argon2id$v=19$m=65536,t=3,p=4$<22>$<43>")},
      {"scrypt:ln=17,r=8,p=1,mixer=salsa",
       Filled("$scrypt$ln=17,r=8,p=1$<22>$<43>")},
      {"scrypt:ln=15,r=8,p=1,hash=blake512",
       Filled(
           "$scrypt-jane$ln=15,r=8,p=1,mixer=salsa,hash=blake512$<22>$<43>")},
      {"bcrypt:cost=5", Crypt("$2b$05$<53>")},
      {"pbkdf2-sha256:i=600000", Filled("$pbkdf2-sha256$600000$<22>$<43>")},
      {"pbkdf2-sha512:i=220000", Filled("$pbkdf2-sha512$220000$<22>$<86>")},
  };
  for (const auto& [text, expected] : cases) {
    const Params policy = ParsePolicy(text).value();
    EXPECT_EQ(PrintHash(policy, Secret(kNewSaltBytes).bytes(),
                        Secret(NewDigestBytes(policy)).bytes()),
              expected);
  }
}

TEST(Policies, WhatIsPrintedIsReadBackAndVerifies) {
  std::mt19937 random(3);
  for (int i = 0; i < 200; ++i) {
    const Params policy = ParsePolicy(RandomPolicy(random)).value();
    EXPECT_TRUE(ParsePolicy(Describe(policy)).value() == policy);

    const std::string password = RandomBytes(random, random() % 70);
    const std::string salt = RandomBytes(random, kNewSaltBytes);
    Secret digest(NewDigestBytes(policy));
    kernels::RunAlone(*NewJob(Kernels(), policy,
                              {AsBytes(password), AsBytes(salt)},
                              digest.mutable_bytes()));
    const std::string stored = PrintHash(policy, AsBytes(salt), digest.bytes());
    SCOPED_TRACE(stored);
    const StoredHash parsed = ParseStoredHash(stored).value();
    EXPECT_TRUE(parsed.params == policy);
    EXPECT_EQ(parsed.salt, salt);
    EXPECT_EQ(parsed.digest, AsText(digest.bytes()));
    EXPECT_EQ(Verdict(stored, password), "match");
    EXPECT_EQ(Verdict(stored, password + "x"), "mismatch");

    std::string changed = salt + std::string(AsText(digest.bytes()));
    changed[random() % changed.size()] ^= 1 << random() % 8;
    const Bytes both = AsBytes(changed);
    EXPECT_EQ(Verdict(PrintHash(policy, both.first(kNewSaltBytes),
                                both.subspan(kNewSaltBytes)),
                      password),
              "mismatch");
  }
}

bool Lossy(const std::string& stored, const std::string& password) {
  return PasswordCheck(ParseStoredHash(stored).value(), AsBytes(password))
      .lossy();
}

TEST(PasswordCheck, KnowsWhichMatchesAreLossy) {
  const std::string bcrypt = Crypt("$2b$04$<53>");
  const std::string nul = "a\0b"s;
  EXPECT_FALSE(Lossy(bcrypt, std::string(71, '\xe9')));
  EXPECT_TRUE(Lossy(bcrypt, std::string(72, 'a')));
  EXPECT_TRUE(Lossy("bcrypt$" + bcrypt, std::string(72, 'a')));
  EXPECT_FALSE(Lossy("bcrypt_sha256$" + bcrypt, std::string(99, 'a') + nul));
  EXPECT_FALSE(Lossy(Crypt("$2x$04$<53>"), "cafe"));
  EXPECT_TRUE(Lossy(Crypt("$2x$04$<53>"), "caf\xe9"));
  for (const std::string& stored :
       {bcrypt, Filled("$pbkdf2$i=1$$<43>"), Filled("$pbkdf2-sha224$i=1$$<43>"),
        Filled("$scrypt$ln=1,r=1,p=1$$<43>")}) {
    EXPECT_TRUE(Lossy(stored, nul)) << stored;
    EXPECT_FALSE(Lossy(stored, "ab")) << stored;
  }
  EXPECT_FALSE(Lossy(Filled("$argon2id$m=8,t=1,p=1$<22>$<43>"), nul));
}

// Sanitizers rearrange the stack.
#ifndef SALTERN_SANITIZED
TEST(PasswordCheck, APrehashIsWipedFromTheCallersStack) {
  // This frame and the constructor's take less than the first.
  constexpr ptrdiff_t kLiveBytes = 1536, kSearchedBytes = 8192;
  const auto* frame =
      static_cast<const volatile char*>(__builtin_frame_address(0));
  for (const char* start : {"bcrypt_sha256$$2b$04$", "$wp$2y$04$"}) {
    auto hash = std::make_unique<StoredHash>(
        ParseStoredHash(start + Crypt("<53>")).value());
    const auto check =
        std::make_unique<PasswordCheck>(std::move(*hash), AsBytes("password"));
    int left = 0;
    for (ptrdiff_t i = kLiveBytes; i < kSearchedBytes; ++i) {
      left += frame[-i] != 0;
    }
    // All but return addresses.
    EXPECT_LE(left, 48) << start;
  }
}
#endif

TEST(PasswordCheck, YescryptNeverMatchesWhatLibxcryptCannotTake) {
  // Of the empty password, by libxcrypt 4.4.33.
  const std::string stored =
      "$y$j75$$k3/RXWgfuXdQ./MyGwcEs.LrD4d.k/Vvg9CTtKCC1.B";
  EXPECT_EQ(Verdict(stored, ""), "match");
  EXPECT_EQ(Verdict(stored, "\0"s), "mismatch");
  EXPECT_EQ(Verdict(stored, "\0tail"s), "mismatch");
  EXPECT_EQ(Verdict(stored, std::string(512, 'a')), "mismatch");
}

TEST(PasswordCheck, ALibxcryptFailureIsAnError) {
  StoredHash hash = ParseStoredHash(Crypt("$y$j75$$<43>")).value();
  EXPECT_GT(SideMemoryBytes(hash.params), 1 << 20);
  hash.salt = "$y$i75$";  // No such flavour.
  hash.digest.assign(43, '\0');
  PasswordCheck check(hash, AsBytes("password"));
  kernels::RunAlone(*check.NewJob(Kernels()));
  ExpectRefusal(check.Matched().status(), "HASH_UNSUPPORTED", "libxcrypt");
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma)
// By passlib 1.7.4 and Python's hashlib, of bytes i % 255 + 1 for i below 4096.
constexpr std::string_view kOfLongestPassword[] = {
    "$5$rounds=1000$pan$hdLT68rMZpJKI/7urEwzoymDSwGf92IpooDgwLG7lo7",
    "$6$rounds=1000$pan$vwHEa8rM."
    "t3YDHhEUA1c3AxtASMlaWJ4TnpPMZU9r0CYhKPIr2yNyAxHaCuIKkz4IdmmzDppmoBw3ZeDbEw"
    "LB0",
    "$1$eVwK04y.$L3SXGYwE7KbZPefHAzBIq1",
    "$apr1$Fr45B555$upexV7XsF2MdbnZnKieDB/",
    "$P$5TDR/zoqo3OUyru49tfDXNPavxYvPB1",
    "{SSHA}QuI7aGqlzPgAJomdmfDzVwGBu+qp1Ton",
    "pbkdf2:sha224:50$brine$"
    "d44248d9a45033f866ffc8010cead4e7a8a1c459080b9f5543c8719b",
    "$pbkdf2-sha384$i=50,l=60$YnJpbmU$iABdohPJdHIBfK/"
    "svnMVmHV1OB1ABATFkG4qXI3uYUJjXFQVGzqY3phUB1r9JsA7B1IXkMaG/3Xqq6Go",
};
// NOLINTEND(bugprone-suspicious-missing-comma)

TEST(LegacyJobs, ResumeAtAnyUnitWithTheLongestPassword) {
  std::string password(kMaxPasswordBytes, '\0');
  for (size_t i = 0; i < password.size(); ++i) password[i] = i % 255 + 1;
  std::mt19937 random(4);
  for (const std::string_view stored : kOfLongestPassword) {
    PasswordCheck check(ParseStoredHash(stored).value(), AsBytes(password));
    EXPECT_EQ(SideMemoryBytes(check.hash().params), 0);
    const auto job = check.NewJob(Kernels());
    const kernels::Workspace workspace(job->needs());
    job->Start(workspace.memory());
    while (kernels::Lane* lane = job->CheckOut()) {
      kernels::Advance({&lane, 1}, 1 + random() % 7);
      job->CheckIn(lane);
    }
    EXPECT_TRUE(check.Matched().value()) << stored;
  }
}

TEST(Secret, MovesWithoutCopyingAndWipesItsSource) {
  static_assert(!std::is_copy_constructible_v<Secret>);
  std::string text = "correct horse";
  Secret first = Secret::TakeFrom(text);
  EXPECT_EQ(text, std::string(13, '\0'));
  const uint8_t* data = first.bytes().data();
  Secret second(1);
  second = std::move(first);
  EXPECT_EQ(second.bytes().data(), data);
  EXPECT_TRUE(second == Secret(AsBytes("correct horse")));
  EXPECT_FALSE(second == Secret(AsBytes("correct horsf")));
  EXPECT_FALSE(second == Secret(AsBytes("correct hors")));
}

}  // namespace
}  // namespace saltern::formats
