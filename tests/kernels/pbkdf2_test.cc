#include "kernels/pbkdf2/pbkdf2.h"

#include <gtest/gtest.h>

#include "kernels/hash/hmac.h"
#include "kernels/workspace.h"
#include "tests/kernels/harness.h"
#include "tests/support/vectors.h"

namespace saltern::testing {
namespace {

using namespace kernels;
using enum HashFunction;

constexpr HashFunction kAllHashes[] = {kSha1,      kSha256,   kSha512,
                                       kBlake256,  kBlake512, kSkein512,
                                       kKeccak256, kKeccak512};

Hmac Keyed(HashFunction hash, const std::string& key) {
  Hmac hmac;
  for (uint64_t i = 0; i < PieceCount(AsBytes(key)); ++i) {
    hmac.StartPiece(hash, AsBytes(key), i);
  }
  return hmac;
}

// RFC 8018, section 5.2, word for word.
std::string Reference(const Pbkdf2Params& params, const std::string& password,
                      const std::string& salt, size_t length) {
  const Hmac keyed = Keyed(params.hash, password);
  std::string key;
  for (uint32_t block = 1; key.size() < length; ++block) {
    std::string u = salt, sum(keyed.digest_bytes(), '\0');
    for (int shift : {24, 16, 8, 0}) u += static_cast<char>(block >> shift);
    for (uint32_t n = 0; n < params.iterations; ++n) {
      Hmac hmac = keyed;
      hmac.Update(AsBytes(u));
      u.resize(sum.size());
      hmac.Finish(AsMutableBytes(u).data());
      for (size_t i = 0; i < sum.size(); ++i) sum[i] ^= u[i];
    }
    key += sum;
  }
  return key.substr(0, length);
}

// Runs random jobs side by side, and compares each with the reference.
void CheckShuffledJobs(const Kernel& kernel, HashFunction hash, int count,
                       std::mt19937& random) {
  struct Case {
    Pbkdf2Params params;
    std::string password, salt, key;
  };
  std::vector<Case> cases(count);
  std::vector<std::unique_ptr<Job>> jobs;
  for (auto& [params, password, salt, key] : cases) {
    params = {hash, Between(random, 1, 24)};
    password = RandomBytes(random, Between(random, 0, 200));
    salt = RandomBytes(random, Between(random, 0, 200));
    key.resize(Between(random, 1, 1 << Between(random, 4, 9)));
    jobs.push_back(NewPbkdf2Job(kernel, params, AsBytes(password),
                                AsBytes(salt), AsMutableBytes(key)));
  }
  RunShuffled(jobs, random);
  for (const auto& [params, password, salt, key] : cases) {
    EXPECT_EQ(ToHex(key), ToHex(Reference(params, password, salt, key.size())));
  }
}

TEST(Pbkdf2, EveryRoutineGivesTheKnownAnswers) {
  for (const auto& [name, hash] : {std::pair{"pbkdf2-hmac-sha1", kSha1},
                                   {"pbkdf2-hmac-sha256", kSha256},
                                   {"pbkdf2-hmac-sha512", kSha512}}) {
    for (Row& row : ReadRows("raw-outputs.jsonl", "algorithm", name)) {
      SCOPED_TRACE(row.where());
      const Pbkdf2Params params = {
          hash, static_cast<uint32_t>(row.Number("iterations"))};
      const std::string password = row.Hex("password_hex");
      const std::string salt = row.Hex("salt_hex");
      for (const Kernel& kernel : EachRoutine(Pbkdf2Spec(hash))) {
        std::string key(row.Number("length"), '\0');
        const auto job = NewPbkdf2Job(kernel, params, AsBytes(password),
                                      AsBytes(salt), AsMutableBytes(key));
        RunAlone(*job);
        EXPECT_EQ(job->needs().algorithm, Pbkdf2Spec(hash).name);
        EXPECT_EQ(ToHex(key), row.Text("output_hex")) << kernel.name();
      }
    }
  }
}

TEST(Pbkdf2, LanesOfDifferentJobsShareStepsOnEveryRoutine) {
  std::mt19937 random(1);
  for (HashFunction hash : kAllHashes) {
    for (const Kernel& kernel : EachRoutine(Pbkdf2Spec(hash))) {
      SCOPED_TRACE(kernel.name());
      CheckShuffledJobs(kernel, hash, kernel.width() + 3, random);
    }
  }
}

TEST(Pbkdf2, LanesMoveBetweenTheSelectedRoutines) {
  std::mt19937 random(2);
  for (HashFunction hash : {kSha1, kSha256, kSha512, kSkein512}) {
    std::string error;
    const auto kernel =
        SelectKernel(Pbkdf2Spec(hash), HighestSupportedIsa(), error);
    ASSERT_TRUE(kernel) << error;
    CheckShuffledJobs(*kernel, hash, 20, random);
  }
}

TEST(Pbkdf2, LongPasswordAndSaltAreAbsorbedAPieceAStep) {
  std::mt19937 random(3);
  const std::string password = RandomBytes(random, 3 * kPieceBytes);
  const std::string salt = RandomBytes(random, 5 * kPieceBytes + 1);
  const Kernel kernel = EachRoutine(Pbkdf2Spec(kSha256)).back();
  std::string key(32, '\0');
  const auto job = NewPbkdf2Job(kernel, {kSha256, 1}, AsBytes(password),
                                AsBytes(salt), AsMutableBytes(key));
  const Workspace workspace(job->needs());
  job->Start(workspace.memory());
  int steps = 0;
  for (; !job->done(); ++steps) {
    Lane* const lanes[] = {job->CheckOut()};
    Advance(lanes);
    job->CheckIn(lanes[0]);
  }
  EXPECT_EQ(steps, 3 + 6 + 1);
  EXPECT_EQ(key, Reference({kSha256, 1}, password, salt, key.size()));
}

TEST(Hmac, DerivesAnyRangeOfTheFirstIteration) {
  std::mt19937 random(4);
  for (HashFunction hash : kAllHashes) {
    const std::string password = RandomBytes(random, Between(random, 0, 200));
    const std::string salt = RandomBytes(random, Between(random, 0, 200));
    const std::string whole = Reference({hash, 1}, password, salt, 400);
    Hmac hmac = Keyed(hash, password);
    hmac.Update(AsBytes(salt));
    for (int trial = 0; trial < 20; ++trial) {
      const size_t offset = Between(random, 0, 200);
      std::string range(Between(random, 0, 200), '\0');
      hmac.Derive(offset, AsMutableBytes(range));
      EXPECT_EQ(ToHex(range), ToHex(whole.substr(offset, range.size())));
    }
  }
}

}  // namespace
}  // namespace saltern::testing
