#include "server/passwords/hasher.h"

#include <future>
#include <random>
#include <set>

#include "gtest/gtest.h"
#include "server/formats/policy.h"
#include "server/passwords/seal.h"
#include "server/passwords/timer.h"
#include "server/refusal.h"
#include "tests/formats/checking.h"
#include "tests/formats/random_policy.h"
#include "tests/passwords/keys.h"

namespace saltern::passwords {
namespace {

using absl::Milliseconds;
using absl::Seconds;
using formats::Kernels;
using testing::KeyLine;
using testing::kKeyA;
using testing::kKeyB;

constexpr char kPolicy[] = "argon2id:m=64,t=2,p=1";
constexpr char kPolicyStart[] = "$argon2id$v=19$m=64,t=2,p=1$";

// Of "otter🦦key🔑", by libxcrypt. It runs beside the pool.
constexpr char kYescrypt[] =
    "$y$j75$hDEKbTHTgiElgxKdGu0iM.$mLdypCApR/KVyQ50HVnIvPXlxXAkqWtJ0JX4yvS74s4";
constexpr char kYescryptPassword[] = "otter🦦key🔑";

Secret Password(std::string_view text) { return Secret(AsBytes(text)); }

template <typename Result>
std::function<void(Result)> Into(std::future<Result>& future) {
  const auto promise = std::make_shared<std::promise<Result>>();
  future = promise->get_future();
  return [promise](Result result) { promise->set_value(std::move(result)); };
}

bool IsReady(const std::future<VerifyResult>& future) {
  return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

class HasherTest : public ::testing::Test {
 protected:
  HasherTest() { Restart(kPolicy); }

  // With `options_`, and the keys if there are any.
  void Restart(std::string_view policy, const std::string& keys = "") {
    hasher_.reset();
    keyring_.reset();
    if (!keys.empty()) {
      const testing::TemporaryKeyring file(keys);
      keyring_ = KeyringFile::Open({.path = file.path(),
                                    .poll_interval = absl::InfiniteDuration()})
                     .value();
    }
    options_.policy = formats::ParsePolicy(policy).value();
    options_.keyring = keyring_.get();
    hasher_ = Hasher::Create(Kernels(), *pool_, options_).value();
  }

  HashResult Hash(std::string_view password, size_t max_hash_length = 0) {
    std::future<HashResult> result;
    hasher_->Hash({Password(password), max_hash_length}, Into(result));
    return result.get();
  }

  // Leaves the server on kPolicy with no keys.
  std::string HashUnder(std::string_view policy, std::string_view password) {
    Restart(policy);
    std::string hash = Hash(password).hash;
    Restart(kPolicy);
    return hash;
  }

  std::future<VerifyResult> Start(std::string_view password,
                                  std::string_view hash,
                                  VerifyRequest request = {}) {
    request.password = Password(password);
    request.hash = hash;
    std::future<VerifyResult> result;
    hasher_->Verify(std::move(request), Into(result));
    return result;
  }

  VerifyResult Verify(std::string_view password, std::string_view hash,
                      VerifyRequest request = {}) {
    return Start(password, hash, std::move(request)).get();
  }

  // Returns once the mismatch is answered or held.
  std::future<VerifyResult> Fail(std::string_view hash,
                                 pool::Patience patience = {}) {
    auto result = Start("wrong", hash, {.patience = std::move(patience)});
    pool_->WaitUntilIdle();
    return result;
  }

  std::string Inside(std::string_view stored) {
    return Open(*keyring_->current(), stored).value().hash;
  }

  Timer timer_{pool::Now()};
  const std::unique_ptr<pool::WorkerPool> pool_ =
      pool::WorkerPool::Create({.memory_bytes = 1 << 20}).value();
  Hasher::Options options_ = {.failure_floor = absl::ZeroDuration(),
                              .timer_for_testing = &timer_};
  std::unique_ptr<KeyringFile> keyring_;
  std::unique_ptr<Hasher> hasher_;
};

TEST_F(HasherTest, VerifyAcceptsWhatHashWritesAndLeavesItAsItIs) {
  std::mt19937 random(1);
  std::set<std::pair<std::string_view, bool>> kinds;
  for (int i = 0; i < 80; ++i) {
    const std::string policy = formats::RandomPolicy(random);
    const std::string password = formats::RandomBytes(random, random() % 72);
    for (const bool sealed : {false, true}) {
      Restart(policy, sealed ? KeyLine("a", kKeyA) : "");
      const std::string hash = Hash(password).hash;
      SCOPED_TRACE(hash);
      EXPECT_EQ(hash.starts_with("$seal1$a$"), sealed);
      EXPECT_NE(hash, Hash(password).hash);
      EXPECT_FALSE(Verify(password + 'x', hash).match);
      const VerifyResult result = Verify(password, hash);
      EXPECT_TRUE(result.match);
      EXPECT_EQ(result.upgrade, Upgrade::kNotNeeded);
      EXPECT_EQ(result.upgraded_hash, "");
      kinds.emplace(result.format, sealed);
    }
  }
  // Three of Argon2, two of scrypt, bcrypt, and two of PBKDF2.
  EXPECT_EQ(kinds.size(), 2 * 8);
}

TEST_F(HasherTest, StartUpFailsForAPolicyThatCannotRun) {
  for (const char* policy : {"argon2id:m=4096,t=1,p=1", "bcrypt:cost=31"}) {
    options_.policy = formats::ParsePolicy(policy).value();
    EXPECT_NE(Hasher::Create(Kernels(), *pool_, options_)
                  .status()
                  .message()
                  .find(policy),
              absl::string_view::npos);
  }
}

TEST_F(HasherTest, RefusesBeforeAnyWork) {
  const auto reason = [](const auto& result) {
    EXPECT_FALSE(result.job);
    return ReasonOf(result.status);
  };
  const std::string longest(4096, 'x');
  EXPECT_TRUE(Verify(longest, Hash(longest).hash).match);
  EXPECT_EQ(reason(Hash(longest + 'x')), Reason::kPasswordTooLong);
  EXPECT_EQ(reason(Verify(longest + 'x', "")), Reason::kPasswordTooLong);
  EXPECT_EQ(reason(Verify("x", kPolicyStart)), Reason::kHashMalformed);
  EXPECT_EQ(reason(Verify("x", "$2b$31$" + std::string(53, '.'))),
            Reason::kCostLimit);

  Restart("bcrypt:cost=4", KeyLine("a", kKeyA));
  EXPECT_EQ(reason(Hash(longest.substr(0, 73))), Reason::kPasswordTooLong);
  const size_t length = Hash(longest.substr(0, 72)).hash.size();
  EXPECT_EQ(Hash("x", length).hash.size(), length);
  EXPECT_EQ(reason(Hash("x", length - 1)), Reason::kHashTooLong);
}

TEST_F(HasherTest, YescryptStaysInsideTheContainersMemory) {
  options_.memory_limit_bytes = 2 << 20;
  Restart(kPolicy);
  EXPECT_EQ(ReasonOf(Verify("x", kYescrypt).status), Reason::kMemoryLimit);
  options_.memory_limit_bytes = 8 << 20;
  Restart(kPolicy);
  EXPECT_TRUE(Verify(kYescryptPassword, kYescrypt).match);
}

TEST_F(HasherTest, MarkersDoThePolicysWorkAndNeverMatch) {
  for (const std::string_view marker : {"", "  ", "*", "!", "!$2b$04$abc"}) {
    const VerifyResult result = Verify(marker, marker);
    EXPECT_TRUE(result.status.ok());
    EXPECT_FALSE(result.match);
    EXPECT_EQ(result.job.value().algorithm, "argon2id");
  }
}

TEST_F(HasherTest, ADecoyIsTheWorkOfMostRowsAndMatchesNoneOfThem) {
  Restart("bcrypt:cost=4");
  std::vector<std::string> rows(16);
  for (std::string& row : rows) row = Hash("right").hash;
  Restart(kPolicy);
  const VerifyResult real = Verify("wrong", rows[0]);
  for (const std::string& row : rows) Verify("right", row);
  const VerifyResult decoy = Verify("right", "");
  EXPECT_FALSE(decoy.match);
  EXPECT_EQ(decoy.job.value().algorithm, real.job.value().algorithm);
}

TEST_F(HasherTest, OnlyAMatchWithAnOutdatedHashIsUpgraded) {
  const std::string old = HashUnder("bcrypt:cost=4", "right");
  EXPECT_EQ(Verify("wrong", old).upgraded_hash, "");
  const VerifyResult result = Verify("right", old);
  EXPECT_EQ(result.upgrade, Upgrade::kRehashed);
  EXPECT_TRUE(result.upgraded_hash.starts_with(kPolicyStart));
  EXPECT_TRUE(Verify("right", result.upgraded_hash).match);
}

TEST_F(HasherTest, SkippedUpgradesStillMatch) {
  const auto skipped = [](const VerifyResult& result) {
    EXPECT_TRUE(result.match);
    EXPECT_EQ(result.upgraded_hash, "");
    EXPECT_FALSE(result.upgrade_job);
    return result.upgrade;
  };
  const std::string password(80, 'x');
  const std::string pbkdf2 = HashUnder("pbkdf2-sha256:i=1", password);
  EXPECT_EQ(skipped(Verify(password, pbkdf2, {.skip_upgrade = true})),
            Upgrade::kSkippedByCaller);
  EXPECT_EQ(skipped(Verify(password, pbkdf2, {.max_hash_length = 90})),
            Upgrade::kSkippedTooLong);
  const std::string bcrypt = HashUnder("bcrypt:cost=4", password.substr(0, 72));
  EXPECT_EQ(skipped(Verify(password, bcrypt)), Upgrade::kSkippedLossy);
  Restart("bcrypt:cost=4");
  EXPECT_EQ(skipped(Verify(password, pbkdf2)), Upgrade::kSkippedPassword);
}

TEST_F(HasherTest, ALossyMatchIsOnlyResealed) {
  const std::string old = HashUnder("pbkdf2-sha256:i=1", "right");
  Restart(kPolicy, KeyLine("a", kKeyA));
  const VerifyResult result = Verify(std::string("right\0", 6), old);
  EXPECT_EQ(result.upgrade, Upgrade::kSkippedLossy);
  EXPECT_NE(result.upgraded_hash, old);
  EXPECT_EQ(Inside(result.upgraded_hash), old);
}

TEST_F(HasherTest, ALoginDoesNotWaitOutABusyPoolForItsUpgrade) {
  options_.limits.argon2_work = UINT64_MAX;
  Restart("argon2id:m=512,t=4,p=1");
  // Would hold nearly all memory for hours.
  std::stop_source stop;
  auto hog =
      Start("x", "$argon2id$v=19$m=1000,t=99999999,p=1$AAAAAAAAAAA$AAAAAA",
            {.patience = {.cancelled = stop.get_token()}});
  const VerifyResult result = Verify(kYescryptPassword, kYescrypt);
  EXPECT_TRUE(result.status.ok());
  EXPECT_TRUE(result.match);
  EXPECT_EQ(result.upgrade, Upgrade::kSkippedBusy);
  stop.request_stop();
  EXPECT_TRUE(absl::IsCancelled(hog.get().status));
}

TEST_F(HasherTest, ThePepperGoesOnRotatesAndComesOffWithoutRehashing) {
  const std::string plain = Hash("right").hash;
  std::string row = plain;
  const auto log_in = [&](const std::string& keys) {
    Restart(kPolicy, keys);
    const VerifyResult result = Verify("right", row);
    EXPECT_TRUE(result.match);
    EXPECT_FALSE(result.upgrade_job);
    if (!result.upgraded_hash.empty()) row = result.upgraded_hash;
    EXPECT_EQ(Inside(row), plain);
    return std::string(SealedKeyId(row).value());
  };
  EXPECT_EQ(log_in(KeyLine("a", kKeyA, "open-only")), "");
  EXPECT_EQ(log_in(KeyLine("a", kKeyA)), "a");
  EXPECT_EQ(Verify("right", row).upgraded_hash, "");
  EXPECT_EQ(Verify("wrong", row).key_id, "a");
  EXPECT_EQ(log_in(KeyLine("b", kKeyB) + KeyLine("a", kKeyA)), "b");
  EXPECT_EQ(log_in(KeyLine("b", kKeyB, "open-only")), "");
}

TEST_F(HasherTest, ASealThatWouldNotFitIsLeftOut) {
  const std::string hash = Hash("right").hash;
  Restart(kPolicy, KeyLine("a", kKeyA));
  const VerifyResult result =
      Verify("right", hash, {.max_hash_length = hash.size()});
  EXPECT_EQ(result.upgraded_hash, "");
  EXPECT_EQ(result.upgrade, Upgrade::kSkippedTooLong);
}

TEST_F(HasherTest, RequireSealedRefusesOnlyUnsealedHashes) {
  const std::string plain = Hash("right").hash;
  options_.require_sealed = true;
  Restart(kPolicy, KeyLine("a", kKeyA));
  EXPECT_EQ(ReasonOf(Verify("right", plain).status), Reason::kUnsealed);
  EXPECT_TRUE(Verify("right", Hash("right").hash).match);
  EXPECT_TRUE(Verify("right", "").status.ok());
}

TEST_F(HasherTest, MismatchesAreHeldToTheFloorAndMatchesAreNot) {
  options_.failure_floor = Seconds(1);
  const std::string old = HashUnder("pbkdf2-sha256:i=1", "right");
  std::future<VerifyResult> failures[] = {Fail(old), Fail(""), Fail("*")};
  EXPECT_TRUE(Verify("right", old).match);
  timer_.Advance(Milliseconds(999));
  EXPECT_EQ(hasher_->stats().held, 3);
  timer_.Advance(Milliseconds(1));
  for (auto& failure : failures) EXPECT_EQ(failure.get().held, Seconds(1));
}

TEST_F(HasherTest, ARefusalThatOnlyALongPasswordCausesIsHeldToo) {
  options_.failure_floor = Seconds(1);
  Restart(kPolicy);
  const std::string rest = "$salt$" + std::string(86, '.');
  const std::string longest(4096, 'x');
  auto held = Start(longest, "$6$rounds=656000" + rest);
  EXPECT_TRUE(IsReady(Start(longest, "$6$rounds=999999999" + rest)));
  EXPECT_TRUE(IsReady(Start(longest + 'x', "$6$rounds=656000" + rest)));
  timer_.Advance(Seconds(1));
  const VerifyResult result = held.get();
  EXPECT_EQ(ReasonOf(result.status), Reason::kCostLimit);
  EXPECT_EQ(result.held, Seconds(1));
  EXPECT_FALSE(result.job);
}

TEST_F(HasherTest, ByDefaultAMismatchIsHeldForAtMostOneSecond) {
  options_.failure_floor.reset();
  Restart(kPolicy);
  auto failure = Fail("");
  EXPECT_FALSE(IsReady(failure));
  timer_.Advance(Seconds(1));
  EXPECT_TRUE(IsReady(failure));
}

TEST_F(HasherTest, AHoldEndsInsideTheDeadline) {
  options_.failure_floor = Seconds(10);
  Restart(kPolicy);
  timer_.Advance(absl::Hours(1));  // So that the pool's clock is in no hurry.
  auto failure = Fail("", {.deadline = timer_.Now() + Seconds(1)});
  timer_.Advance(Milliseconds(850));
  EXPECT_FALSE(IsReady(failure));
  timer_.Advance(Milliseconds(100));
  EXPECT_TRUE(IsReady(failure));
  timer_.Advance(Seconds(10));
}

TEST_F(HasherTest, AFullHoldSendsOffItsOldestAndSaysSo) {
  options_.failure_floor = Seconds(1);
  options_.max_held = 2;
  Restart(kPolicy);
  std::future<VerifyResult> failures[3];
  for (auto& failure : failures) {
    failure = Fail("");
    timer_.Advance(Milliseconds(100));
  }
  EXPECT_TRUE(IsReady(failures[0]));
  EXPECT_EQ(hasher_->stats().held, 2);
  EXPECT_EQ(hasher_->stats().holds_cut_short, 1);
  EXPECT_TRUE(Verify("right", Hash("right").hash).match);
  timer_.Advance(Seconds(1));
  for (auto& failure : failures) EXPECT_TRUE(failure.get().status.ok());
}

TEST_F(HasherTest, DrainingServesHeldCallsTheirFullTime) {
  options_.failure_floor = Milliseconds(20);
  options_.timer_for_testing = nullptr;
  Restart(kPolicy);
  const absl::Time start = pool::Now();
  auto failure = Start("wrong", "");
  hasher_->Drain();
  EXPECT_TRUE(IsReady(failure));
  EXPECT_GE(pool::Now() - start, Milliseconds(20));
  EXPECT_EQ(ReasonOf(Hash("x").status), Reason::kDraining);
  EXPECT_EQ(ReasonOf(Verify("x", "").status), Reason::kDraining);
}

}  // namespace
}  // namespace saltern::passwords
