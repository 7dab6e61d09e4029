#include <gtest/gtest.h>

#include <algorithm>
#include <thread>

#include "kernels/library/kernels.h"
#include "kernels/library/lazy_kernel.h"
#include "tests/kernels/bcrypt_text.h"
#include "tests/kernels/harness.h"
#include "tests/support/vectors.h"

namespace saltern::testing {
namespace {

using namespace kernels;

constexpr char kRaw[] = "raw-outputs.jsonl";
constexpr Argon2Params kArgon2 = {.memory_kib = 64, .passes = 2, .lanes = 2};
constexpr ScryptParams kScrypt = {.log2_n = 6, .r = 2, .p = 3};
constexpr BcryptParams kBcrypt = {.cost = 4};
constexpr Pbkdf2Params kPbkdf2 = {.iterations = 50};
const KdfParams kEachKdf[] = {kArgon2, kScrypt, kBcrypt, kPbkdf2};

// Inputs that every algorithm takes.
struct Item {
  explicit Item(std::mt19937& random)
      : password(RandomBytes(random, Between(random, 0, 72))),
        salt(RandomBytes(random, 16)) {}

  Derivation derivation() {
    return {AsBytes(password), AsBytes(salt), AsMutableBytes(output)};
  }

  std::string password;
  std::string salt;
  std::string output = std::string(23, '\0');
};

// Derives `count` seeded items as a batch, and checks each against a one-shot.
Outcome CheckBatch(const KdfParams& params, int count, const Options& options) {
  std::mt19937 random(count);
  std::vector<Item> items;
  std::vector<Derivation> batch;
  items.reserve(count);
  batch.reserve(count);
  for (int i = 0; i < count; ++i) {
    batch.push_back(items.emplace_back(random).derivation());
  }
  const Outcome outcome = DeriveBatch(params, batch, options);
  EXPECT_EQ(outcome.error, "");
  for (const Item& item : items) {
    Item alone = item;
    std::ranges::fill(alone.output, '?');
    EXPECT_EQ(Derive(params, alone.derivation()).error, "");
    EXPECT_EQ(ToHex(item.output), ToHex(alone.output));
  }
  return outcome;
}

::testing::AssertionResult Names(const Outcome& outcome,
                                 std::string_view cause) {
  return ::testing::AssertionResult(outcome.error.find(cause) !=
                                    std::string_view::npos)
         << "the error is \"" << outcome.error << '"';
}

TEST(Library, DerivesKnownArgon2WithASecretAndAssociatedData) {
  const std::string password(32, 1), salt(16, 2), secret(8, 3), data(12, 4);
  std::string tag(32, '\0');
  const Outcome outcome =
      Derive(Argon2Params{.memory_kib = 32, .passes = 3, .lanes = 4},
             {AsBytes(password), AsBytes(salt), AsMutableBytes(tag),
              AsBytes(secret), AsBytes(data)});
  EXPECT_EQ(outcome.error, "");
  // RFC 9106, section 5.3.
  EXPECT_EQ(ToHex(tag),
            "0d640df58d78766c08c037a34a8b53c9d01ef0452d75b65eb52520e96b01e659");
}

TEST(Library, DerivesKnownScryptPbkdf2AndBcrypt) {
  const auto derive = [](const KdfParams& params, const std::string& password,
                         const std::string& salt, size_t length) {
    std::string key(length, '\0');
    EXPECT_EQ(
        Derive(params, {AsBytes(password), AsBytes(salt), AsMutableBytes(key)})
            .error,
        "");
    return key;
  };
  // RFC 7914, sections 12 and 11.
  EXPECT_EQ(ToHex(derive(ScryptParams{10, 8, 16}, "password", "NaCl", 8)),
            "fdbabe1c9d347200");
  EXPECT_EQ(ToHex(derive(Pbkdf2Params{.iterations = 1}, "passwd", "salt", 8)),
            "55ac046e56e3089f");
  const BcryptText text(
      "$2b$04$7R..lZJ.PNG/XaUeTyiCGOwBbkB5WazbqEoDGXQtG0FRsY672PUyS");
  EXPECT_EQ(derive(text.params, "", text.salt, 23), text.digest);
}

TEST(Library, BatchesGiveWhatOneShotsGiveAndFillTheLanes) {
  for (const KdfParams& params : kEachKdf) {
    for (int count : {1, 2, 7, 17}) {
      EXPECT_GE(CheckBatch(params, count, {}).lanes, 1);
    }
  }
  const Kernel& kernel = *ChooseOnce(kBcryptSpec, {}).kernel;
  const Outcome full = CheckBatch(kBcrypt, kMaxLanes, {});
  EXPECT_EQ(full.lanes, kernel.width());
  EXPECT_EQ(full.backend, kernel.choice(kernel.width()).name);
  EXPECT_EQ(CheckBatch(kBcrypt, 0, {}).lanes, 0);
}

TEST(Library, GivesEachHashInABatchAllOfItsLanes) {
  const ScryptParams params = {.log2_n = 4, .r = 1, .p = 5};
  const int width = ChooseOnce(SpecOf(params), {}).kernel->width();
  EXPECT_EQ(CheckBatch(params, 7, {}).lanes, width < 5 ? width : width / 5 * 5);
}

TEST(Library, RunsOneLaneAtATimeWhenTheBudgetHoldsNoMore) {
  EXPECT_EQ(CheckBatch(kScrypt, 5, {.memory_budget_bytes = 0}).lanes, 1);
}

TEST(Library, KeepsScratchMemoryBetweenCallsAndLeavesItWiped) {
  for (size_t size_bytes : {128 << 10, 4 << 20}) {
    Scratch scratch;
    const Bytes memory(scratch.Reserve(size_bytes), size_bytes);
    const uint32_t half_kib = size_bytes >> 11;
    // Its erasure shows that the call worked in this memory.
    *scratch.Reserve(size_bytes) = 0xff;
    const Argon2Params params = {
        .memory_kib = half_kib, .passes = 1, .lanes = 1};
    ASSERT_TRUE(CheckBatch(params, 2, {.scratch = &scratch}).ok());
    ASSERT_EQ(scratch.Reserve(size_bytes), memory.data());
    EXPECT_EQ(std::ranges::count(memory, 0), std::ssize(memory));
  }
}

TEST(Library, AScratchThatWasMovedFromSharesNoMemory) {
  constexpr size_t kBytes = 4 << 20;
  std::array<Scratch, 1> old;
  const uint8_t* const memory = old[0].Reserve(kBytes);
  Scratch heir = std::move(old[0]);
  EXPECT_EQ(heir.Reserve(kBytes), memory);
  EXPECT_NE(old[0].Reserve(kBytes), memory);
}

TEST(Library, KeepsToTheInstructionSetThatItIsGiven) {
  const Outcome outcome = CheckBatch(kScrypt, 4, {.isa = Isa::kPortable});
  EXPECT_TRUE(outcome.backend.starts_with("portable")) << outcome.backend;

  const Isa foreign = IsSupported(Isa::kNeon) ? Isa::kAvx2 : Isa::kNeon;
  EXPECT_TRUE(
      Names(DeriveBatch(kScrypt, {}, {.isa = foreign}), "Options::isa"));
}

TEST(Library, ThreadsThatRaceToAFirstUseShareOneKernel) {
  const KernelSpec& spec = StreamSpec(Cipher::kSalsa);
  std::array<const LazyKernel*, 4> chosen{};
  std::vector<std::thread> threads;
  threads.reserve(chosen.size());
  for (const LazyKernel*& each : chosen) {
    threads.emplace_back([&] { each = &ChooseOnce(spec, Isa::kPortable); });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(std::ranges::count(chosen, chosen[0]), std::ssize(chosen));
  EXPECT_EQ(chosen[0]->error, "");
}

TEST(Library, NamesWhatIsWrongWithParameters) {
  constexpr auto kId = Argon2Variant::kId;
  const std::pair<KdfParams, const char*> cases[] = {
      {Argon2Params{kId, 17, 8, 1, 1}, "version"},
      {Argon2Params{kId, 19, 8, 0, 1}, "passes"},
      {Argon2Params{kId, 19, 8, 1, 0}, "lanes"},
      {Argon2Params{kId, 19, UINT32_MAX, 1, 1 << 29}, "lanes"},
      {Argon2Params{kId, 19, 15, 1, 2}, "memory_kib"},
      {Argon2Params{Argon2Variant{3}, 19, 8, 1, 1}, "variant"},
      {ScryptParams{0, 1, 1}, "at least 1"},
      {ScryptParams{1, 0, 1}, "at least 1"},
      {ScryptParams{1, 1, 0}, "at least 1"},
      {ScryptParams{1, 1 << 16, 1 << 16}, "2^30"},
      {ScryptParams{1, 1, (1 << 30) - 1, Mixer::kSalsa64}, "2^32 digests"},
      {ScryptParams{41, 1, 1}, "2^48"},
      {ScryptParams{UINT32_MAX, 1, 1}, "2^48"},
      {ScryptParams{1, 1, 1, Mixer{-1}}, "mixer"},
      {ScryptParams{1, 1, 1, Mixer::kSalsa, HashFunction{8}}, "hash"},
      {BcryptParams{3}, "cost"},
      {BcryptParams{32}, "cost"},
      {Pbkdf2Params{}, "iterations"},
      {Pbkdf2Params{HashFunction{8}, 1}, "hash"},
  };
  std::mt19937 random(1);
  Item item(random);
  for (const auto& [params, cause] : cases) {
    EXPECT_TRUE(Names(Derive(params, item.derivation()), cause)) << cause;
  }
  EXPECT_EQ(item.output, std::string(23, '\0'));
}

TEST(Library, NamesWhatIsWrongWithInputs) {
  const std::array<uint8_t, 73> input{};
  std::array<uint8_t, 24> output{};
  const auto in = [&](size_t size) { return Bytes(input).first(size); };
  const auto out = [&](size_t size) {
    return MutableBytes(output).first(size);
  };
  EXPECT_TRUE(Names(Derive(kArgon2, {{}, in(7), out(4)}), "salt"));
  EXPECT_TRUE(Names(Derive(kArgon2, {{}, in(8), out(3)}), "output"));
  EXPECT_TRUE(Names(Derive(kBcrypt, {in(73), in(16), out(23)}), "72 bytes"));
  EXPECT_TRUE(Names(Derive(kBcrypt, {{}, in(15), out(23)}), "salt"));
  EXPECT_TRUE(Names(Derive(kBcrypt, {{}, in(16), out(24)}), "output"));
  EXPECT_TRUE(Names(Derive(kPbkdf2, {}), "output"));
  EXPECT_TRUE(Names(Derive(kScrypt, {out(1), {}, out(2)}), "overlaps"));
  EXPECT_TRUE(Names(Derive(kScrypt, {{}, {}, out(1), in(1)}), "only Argon2"));
  const Derivation batch[] = {{{}, {}, out(1)}, {}};
  EXPECT_TRUE(Names(DeriveBatch(kPbkdf2, batch), "output"));
}

TEST(Library, RefusesABatchInWhichOneItemWritesWhatAnotherUses) {
  std::array<uint8_t, 40> memory{};
  const auto at = [&](size_t start) {
    return MutableBytes(memory).subspan(start, 8);
  };
  const auto derive = [&](size_t salt, size_t output) {
    const Derivation batch[] = {{at(0), at(0), at(24)},
                                {at(0), at(salt), at(output)}};
    return DeriveBatch(kPbkdf2, batch);
  };
  EXPECT_EQ(derive(32, 16).error, "");
  EXPECT_EQ(derive(16, 8).error, "");
  EXPECT_TRUE(Names(derive(31, 8), "overlaps an input"));
  EXPECT_TRUE(Names(derive(17, 8), "overlaps an input"));
  EXPECT_TRUE(Names(derive(0, 17), "overlaps another"));
  EXPECT_TRUE(Names(derive(0, 24), "overlaps another"));
}

TEST(Library, ReportsMemoryThatTheSystemRefuses) {
  // Nearly 2^48 bytes, which no process has addresses for.
  std::mt19937 random(2);
  EXPECT_TRUE(Names(
      Derive(ScryptParams{30, 2047, 1}, Item(random).derivation()), "refused"));
}

TEST(Library, DigestsKnownMessagesAloneListedAndPacked) {
  for (Row& row : ReadRows(kRaw, "algorithm", "^(sha256|hash160)$")) {
    SCOPED_TRACE(row.where());
    const DigestAlgorithm algorithm = row.Text("algorithm") == "sha256"
                                          ? DigestAlgorithm::kSha256
                                          : DigestAlgorithm::kHash160;
    const std::string message = row.Hex("input_hex");
    const std::string expected = row.Hex("output_hex");
    const std::string twice = message + message;
    const Bytes list[] = {AsBytes(message), AsBytes(message)};
    std::string one(expected.size(), '\0');
    std::string listed = one + one;
    std::string packed = listed;
    EXPECT_EQ(Digest(algorithm, list[0], AsMutableBytes(one)).lanes, 1);
    EXPECT_EQ(DigestBatch(algorithm, list, AsMutableBytes(listed)).error, "");
    EXPECT_EQ(DigestPacked(algorithm, {AsBytes(twice), message.size(), 2},
                           AsMutableBytes(packed))
                  .error,
              "");
    EXPECT_EQ(one, expected);
    EXPECT_EQ(listed, expected + expected);
    EXPECT_EQ(packed, listed);
  }
}

TEST(Library, RefusesDigestsThatWouldLeaveTheirBuffers) {
  constexpr auto kSha256 = DigestAlgorithm::kSha256;
  const std::array<uint8_t, 10> buffer{};
  std::array<uint8_t, 64> two{};
  EXPECT_EQ(DigestPacked(kSha256, {buffer, 4, 2, 6}, two).error, "");
  EXPECT_TRUE(Names(DigestPacked(kSha256, {buffer, 4, 2, 7}, two), "ends"));
  EXPECT_TRUE(Names(DigestPacked(kSha256, {buffer, 11, 2}, two), "ends"));
  EXPECT_TRUE(
      Names(DigestPacked(kSha256, {buffer, 4, 2, SIZE_MAX}, two), "ends"));
  EXPECT_TRUE(Names(DigestPacked(kSha256, {buffer, 4, 2, 3}, two), "stride"));
  EXPECT_TRUE(
      Names(DigestPacked(kSha256, {buffer, 0, (size_t{1} << 59) + 2}, two),
            "one digest"));
  EXPECT_TRUE(Names(DigestPacked(kSha256, {two, 4, 2}, two), "overlaps"));
  EXPECT_TRUE(Names(Digest(kSha256, buffer, two), "one digest"));
  EXPECT_TRUE(
      Names(Digest(kSha256, two, MutableBytes(two).last(32)), "overlaps"));
  EXPECT_TRUE(Names(Digest(DigestAlgorithm{2}, buffer, two), "algorithm"));
}

TEST(Library, AppliesKnownKeystreamsInPlace) {
  for (Row& row : ReadRows(kRaw, "algorithm", "^x?(salsa|chacha)20$")) {
    const bool salsa = row.Text("algorithm").ends_with("salsa20");
    const std::string key = row.Hex("key_hex");
    const std::string nonce = row.Hex("nonce_hex");
    std::string data(row.Number("length"), '\0');
    const Outcome outcome =
        ApplyKeystream({salsa ? Cipher::kSalsa : Cipher::kChaCha, 20,
                        AsBytes(key), AsBytes(nonce), row.Number("counter")},
                       AsBytes(data), AsMutableBytes(data));
    EXPECT_EQ(outcome.error, "") << row.where();
    EXPECT_EQ(outcome.backend.empty(), data.empty()) << row.where();
    EXPECT_EQ(data, row.Hex("output_hex")) << row.where();
  }
}

TEST(Library, NamesWhatIsWrongWithAKeystream) {
  constexpr Cipher kChaCha = Cipher::kChaCha;
  const std::array<uint8_t, 32> key{};
  const std::array<uint8_t, 12> nonce{};
  std::array<uint8_t, 65> buffer{};
  const MutableBytes data = buffer;
  const std::pair<StreamParams, const char*> cases[] = {
      {{Cipher{2}, 20, key, nonce}, "cipher"},
      {{kChaCha, 10, key, nonce}, "rounds"},
      {{kChaCha, 20, nonce, nonce}, "key"},
      {{Cipher::kSalsa, 20, key, nonce}, "nonce"},
      {{kChaCha, 20, key, nonce, UINT32_MAX}, "wrap"},
      {{kChaCha, 20, data.first(32), nonce}, "overlaps"},
  };
  for (const auto& [params, cause] : cases) {
    EXPECT_TRUE(Names(ApplyKeystream(params, data, data), cause)) << cause;
  }
  const StreamParams valid = {kChaCha, 20, key, nonce};
  EXPECT_TRUE(Names(ApplyKeystream(valid, key, data), "size"));
  EXPECT_TRUE(
      Names(ApplyKeystream(valid, data.first(64), data.last(64)), "partly"));
}

}  // namespace
}  // namespace saltern::testing
