#include "server/offline/commands.h"

#include <sstream>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "server/formats/policy.h"
#include "server/offline/audit_report.h"
#include "server/offline/ladder.h"
#include "server/passwords/keyring.h"
#include "server/passwords/seal.h"
#include "server/passwords/strength.h"
#include "tests/formats/checking.h"
#include "tests/passwords/keys.h"

namespace saltern::offline {
namespace {

using testing::KeyLine;
using testing::kKeyA;
using testing::kKeyB;

std::string Bcrypt(const std::string& cost = "04") {
  return "$2b$" + cost +
         "$hDs16233BDkB0yHElgfelO8vtLiiObCellmH.nVXu.6XxOrKxGpYm";
}

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

template <typename Command, typename Options>
Outcome Pipe(Command command, const Options& options,
             const std::string& input = "", bool show_progress = false) {
  std::istringstream in(input);
  std::ostringstream out;
  std::ostringstream err;
  const int status = command(options, {in, out, err, show_progress});
  return {status, out.str(), err.str()};
}

::testing::AssertionResult Has(const std::string& text,
                               const std::string& part) {
  return ::testing::AssertionResult(text.find(part) != std::string::npos)
         << text;
}

class TableTest : public ::testing::Test {
 protected:
  std::string Sealed(const std::string& hash) {
    std::string line = Pipe(Reseal, reseal_, hash).out;
    line.pop_back();
    return line;
  }

