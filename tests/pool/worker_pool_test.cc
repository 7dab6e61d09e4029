// The pool on real threads, with real kernels.

#include "server/pool/worker_pool.h"

#include <gtest/gtest.h>
#include <pthread.h>

#include <algorithm>
#include <deque>
#include <semaphore>

#include "kernels/argon2/argon2.h"
#include "kernels/bcrypt/bcrypt.h"
#include "kernels/kernel_set.h"
#include "kernels/pbkdf2/pbkdf2.h"
#include "kernels/scrypt/scrypt.h"
#include "kernels/workspace.h"
#include "tests/kernels/harness.h"

namespace saltern::pool {
namespace {

using testing::Between;

const kernels::KernelSet& Kernels() {
  static const kernels::KernelSet kSet = [] {
    std::string error;
    return kernels::KernelSet::Select(kernels::HighestSupportedIsa(), error)
        .value();
  }();
  return kSet;
}

struct Request {
  uint32_t seed;  // Decides the algorithm and its cost.
  std::string password;
  std::string output = std::string(kernels::kBcryptDigestBytes, '\0');
  std::stop_source cancel;
  std::vector<absl::Status> answers;

  std::unique_ptr<kernels::Job> NewJob() {
    using namespace kernels;
    std::mt19937 random(seed);
    const Bytes salt = AsBytes("sixteen byte slt");
    const MutableBytes out = AsMutableBytes(output);
    switch (seed % 4) {
      case 0:
        return NewArgon2Job(
            Kernels()[kArgon2Spec],
            {.variant = static_cast<Argon2Variant>(Between(random, 0, 2)),
             .memory_kib = Between(random, 64, 64 << Between(random, 0, 7)),
             .passes = Between(random, 1, 2),
             .lanes = Between(random, 1, 6)},
            {AsBytes(password), salt}, out);
      case 1: {
        const ScryptParams params = {
            Between(random, 1, 10), 1u << Between(random, 0, 1) * 3,
            Between(random, 1, 3),
            Between(random, 0, 4) ? Mixer::kSalsa : Mixer::kChaCha};
        return NewScryptJob(Kernels()[ScryptSpec(params.mixer)], params,
                            AsBytes(password), salt, out);
      }
      case 2:
        return NewBcryptJob(Kernels()[kBcryptSpec], {Between(random, 4, 5)},
                            AsBytes(password), salt, out);
      default: {
        const Pbkdf2Params params = {
            static_cast<HashFunction>(Between(random, 0, 2)),
            Between(random, 1, 2000)};
        return NewPbkdf2Job(Kernels()[Pbkdf2Spec(params.hash)], params,
                            AsBytes(password), salt, out);
      }
    }
  }
};

std::unique_ptr<WorkerPool> NewPool(int workers) {
  return *WorkerPool::Create({.workers = workers,
                              .memory_bytes = 10 << 20,
                              .password_reserve_bytes = 1 << 20,
                              .max_queue_time = absl::Hours(1)});
}

TEST(WorkerPool, EveryAnswerInAMixEqualsTheOneComputedAloneAndAllIsWiped) {
  for (int workers : {1, 3}) {
    std::mt19937 random(workers);
    const auto pool = NewPool(workers);
    std::deque<Request> requests;
    // Arrivals follow endings, in bursts, so the mix keeps changing.
    std::counting_semaphore<> room(24);
    for (uint32_t i = 0; i < 300; ++i) {
      room.acquire();
      Request& request = requests.emplace_back(Request{
          Between(random, 0, 1 << 30), testing::RandomBytes(random, 12)});
      pool->Submit({request.NewJob(),
                    static_cast<Priority>(Between(random, 0, 4) == 0),
                    {.cancelled = request.cancel.get_token()},
                    [&request, &room](const Report& report) {
                      request.answers.push_back(report.status);
                      room.release();
                    }});
      if (Between(random, 0, 3) == 0) {
        requests[i - Between(random, 0, std::min(i, 8u))].cancel.request_stop();
      }
      if (Between(random, 0, 60) == 0) pool->WaitUntilIdle();
    }
    pool->Drain();

    int cancelled = 0;
    for (Request& request : requests) {
      ASSERT_EQ(request.answers.size(), 1u);
      if (request.cancel.stop_requested() &&
          absl::IsCancelled(request.answers[0])) {
        ++cancelled;
        continue;
      }
      ASSERT_TRUE(request.answers[0].ok()) << request.answers[0];
      Request alone{request.seed, request.password};
      RunAlone(*alone.NewJob());
      EXPECT_EQ(request.output, alone.output) << "seed " << request.seed;
    }
    EXPECT_GT(cancelled, 0);
    const Bytes memory = pool->memory_for_testing();
    EXPECT_EQ(AsText(memory).find_first_not_of('\0'), std::string_view::npos);
  }
}

TEST(WorkerPool, CallbackMaySubmitMore) {
  const auto pool = NewPool(1);
  Request first{0, "one"}, second{1, "two"};
  pool->Submit({.job = first.NewJob(), .done = [&](const Report&) {
                  pool->Submit({.job = second.NewJob(),
                                .done = [&](const Report& report) {
                                  second.answers.push_back(report.status);
                                }});
                }});
  pool->WaitUntilIdle();
  EXPECT_EQ(second.answers, std::vector{absl::OkStatus()});
}

TEST(WorkerPool, FailedPinIsAWarning) {
  const auto pool = WorkerPool::Create({.cpus = {CPU_SETSIZE - 1}});
  ASSERT_TRUE(pool.ok());
  ASSERT_EQ((*pool)->warnings().size(), 1u);
  EXPECT_TRUE((*pool)->warnings()[0].starts_with("worker 0 is not pinned"));
}

// Sanitizers rearrange the stack, and object to reading another thread's.
#ifndef SALTERN_SANITIZED
TEST(WorkerPool, IdleWorkersStackIsZeroWhereKernelsRan) {
  // The frames of a worker that is asleep take less than this.
  constexpr size_t kLiveBytes = 1024;
  const auto pool = NewPool(1);
  for (uint32_t seed = 0; seed < 24; ++seed) {
    Request request{seed, "canary-password"};
    const char* bottom = nullptr;
    const char* callback_frame = nullptr;
    pool->Submit({.job = request.NewJob(), .done = [&](const Report&) {
                    pthread_attr_t attributes;
                    size_t size = 0;
                    void* stack = nullptr;
                    pthread_getattr_np(pthread_self(), &attributes);
                    pthread_attr_getstack(&attributes, &stack, &size);
                    pthread_attr_destroy(&attributes);
                    bottom = static_cast<const char*>(stack);
                    callback_frame =
                        static_cast<const char*>(__builtin_frame_address(0));
                  }});
    pool->WaitUntilIdle();
    const std::string_view stack(bottom, callback_frame + kLiveBytes);
    EXPECT_EQ(stack.find("canary"), std::string_view::npos);
    EXPECT_EQ(stack.find(request.output.substr(0, 8)), std::string_view::npos);
    // All but the return address of the wipe itself.
    const std::string_view dead(bottom, callback_frame - kLiveBytes);
    EXPECT_LE(dead.size() - std::ranges::count(dead, '\0'), 48u)
        << "seed " << seed;
  }
}
#endif

TEST(WorkerPool, AThreadThatCannotStartIsAnErrorAndNoAbort) {
  pthread_attr_t usual, impossible;
  pthread_getattr_default_np(&usual);
  pthread_attr_init(&impossible);
  pthread_attr_setstacksize(&impossible, size_t{1} << 60);
  ASSERT_EQ(pthread_setattr_default_np(&impossible), 0);
  const absl::Status status = WorkerPool::Create({.workers = 2}).status();
  pthread_setattr_default_np(&usual);
  pthread_attr_destroy(&impossible);
  pthread_attr_destroy(&usual);
  EXPECT_TRUE(absl::IsResourceExhausted(status));
  EXPECT_NE(status.message().find("thread 1 of 2 (--workers)"),
            absl::string_view::npos);
}

}  // namespace
}  // namespace saltern::pool
