#include "server/primitives/task.h"

#include <gtest/gtest.h>
#include <openssl/sha.h>

#include <random>
#include <string>
#include <vector>

#include "kernels/workspace.h"
#include "server/refusal.h"
#include "tests/formats/checking.h"

namespace saltern::primitives {
namespace {

using formats::Kernels;

constexpr Limits kLimits = {.derive = {.argon2_work = 256,
                                       .scrypt_work = 256,
                                       .scrypt_blocks = 256,
                                       .pbkdf2_work = 256},
                            .digest_messages = 2000};

// Mostly small values, where requests are valid, and some at the edges.
class TaskTest : public ::testing::Test {
 protected:
  uint32_t Below(uint32_t end) { return random_() % end; }

  uint32_t Number(uint32_t usual_end) {
    constexpr uint32_t kEdges[] = {0, 1, 1 << 16, 1 << 24, 1U << 31, ~0U};
    return Below(8) == 0 ? kEdges[Below(6)] : Below(usual_end);
  }

  // Of the exact size, so that ASan sees a read past the end.
  std::vector<uint8_t> Buffer(size_t size_bytes) {
    std::vector<uint8_t> buffer(size_bytes);
    for (uint8_t& byte : buffer) byte = random_();
    return buffer;
  }

  formats::Params AnyKdf() {
    const auto hash = static_cast<kernels::HashFunction>(Below(8));
    switch (Below(3)) {
      case 0:
        return kernels::Argon2Params{
            static_cast<kernels::Argon2Variant>(Below(3)), 16 + Below(4),
            Number(80), Number(4), Number(5)};
      case 1:
        return kernels::ScryptParams{
            Below(2) ? Below(8) : Below(64), Number(5), Number(5),
            static_cast<kernels::Mixer>(Below(3)), hash};
      default:
        return kernels::Pbkdf2Params{hash, Number(20)};
    }
  }

  // Whether the request was accepted. A refusal must have a reason.
  static bool Run(absl::StatusOr<Task>& task) {
    EXPECT_NE(task.ok(), ReasonOf(task.status()).has_value());
    if (task.ok()) kernels::RunAlone(*task->job);
    return task.ok();
  }

 private:
  std::mt19937 random_{1};
};

TEST_F(TaskTest, PackedDigestsAreAcceptedExactlyWhenTheyDescribeTheBuffer) {
  int accepted = 0;
  for (int i = 0; i < 20'000; ++i) {
    const std::vector<uint8_t> packed = Buffer(Below(24));
    const DigestRequest request = {.packed = packed,
                                   .message_length = Number(6),
                                   .count = Number(6),
                                   .stride = Number(7)};
    const size_t length = request.message_length;
    const size_t stride = request.stride ? request.stride : length;
    const size_t count = request.count;
    const bool valid =
        stride >= length && count <= kMaxEmptyPackedMessages &&
        packed.size() <= count * stride &&
        (count == 0 || (count - 1) * stride + length <= packed.size());

    auto task = NewTask(Kernels(), request, kLimits);
    ASSERT_EQ(Run(task), valid) << task.status();
    if (!valid) continue;
    ++accepted;
    std::vector<uint8_t> expected(count * 32);
    for (size_t m = 0; m < count; ++m) {
      SHA256(packed.data() + m * stride, length, &expected[m * 32]);
    }
    ASSERT_EQ(AsText(task->output.bytes()), AsText(expected));
  }
  EXPECT_GT(accepted, 500);
}

TEST_F(TaskTest, AListOfMessagesIsBoundedToo) {
  DigestRequest request = {.messages =
                               std::vector<Bytes>(kLimits.digest_messages)};
  EXPECT_TRUE(NewTask(Kernels(), request, kLimits).ok());
  request.messages.emplace_back();
  EXPECT_EQ(ReasonOf(NewTask(Kernels(), request, kLimits).status()),
            Reason::kCostLimit);
}

TEST_F(TaskTest, AnyDerivationIsRefusedOrRunsWithinTheLimits) {
  int accepted = 0;
  for (int i = 0; i < 3000; ++i) {
    const std::vector<uint8_t> password = Buffer(Below(200));
    const std::vector<uint8_t> salt = Buffer(Below(40));
    const DeriveKeyRequest request = {AnyKdf(), {password, salt}, Number(100)};

    auto task = NewTask(Kernels(), request, kLimits);
    if (!Run(task)) continue;
    ++accepted;
    ASSERT_EQ(task->output.size(), request.length);
    ASSERT_LE(request.length, kLimits.derive.output_bytes);
    ASSERT_LE(task->job->needs().bulk_bytes(1), size_t{512} << 10);
  }
  EXPECT_GT(accepted, 500);
}

TEST_F(TaskTest, AnyKeystreamIsRefusedOrUndoesItself) {
  int accepted = 0;
  for (int i = 0; i < 20'000; ++i) {
    const std::vector<uint8_t> key = Buffer(Below(4) ? 32 : Below(40));
    const std::vector<uint8_t> nonce = Buffer(4 * Below(8));
    const std::vector<uint8_t> data = Buffer(Below(200));
    const kernels::StreamParams params = {
        static_cast<kernels::Cipher>(Below(2)), 4 * Below(7), key, nonce,
        uint64_t{Number(2)} << 32 | Number(2)};

    auto task = NewTask(Kernels(), KeystreamRequest{params, data}, kLimits);
    if (!Run(task)) continue;
    ++accepted;
    const Bytes encrypted = task->output.bytes();
    ASSERT_TRUE(data.size() < 8 || AsText(encrypted) != AsText(data));
    auto back =
        NewTask(Kernels(), KeystreamRequest{params, encrypted}, kLimits);
    ASSERT_TRUE(Run(back));
    ASSERT_EQ(AsText(back->output.bytes()), AsText(data));
  }
  EXPECT_GT(accepted, 500);
}

}  // namespace
}  // namespace saltern::primitives