  testing::TemporaryKeyring keyring_{KeyLine("a", kKeyA)};
  ResealOptions reseal_ = {.keyring = keyring_.path()};
  AuditOptions audit_ = {.policy = kernels::BcryptParams{.cost = 10},
                         .json = true};
};

TEST_F(TableTest, UnsealUndoesResealAndMarkersPassThrough) {
  const std::string table =
      Bcrypt() + "\n!locked\n\n*\n\\N\n" + Bcrypt("10") + "\n";
  const Outcome sealed = Pipe(Reseal, reseal_, table);
  EXPECT_EQ(sealed.status, kSuccess);
  EXPECT_FALSE(Has(sealed.out, "$2b$"));
  EXPECT_TRUE(Has(sealed.out, "\n!locked\n\n*\n\\N\n$seal1$a$"));
  EXPECT_EQ(Pipe(Reseal, reseal_, sealed.out).out, sealed.out);

  keyring_.Write(KeyLine("b", kKeyB) + KeyLine("a", kKeyA));
  const std::string rotated = Pipe(Reseal, reseal_, sealed.out).out;
  keyring_.Write(KeyLine("b", kKeyB, "open-only"));
  EXPECT_EQ(Pipe(Unseal, reseal_, rotated).out, table);
  EXPECT_EQ(Pipe(Reseal, reseal_, table).status, kFailure);
}

TEST_F(TableTest, OldKeepsItsPaddingButNotTheFilesMarks) {
  const std::string old = Sealed(Bcrypt()) + "   ";
  EXPECT_EQ(Pipe(Unseal, reseal_,
                 "\xEF\xBB\xBF"
                 "7\t" +
                     old + "\r\n8\t")
                .out,
            "7\t" + old + "\t" + Bcrypt() + "\n8\t\t\n");
}

TEST_F(TableTest, BadLinesAreKeptAndReportedWithoutTheirHash) {
  const std::string cut = Sealed(Bcrypt()).substr(0, 60);
  const std::string bad[] = {Bcrypt().substr(0, 40),   cut,
                             "$seal1$b$AAAA",          Bcrypt() + "\t7",
                             "7\t" + cut + "\t" + cut, "7," + Bcrypt()};
  for (const auto command : {Reseal, Unseal}) {
    for (const std::string& line : bad) {
      const Outcome outcome = Pipe(command, reseal_, "*\n" + line + "\n*\n");
      EXPECT_EQ(outcome.status, kIncomplete);
      EXPECT_EQ(outcome.out, "*\n" + line + "\n*\n");
      EXPECT_TRUE(Has(outcome.err, "line 2: "));
      EXPECT_FALSE(Has(outcome.err, "hDs16233"));
    }
  }
}

TEST_F(TableTest, ARowThatWouldOutgrowItsColumnStaysAsItIs) {
  reseal_.max_hash_length = 60;
  const Outcome outcome = Pipe(Reseal, reseal_, "\x1b[7\t" + Bcrypt());
  EXPECT_EQ(outcome.status, kIncomplete);
  EXPECT_EQ(outcome.out, "\x1b[7\t" + Bcrypt() + "\t" + Bcrypt() + "\n");
  EXPECT_TRUE(Has(outcome.err, "line 1 (id \\x1b[7): "));
}

TEST_F(TableTest, ABackslashIsConvertedOnlyOnALineWithNoId) {
  const std::string hash = "$1$a\\b$" + std::string(22, '.');
  const std::string sealed = Sealed(hash);
  EXPECT_EQ(Pipe(Unseal, reseal_, sealed).out, hash + '\n');
  for (const auto& [command, old] :
       {std::pair(&Reseal, hash), std::pair(&Unseal, sealed)}) {
    const Outcome outcome = Pipe(command, reseal_, "7\t" + old);
    EXPECT_EQ(outcome.status, kIncomplete);
    EXPECT_EQ(outcome.out, absl::StrCat("7\t", old, "\t", old, "\n"));
    EXPECT_TRUE(Has(outcome.err, "backslash"));
  }
  keyring_.Write(KeyLine("b", kKeyB) + KeyLine("a", kKeyA));
  EXPECT_TRUE(Has(Pipe(Reseal, reseal_, "7\t" + sealed).out, "\t$seal1$b$"));
}

TEST_F(TableTest, AnOpenedHashNeverAddsALineOrAColumn) {
  const auto keyring = passwords::Keyring::Read(keyring_.path()).value();
  for (const char* start : {"$1$a\tb$", "$1$a\rb$", "$1$a\nb$"}) {
    const std::string sealed =
        Seal(keyring.sealing_key(), start + std::string(22, '.')).value();
    const Outcome outcome = Pipe(Unseal, reseal_, sealed);
    EXPECT_EQ(outcome.status, kIncomplete);
    EXPECT_EQ(outcome.out, sealed + '\n');
  }
}

TEST_F(TableTest, OtherExportFormatsAreNamed) {
  const std::pair<std::string, std::string> cases[] = {
      {"7," + Bcrypt(), "CSV"},
      {"7;" + Bcrypt(), "CSV"},
      {"\"7\"\t\"" + Bcrypt() + "\"", "CSV"},
      {"*\r" + Bcrypt() + "\r", "CR"},
      {std::string("7\0\t\0*\0", 6), "UTF-8"},
      {" \t \n", R"("rows": 0,)"},
  };
  for (const auto& [table, cause] : cases) {
    EXPECT_TRUE(Has(Pipe(Audit, audit_, table).out, cause));
  }
}

TEST_F(TableTest, LostOutputIsAFailure) {
  std::istringstream in(Bcrypt());
  std::ostream full(nullptr);
  std::ostringstream err;
  EXPECT_EQ(Reseal(reseal_, {in, full, err}), kFailure);
}

TEST_F(TableTest, AuditPutsEachRowInOneClass) {
  audit_.memory_bytes = 1 << 20;
  const Outcome outcome = Pipe(
      Audit, audit_,
      "1\t" + Bcrypt() + "\n2\t" + Bcrypt("10") + "\n\n3\t" + Bcrypt("31") +
          "\n4\t*\n5\t\n\"6\xff\tjunk\n7\t" + Sealed(Bcrypt()) +
          "\n8\t$argon2id$v=19$m=2048,t=1,p=1$AAAAAAAAAAA$AAAAAA");
  EXPECT_EQ(outcome.status, kIncomplete);
  for (const char* part :
       {R"("rows": 8,)", R"("current": 1,)", R"("outdated": 1,)",
        R"("over_limits": 2,)", R"("unreadable": 1,)", R"("unopened": 1,)",
        R"("locked": 1,)", R"("empty": 1,)", R"("bcrypt:cost=31":1)",
        R"*({"(unsealed)":4,"a":1})*", R"({"id":"3","line":4,)",
        R"({"id":"\"6�","line":7,)", "MEMORY_LIMIT"}) {
    EXPECT_TRUE(Has(outcome.out, part)) << part;
  }
}

TEST_F(TableTest, AuditCountsAMissingOrOldSealAsOutdated) {
  const std::string old = Sealed(Bcrypt("10"));
  keyring_.Write(KeyLine("b", kKeyB) + KeyLine("a", kKeyA));
  const std::string table = old + "\n" + Bcrypt("10") + "\n" + Sealed(old);
  audit_.keyring = keyring_.path();
  const Outcome outcome = Pipe(Audit, audit_, table);
  EXPECT_EQ(outcome.status, kSuccess);
  EXPECT_TRUE(Has(outcome.out, "\"current\": 1,\n\"outdated\": 2,"));
  audit_.require_sealed = true;
  EXPECT_TRUE(Has(Pipe(Audit, audit_, table).out, "UNSEALED"));
}

TEST_F(TableTest, ProgressGoesOnlyToATerminalAndIsErased) {
  const std::string table(5000, '\n');
  EXPECT_EQ(Pipe(Audit, audit_, table).err, "");
  EXPECT_EQ(Pipe(Audit, audit_, table, true).err, "\r4096 lines\r\x1b[K");
}

TEST(Tally, StaysBoundedAndLosesNoCount) {
  Tally tally;
  for (int i = 0; i < 5000; ++i) tally.Add(std::to_string(i));
  tally.Add("0");
  EXPECT_EQ(tally.counts().size(), 1001);
  EXPECT_EQ(tally.counts().at("0"), 2);
  EXPECT_EQ(tally.counts().at("(other)"), 4000);
}

TEST(Keygen, WritesLinesThatMakeAKeyring) {
  const auto keyring = passwords::Keyring::Parse(
      Pipe(Keygen, KeygenOptions{.open_only = true}).out +
      Pipe(Keygen, KeygenOptions{.id = "mine"}).out);
  ASSERT_TRUE(keyring.ok()) << keyring.status();
  EXPECT_EQ(keyring->sealing_key()->id, "mine");
  EXPECT_NE(keyring->keys()[0].secret, keyring->keys()[1].secret);
  EXPECT_EQ(Pipe(Keygen, KeygenOptions{.id = "a b"}).status, kFailure);
}

TEST(Ladder, EachRungIsAValidPolicyAndStrongerThanTheLast) {
  for (const char* algorithm :
       {"argon2id", "scrypt", "bcrypt", "pbkdf2-sha256"}) {
    for (const size_t mib : {2, 3, 19, 64, 100, 520, 9000}) {
      const auto rungs = MakeLadder(algorithm, mib << 20, {}).value().rungs;
      ASSERT_GT(rungs.size(), 10);
      for (size_t i = 1; i < rungs.size(); ++i) {
        const std::string text = formats::Describe(rungs[i]);
        EXPECT_EQ(formats::ParsePolicy(text).value(), rungs[i]);
        EXPECT_TRUE(passwords::IsOutdated({.params = rungs[i - 1]}, rungs[i]))
            << text;
      }
    }
  }
  EXPECT_TRUE(MakeLadder("argon2id", 1000, {}).value().rungs.empty());
}

Outcome RunCalibrate(const CalibrateOptions& options) {
  return Pipe(
      [](const CalibrateOptions& given, const Streams& streams) {
        return Calibrate(given, formats::Kernels(), streams);
      },
      options);
}

TEST(Calibrate, AnEasyGoalIsBoundedByMemoryAndLimits) {
  const Outcome outcome =
      RunCalibrate({.latency = absl::Seconds(10),
                    .logins_per_second = 0.001,
                    .size = {.workers = 1, .memory_bytes = 1 << 20},
                    .limits = {.argon2_work = 2 << 10}});
  EXPECT_EQ(outcome.out,
            "--policy=argon2id:m=1024,t=2,p=4 --workers=1 --memory=1MiB\n");
  EXPECT_TRUE(Has(outcome.err, "weaker than OWASP"));
}

TEST(Calibrate, SaysWhenTheGoalIsImpossibleOrSenseless) {
  const Outcome outcome =
      RunCalibrate({.latency = absl::Nanoseconds(1),
                    .size = {.workers = 1, .memory_bytes = 1 << 20},
                    .limits = {.argon2_work = 2 << 10}});
  EXPECT_EQ(outcome.status, kIncomplete);
  EXPECT_EQ(outcome.out, "");
  EXPECT_EQ(RunCalibrate({.algorithm = "md5"}).status, kFailure);
  EXPECT_EQ(RunCalibrate({.logins_per_second = 0}).status, kFailure);
}

}  // namespace
}  // namespace saltern::offline
