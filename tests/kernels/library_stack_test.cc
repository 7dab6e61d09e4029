#include <gtest/gtest.h>
#include <pthread.h>

#include <algorithm>
#include <functional>

#include "kernels/library/kernels.h"
#include "kernels/mapping.h"

// Null unless a sanitizer's library is linked in.
extern "C" [[gnu::weak]] void __sanitizer_print_stack_trace();

namespace saltern::testing {
namespace {

using namespace kernels;

// Runs `call` on a painted stack. Returns how far below the wipe, which is the
// deepest long run of zeros, anything was written.
size_t BytesBelowTheWipe(std::function<void()> call) {
  constexpr char kPaint = '\xa5';
  struct Run {
    std::function<void()> call;
    MutableBytes stack;
    std::string snapshot;
  };
  const std::optional<Mapping> stack = Mapping::Create(256 << 10);
  Run run = {std::move(call), stack->bytes()};
  run.snapshot.resize(run.stack.size());
  std::ranges::fill(run.stack, kPaint);

  const auto body = [](void* argument) -> void* {
    Run& own = *static_cast<Run*>(argument);
    own.call();
    // The thread's exit would write on the stack too.
    std::ranges::copy(own.stack, own.snapshot.begin());
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, run.stack.data(), run.stack.size());
  pthread_t thread{};
  EXPECT_EQ(pthread_create(&thread, &attributes, body, &run), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);

  const size_t wipe = run.snapshot.find(std::string(1024, '\0'));
  return wipe - run.snapshot.find_first_not_of(kPaint);
}

class LibraryStack : public ::testing::TestWithParam<Isa> {
 protected:
  void SetUp() override {
    if (__sanitizer_print_stack_trace != nullptr) {
      GTEST_SKIP() << "sanitizers lay out the stack in their own way";
    }
    if (!IsSupported(GetParam())) GTEST_SKIP() << "not on this CPU";
    in_.fill(7);
  }

  static void ExpectWiped(const std::function<Outcome()>& call) {
    ASSERT_EQ(call().error, "");  // The first use chooses the kernel.
    // The wipe's own calls leave a few frames.
    EXPECT_LE(BytesBelowTheWipe([&] { EXPECT_TRUE(call().ok()); }), 256u);
  }

  Bytes In(size_t size) const { return Bytes(in_).first(size); }
  MutableBytes Out(size_t size) { return MutableBytes(out_).first(size); }

  const Options options_ = {.isa = GetParam()};
  std::array<uint8_t, 3000> in_{};
  std::array<uint8_t, 3000> out_{};
};

TEST_P(LibraryStack, WipesAsMuchStackAsDerivationsUse) {
  std::vector<Derivation> batch(kMaxLanes);
  for (size_t i = 0; i < batch.size(); ++i) {
    batch[i] = {In(16), In(16), Out(23 * (i + 1)).last(23)};
  }
  for (const KdfParams& params : std::initializer_list<KdfParams>{
           Argon2Params{.memory_kib = 64, .passes = 1, .lanes = 4},
           ScryptParams{4, 8, 1}, BcryptParams{4},
           Pbkdf2Params{HashFunction::kSha256, 9},
           Pbkdf2Params{HashFunction::kSha512, 9}}) {
    SCOPED_TRACE(params.index());
    ExpectWiped([&] { return DeriveBatch(params, batch, options_); });
  }
}

TEST_P(LibraryStack, WipesAsMuchStackAsDigestsUse) {
  for (auto algorithm : {DigestAlgorithm::kSha256, DigestAlgorithm::kHash160}) {
    for (size_t length : {33, 70}) {
      for (size_t count : {1, 2, 4, 5, 41}) {
        SCOPED_TRACE(::testing::Message() << count << " of " << length);
        ExpectWiped([&] {
          return DigestPacked(algorithm, {in_, length, count},
                              Out(count * DigestBytes(algorithm)), options_);
        });
      }
    }
  }
}

// Each number of blocks may have code of its own.
TEST_P(LibraryStack, WipesAsMuchStackAsKeystreamsUse) {
  for (Cipher cipher : {Cipher::kSalsa, Cipher::kChaCha}) {
    for (size_t size = 1; size < in_.size(); size += kStreamBlockBytes) {
      SCOPED_TRACE(size);
      ExpectWiped([&] {
        return ApplyKeystream({cipher, 20, In(32), In(24)}, In(size), Out(size),
                              options_);
      });
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, LibraryStack, ::testing::ValuesIn(kAllIsas),
                         [](const auto& info) {
                           return std::string(IsaName(info.param));
                         });

}  // namespace
}  // namespace saltern::testing
