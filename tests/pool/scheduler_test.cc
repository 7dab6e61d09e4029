// Times here are those of the simulation's clock.

#include "server/pool/scheduler.h"

#include <gtest/gtest.h>

#include <random>
#include <tuple>

#include "server/refusal.h"
#include "tests/kernels/harness.h"
#include "tests/pool/simulation.h"

namespace saltern::pool {
namespace {

const kernels::Kernel kWide = FakeKernel(4);
const kernels::Kernel kOther = FakeKernel(4);
const kernels::Kernel kNarrow = FakeKernel(1);

Scheduler::Options Pool(int workers, size_t kib = 1000,
                        size_t reserve_kib = 0) {
  return {.arenas = {workers, kib << 10, reserve_kib << 10}};
}

std::optional<Reason> RefusalOf(const Call& call) {
  return call.report ? ReasonOf(call.report->status) : std::nullopt;
}

TEST(Sharing, LoneJobNeverWaitsForCompany) {
  Simulation sim(Pool(1));
  const Call& call = sim.Submit({&kWide});
  sim.RunUntilIdle();
  ASSERT_TRUE(call.succeeded());
  EXPECT_EQ(call.took_millis(), 10);
  EXPECT_EQ(call.report->kernel, "fake-routine");
  EXPECT_TRUE(sim.scheduler().idle());
}

TEST(Sharing, JobsJoinAndLeaveARunningGroup) {
  Simulation sim(Pool(1));
  const Call& first = sim.Submit({&kWide, 30});
  sim.RunFor(5);
  const Call& second = sim.Submit({&kWide, 10});
  sim.RunUntilIdle();
  EXPECT_TRUE(first.company.contains(&second));
  EXPECT_EQ(first.took_millis(), 30);
  EXPECT_NEAR(second.took_millis(), 10, 0.2);
}

TEST(Sharing, JobsBeyondTheWidthStayQueuedInOrder) {
  Simulation sim(Pool(1));
  for (int i = 0; i < 9; ++i) sim.Submit({&kWide});
  sim.RunFor(1);
  EXPECT_EQ(sim.scheduler().stats().queued_passwords, 5u);
  sim.RunUntilIdle();
  for (int i = 0; i < 9; ++i) {
    const int batch = i / 4;
    EXPECT_NEAR(sim.calls()[i].took_millis(), 10 * (batch + 1), 0.5);
  }
}

TEST(Sharing, OnlyEqualKernelsShapesAndPrioritiesShareAStep) {
  Simulation sim(Pool(1));
  sim.Submit({&kWide});
  sim.Submit({&kOther});
  sim.Submit({.kernel = &kWide, .shape = 2});
  sim.Submit({.kernel = &kWide, .priority = Priority::kPrimitive});
  sim.Submit({.kernel = &kWide, .solitary = true});
  sim.RunUntilIdle();
  for (const Call& call : sim.calls()) {
    EXPECT_TRUE(call.succeeded());
    EXPECT_TRUE(call.company.empty());
  }
}

TEST(Sharing, SolitaryJobIsNotStarvedByJobsThatShare) {
  Simulation sim(Pool(1));
  sim.Submit({&kWide});
  const Call& solitary = sim.Submit({.kernel = &kWide, .solitary = true});
  for (int i = 0; i < 30; ++i) {
    sim.Submit({&kWide});
    sim.RunFor(4);
  }
  ASSERT_TRUE(solitary.succeeded());
  EXPECT_NEAR(solitary.took_millis(), 20, 0.5);
}

TEST(Sharing, CheapJobsOvertakeALongOneOneAtATime) {
  Simulation sim(Pool(1));
  const Call& slow = sim.Submit({&kNarrow, 1000});
  sim.RunFor(100);
  const Call& similar = sim.Submit({&kNarrow, 500});
  const Call& cheap = sim.Submit(
      {.kernel = &kNarrow, .millis = 5, .timeout = absl::Milliseconds(25)});
  const Call& next = sim.Submit({&kNarrow, 5});
  sim.RunFor(30);
  ASSERT_TRUE(cheap.succeeded() && next.succeeded());
  EXPECT_NEAR(cheap.took_millis(), 10, 0.5);
  EXPECT_NEAR(next.took_millis(), 20, 1);
  EXPECT_FALSE(similar.started() || slow.report);
}

TEST(Sharing, CheapJobIsPromptHoweverNearItsEndTheLongOneIs) {
  for (const int arrival : {900, 965, 980, 994, 997}) {
    Simulation sim(Pool(1));
    sim.Submit({&kNarrow, 1000});
    sim.RunFor(arrival);
    const Call& cheap = sim.Submit(
        {.kernel = &kNarrow, .millis = 5, .timeout = absl::Milliseconds(15)});
    sim.RunUntilIdle();
    ASSERT_TRUE(cheap.succeeded()) << arrival;
    EXPECT_LT(cheap.took_millis(), 10.5) << arrival;
  }
}

TEST(Sharing, GroupsGetEqualTimeHoweverLongTheirSteps) {
  Simulation sim(Pool(1));
  sim.Submit({.kernel = &kOther, .millis = 100, .slowdown = 4});
  sim.RunFor(20);
  const Call& call = sim.Submit({&kWide});
  sim.RunUntilIdle();
  EXPECT_NEAR(call.took_millis(), 20, 1);
}

TEST(Sharing, SolitaryJobsShareIfTogetherTheWorkersOverflowTheCache) {
  for (const size_t kib : {10'000, 13'000}) {
    Simulation sim(Pool(2, 4 * kib));
    for (int i = 0; i < 4; ++i)
      sim.Submit({.kernel = &kWide, .kib = kib, .solitary = true});
    sim.RunUntilIdle();
    EXPECT_EQ(sim.calls()[3].company.empty(), kib == 10'000);
  }
}

TEST(Sharing, PasswordsGoAheadOfPrimitivesWhichStillProgress) {
  Simulation sim(Pool(1));
  const Call& primitive =
      sim.Submit({.kernel = &kWide, .priority = Priority::kPrimitive});
  const Call& login = sim.Submit({&kNarrow, 30});
  sim.Submit({&kNarrow, 200});
  sim.RunUntilIdle();
  EXPECT_NEAR(login.took_millis(), 32, 0.5);
  EXPECT_NEAR(primitive.took_millis(), 160, 3);
}

TEST(Spreading, IdleWorkersTakeJobsBeforeAnyShare) {
  Simulation sim(Pool(3));
  for (int i = 0; i < 3; ++i) sim.Submit({&kWide});
  sim.RunUntilIdle();
  for (int i = 0; i < 3; ++i) EXPECT_EQ(sim.calls()[i].workers, std::set{i});
}

TEST(Spreading, LanesOfOneJobSpreadOverIdleWorkers) {
  Simulation sim(Pool(4));
  const Call& call = sim.Submit({.kernel = &kNarrow, .lanes = 4});
  sim.RunUntilIdle();
  EXPECT_EQ(call.workers.size(), 4u);
  EXPECT_NEAR(call.took_millis(), 10, 0.5);
}

TEST(Spreading, WorkerThatFallsIdleTakesOverAGroup) {
  Simulation sim(Pool(2));
  sim.Submit({&kWide, 100});
  sim.Submit({&kNarrow, 2});
  sim.RunFor(1);
  const Call& late = sim.Submit({&kOther, 100});
  sim.RunUntilIdle();
  EXPECT_LT(late.took_millis(), 103);
}

TEST(Memory, JobsWaitForMemoryAndReuseIt) {
  Simulation sim(Pool(1));
  const Call& first = sim.Submit({.kernel = &kWide, .kib = 600});
  const Call& second = sim.Submit({.kernel = &kWide, .kib = 600});
  sim.RunUntilIdle();
  EXPECT_NEAR(second.took_millis(), 20, 0.5);
  EXPECT_EQ(first.memory.bulk, second.memory.bulk);
  EXPECT_EQ(sim.scheduler().stats().memory_used_bytes, 0u);
}

TEST(Memory, JobRunsWithAsManySlotsAsFit) {
  Simulation sim(Pool(1));
  const Call& call =
      sim.Submit({.kernel = &kWide, .lanes = 4, .slot_kib = 400});
  sim.RunUntilIdle();
  EXPECT_EQ(call.memory.slots, 2);
  EXPECT_NEAR(call.took_millis(), 20, 0.5);
}

TEST(Memory, OversizeJobBorrowsEveryArenaAndIsNotStarved) {
  Simulation sim(Pool(4));
  const Call* whole = nullptr;
  for (int i = 0; i < 50; ++i) {
    sim.Submit({.kernel = &kWide, .kib = 50});
    sim.RunFor(2);
    if (i == 10) whole = &sim.Submit({.kernel = &kOther, .kib = 1000});
  }
  ASSERT_TRUE(whole->succeeded());
  EXPECT_LT(whole->took_millis(), 21);
  sim.RunUntilIdle();
  for (const Call& call : sim.calls()) EXPECT_TRUE(call.succeeded());
}

TEST(Memory, LargeJobIsNotStarvedOfSeatsAndMemoryByTurns) {
  Simulation sim(Pool(1));
  const Call* large = nullptr;
  for (int i = 0; i < 100; ++i) {
    sim.Submit({.kernel = &kOther, .millis = 7, .kib = 100});
    sim.RunFor(1);
    sim.Submit({.kernel = &kNarrow, .millis = 5, .kib = 100});
    if (i == 3) large = &sim.Submit({.kernel = &kNarrow, .kib = 850});
    sim.RunFor(4);
  }
  ASSERT_TRUE(large->succeeded());
  EXPECT_LT(large->took_millis(), 100);
}

TEST(Memory, JobLargerThanAllMemoryIsRefusedAtOnce) {
  Simulation sim(Pool(2));
  EXPECT_EQ(RefusalOf(sim.Submit({.kernel = &kWide, .kib = 1001})),
            Reason::kMemoryLimit);
}

TEST(Memory, PrimitivesLeaveRoomForAPolicyHash) {
  Simulation sim(Pool(2, 1000, /*reserve_kib=*/300));
  Call primitive = {.kernel = &kWide,
                    .millis = 500,
                    .kib = 701,
                    .priority = Priority::kPrimitive};
  EXPECT_EQ(RefusalOf(sim.Submit(primitive)), Reason::kMemoryLimit);
  primitive.kib = 700;
  sim.Submit(primitive);
  sim.Submit(primitive);
  sim.RunFor(5);
  const Call& login = sim.Submit({.kernel = &kWide, .kib = 300});
  sim.RunFor(12);
  EXPECT_TRUE(login.succeeded());
}

TEST(Memory, CheapJobUsesReservedMemoryThatWillNotDrainForLong) {
  Simulation sim(Pool(2, 1000, /*reserve_kib=*/100));
  sim.Submit({.kernel = &kOther,
              .millis = 1000,
              .kib = 900,
              .priority = Priority::kPrimitive});
  const Call& large = sim.Submit({.kernel = &kNarrow, .kib = 200});
  sim.RunFor(5);
  const Call login = {.kernel = &kWide, .kib = 100};
  const Call& first = sim.Submit(login);
  sim.RunFor(12);
  EXPECT_TRUE(first.succeeded());
  for (int i = 0; i < 100; ++i) {
    sim.Submit(login);
    sim.RunFor(20);
  }
  EXPECT_TRUE(large.succeeded());
}

TEST(Overload, CancelledJobStopsWithinAStep) {
  Simulation sim(Pool(2));
  Call& call =
      sim.Submit({.kernel = &kWide, .millis = 1000, .lanes = 4, .kib = 100});
  sim.RunFor(10);
  call.cancel.request_stop();
  sim.RunFor(0.4);
  ASSERT_TRUE(call.report);
  EXPECT_TRUE(absl::IsCancelled(call.report->status));
  EXPECT_TRUE(sim.scheduler().idle());
}

TEST(Overload, CancelledJobNeverReachesAWorker) {
  Simulation sim(Pool(1));
  sim.Submit({&kNarrow});
  Call& call = sim.Submit({&kNarrow});
  sim.RunFor(2);
  call.cancel.request_stop();
  sim.RunFor(1);
  ASSERT_TRUE(call.report);
  EXPECT_TRUE(absl::IsCancelled(call.report->status));
  EXPECT_FALSE(call.started());
}

TEST(Overload, RunningJobStopsAtItsDeadline) {
  Simulation sim(Pool(1));
  sim.set_slowdown(3);
  const Call& call =
      sim.Submit({.kernel = &kWide, .timeout = absl::Milliseconds(15)});
  sim.RunUntilIdle();
  EXPECT_TRUE(absl::IsDeadlineExceeded(call.report->status));
  EXPECT_NEAR(call.took_millis(), 15, 0.5);
}

TEST(Overload, WhatCannotMeetItsDeadlineIsRefusedAtOnce) {
  Simulation sim(Pool(1));
  const Call request = {
      .kernel = &kNarrow, .millis = 100, .timeout = absl::Milliseconds(250)};
  Call hopeless = request;
  hopeless.millis = 300;
  EXPECT_EQ(RefusalOf(sim.Submit(hopeless)), Reason::kOverloaded);
  EXPECT_FALSE(sim.Submit(request).report);
  EXPECT_FALSE(sim.Submit(request).report);
  const Call& third = sim.Submit(request);
  ASSERT_EQ(RefusalOf(third), Reason::kOverloaded);
  EXPECT_TRUE(PushbackOf(third.report->status));
}

TEST(Overload, CallWithAFreeLaneIsNotChargedForItsPeers) {
  for (int peer_millis : {100, 700, 5000}) {
    Simulation sim(Pool(1));
    for (int i = 0; i < 3; ++i) sim.Submit({&kWide, peer_millis});
    sim.RunFor(1);
    const Call& call = sim.Submit(
        {.kernel = &kWide, .millis = 100, .timeout = absl::Milliseconds(110)});
    sim.RunFor(105);
    EXPECT_TRUE(call.succeeded()) << peer_millis;
  }
}

TEST(Overload, CallIsNotChargedForRivalsOnOtherWorkers) {
  Simulation sim(Pool(8));
  for (uint64_t shape = 0; shape < 8; ++shape) {
    sim.Submit({.kernel = &kOther, .millis = 1000, .shape = shape});
  }
  sim.RunFor(1);
  const Call& login =
      sim.Submit({.kernel = &kWide, .timeout = absl::Milliseconds(25)});
  sim.RunFor(25);
  EXPECT_TRUE(login.succeeded());
}

TEST(Overload, CallIsChargedInFullForALoneRival) {
  Simulation sim(Pool(1));
  sim.Submit({&kWide, 100});
  sim.RunFor(1);
  EXPECT_EQ(RefusalOf(sim.Submit({.kernel = &kOther,
                                  .millis = 100,
                                  .timeout = absl::Milliseconds(180)})),
            Reason::kOverloaded);
}

TEST(Overload, CallThatWouldStartAtOnceIsNotRefusedForQueueTime) {
  Scheduler::Options options = Pool(1);
  options.max_queue_time = absl::Milliseconds(50);
  Simulation sim(options);
  for (uint64_t shape = 0; shape < 5; ++shape) {
    sim.Submit({.kernel = &kNarrow, .millis = 100, .shape = shape});
  }
  sim.RunUntilIdle();
  for (const Call& call : sim.calls()) EXPECT_TRUE(call.succeeded());
}

TEST(Overload, CallThatWaitsForAnotherKindIsNotChargedForCompany) {
  // Four lanes take three times as long as one.
  const auto step = [](kernels::Lane* const*, int, uint64_t) {};
  const kernels::Kernel kernel(
      "fake", {{"x1", {"", 1, step}, 1000}, {"x4", {"", 4, step}, 3000}});
  Simulation sim(Pool(1));
  sim.Submit({.kernel = &kOther, .kib = 1000});
  const Call& call = sim.Submit({.kernel = &kernel,
                                 .millis = 100,
                                 .kib = 100,
                                 .timeout = absl::Milliseconds(200)});
  sim.RunUntilIdle();
  EXPECT_TRUE(call.succeeded());
}

TEST(Overload, CallsWithoutDeadlinesAreBoundedInTimeAndNumber) {
  Scheduler::Options options = Pool(1);
  options.max_queued = 20;
  options.max_queue_time = absl::Milliseconds(500);
  for (const auto& [millis, admitted] : {std::pair{90, 6}, {1, 20}}) {
    Simulation sim(options);
    for (int i = 0; i < 50; ++i) sim.Submit({&kNarrow, millis});
    EXPECT_EQ(
        std::ranges::count(sim.calls(), std::optional<Reason>(), RefusalOf),
        admitted);
    sim.RunUntilIdle();
    for (const Call& call : sim.calls()) {
      EXPECT_TRUE(!call.started() ||
                  call.report->queued <= options.max_queue_time);
    }
  }
}

TEST(Overload, TenTimesCapacityWastesAlmostNoWork) {
  for (const kernels::Kernel* kernel : {&kNarrow, &kWide}) {
    Simulation sim(Pool(1));
    sim.set_slowdown(2);  // Which the scheduler has to learn.
    const int capacity = kernel->width() * 20;  // Calls a second.
    for (int i = 0; i < 5 * 10 * capacity; ++i) {
      sim.Submit({.kernel = kernel, .millis = 25, .timeout = absl::Seconds(1)});
      sim.RunFor(100.0 / capacity);
    }
    EXPECT_GE(std::ranges::count_if(sim.calls(), &Call::succeeded),
              0.97 * 5 * capacity);
  }
}

// Twelve seconds of calls, each one of `kinds` at random.
void Flood(Simulation& sim, const std::vector<Call>& kinds,
           double calls_per_second) {
  std::mt19937 random(1);
  for (int i = 0; i < 12 * calls_per_second; ++i) {
    sim.Submit(kinds[random() % kinds.size()]);
    sim.RunFor(1000 / calls_per_second);
  }
  sim.RunUntilIdle();
}

// The share of calls like `kind` that succeeded, once the queue had filled.
double Odds(const Simulation& sim, const Call& kind) {
  double calls = 0, successes = 0;
  for (size_t i = sim.calls().size() / 4; i < sim.calls().size(); ++i) {
    if (sim.calls()[i].millis != kind.millis) continue;
    ++calls;
    successes += sim.calls()[i].succeeded();
  }
  return successes / calls;
}

TEST(Overload, NeitherCheapNorDearCallsAreShutOutOfAQueue) {
  const struct {
    const kernels::Kernel* kernel;
    int cheap_millis, dear_millis, calls_per_second;
    absl::Duration timeout;
  } cases[] = {
      {&kNarrow, 20, 100, 100, absl::Seconds(1)},
      {&kNarrow, 10, 100, 100, absl::Seconds(1)},  // Cheap ones overtake.
      {&kWide, 50, 200, 200, absl::Seconds(1)},
      {&kWide, 50, 200, 200, absl::InfiniteDuration()},
      {&kWide, 50, 400, 40, absl::Seconds(1)},  // Barely overloaded.
  };
  for (const auto& [kernel, cheap_millis, dear_millis, rate, timeout] : cases) {
    SCOPED_TRACE(::testing::Message() << cheap_millis << " ms, " << timeout);
    Scheduler::Options options = Pool(1);
    options.max_queue_time = absl::Seconds(1);
    Simulation sim(options);
    const Call cheap = {
        .kernel = kernel, .millis = cheap_millis, .timeout = timeout};
    Call dear = cheap;
    dear.millis = dear_millis;
    Flood(sim, {cheap, cheap, cheap, dear}, rate);
    EXPECT_GT(Odds(sim, dear), Odds(sim, cheap) / 4);
    EXPECT_GT(Odds(sim, cheap), Odds(sim, dear) / 4);
  }
}

TEST(Overload, AdmittedCallsDoNotExpireAmongOtherKinds) {
  Simulation sim(Pool(1));
  std::vector<Call> kinds = {{&kNarrow, 20}, {&kWide, 70}, {&kOther, 200}};
  for (Call& kind : kinds) kind.timeout = absl::Seconds(1);
  Flood(sim, kinds, 150);
  for (const Call& kind : kinds) EXPECT_GT(Odds(sim, kind), 0.05);
  for (size_t i = sim.calls().size() / 4; i < sim.calls().size(); ++i) {
    EXPECT_EQ(sim.calls()[i].started(), sim.calls()[i].succeeded()) << i;
  }
}

// Whether a call with a deadline of one second is admitted.
bool Admits(Simulation& sim, int millis) {
  return !RefusalOf(sim.Submit(
      {.kernel = &kNarrow, .millis = millis, .timeout = absl::Seconds(1)}));
}

// Submits calls of 100 ms until one is refused, and counts the rest.
int Fill(Simulation& sim) {
  int admitted = 0;
  while (Admits(sim, 100)) ++admitted;
  return admitted;
}

TEST(Overload, RoomIsKeptForAMinuteAndOnlyForACallThatCouldUseIt) {
  for (const auto& [refused_millis, seconds, has_room] :
       {std::tuple{450, 50, true}, {450, 70, false}, {2000, 50, false}}) {
    Simulation sim(Pool(1));
    Fill(sim);
    EXPECT_FALSE(Admits(sim, refused_millis));
    for (int i = 0; i < seconds * 10; ++i) {
      Fill(sim);
      sim.RunFor(100);
    }
    EXPECT_EQ(Admits(sim, 450), has_room) << refused_millis << ", " << seconds;
    sim.RunUntilIdle();
  }
}

TEST(Overload, ADearRefusalShortensNeitherItsOwnBurstNorTheNextQueue) {
  Simulation sim(Pool(1));
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(Admits(sim, 100));
  EXPECT_FALSE(Admits(sim, 900));
  EXPECT_EQ(Fill(sim), 5);
  sim.RunUntilIdle();

  // A queue that outlasts the deadline, and that the pool can just serve.
  for (int i = 0; i < 5; ++i) EXPECT_TRUE(Admits(sim, 100));
  for (int i = 0; i < 20; ++i) {
    sim.RunFor(101);
    EXPECT_TRUE(Admits(sim, 100)) << i;
  }
  sim.RunUntilIdle();
}

TEST(Overload, StallDoesNotTeachThePoolToRefuseForEver) {
  Simulation sim(Pool(1));
  sim.set_slowdown(500);
  sim.Submit({&kNarrow});
  sim.RunUntilIdle();
  sim.set_slowdown(1);
  const Call& call =
      sim.Submit({.kernel = &kNarrow, .timeout = absl::Milliseconds(20)});
  sim.RunUntilIdle();
  EXPECT_TRUE(call.succeeded());
}

TEST(Overload, StallDoesNotTeachThePoolNeverToShare) {
  Simulation sim(Pool(1));
  sim.set_slowdown(500);
  for (int i = 0; i < 2; ++i) sim.Submit({&kWide});
  sim.RunUntilIdle();
  sim.set_slowdown(1);
  const Call request = {.kernel = &kWide, .timeout = absl::Milliseconds(50)};
  const Call& first = sim.Submit(request);
  const Call& second = sim.Submit(request);
  sim.RunUntilIdle();
  EXPECT_TRUE(first.succeeded() && second.succeeded());
}

TEST(Overload, ClosedPoolFinishesWhatItTookAndRefusesTheRest) {
  Simulation sim(Pool(1));
  sim.Submit({&kNarrow});
  const Call& queued = sim.Submit({&kNarrow});
  sim.scheduler().Close();
  EXPECT_EQ(RefusalOf(sim.Submit({&kNarrow})), Reason::kDraining);
  sim.RunUntilIdle();
  EXPECT_TRUE(queued.succeeded());
}

// No wake-up is lost, and no two jobs ever hold the same memory.
TEST(Scheduler, RandomLoadsEndIdleWithEveryCallAnswered) {
  using testing::Between;
  std::mt19937 random(3);
  for (int trial = 0; trial < 200; ++trial) {
    Simulation sim(Pool(Between(random, 1, 5), 1000, Between(random, 0, 400)));
    std::vector<Call*> calls;
    for (int i = 0; i < 40; ++i) {
      const kernels::Kernel* const kernels[] = {&kWide, &kOther, &kNarrow};
      calls.push_back(&sim.Submit(
          {.kernel = kernels[Between(random, 0, 2)],
           .millis = 1 << Between(random, 0, 4),
           .lanes = static_cast<int>(Between(random, 1, 5)),
           .kib = Between(random, 0, 1000 >> Between(random, 0, 5)),
           .slot_kib = Between(random, 0, 1) * Between(random, 1, 60),
           .solitary = Between(random, 0, 3) == 0,
           .priority = static_cast<Priority>(Between(random, 0, 3) == 0)}));
      if (Between(random, 0, 5) == 0)
        calls[Between(random, 0, i)]->cancel.request_stop();
      sim.RunFor(Between(random, 0, 3) * Between(random, 0, 3));

      std::map<const uint8_t*, size_t> held;
      for (const Call* call : calls) {
        const size_t kib = call->kib + call->slot_kib * call->memory.slots;
        if (!call->started() || call->report || kib == 0) continue;
        ASSERT_TRUE(held.emplace(call->memory.bulk, kib << 10).second);
      }
      const uint8_t* end = nullptr;
      for (const auto& [begin, size] : held) {
        ASSERT_GE(begin, end);
        end = begin + size;
      }
    }
    sim.RunUntilIdle();
    ASSERT_TRUE(sim.scheduler().idle()) << "trial " << trial;
    for (const Call* call : calls) {
      ASSERT_TRUE(call->succeeded() || call->cancel.stop_requested() ||
                  RefusalOf(*call) == Reason::kMemoryLimit)
          << "trial " << trial << ": " << call->report->status;
    }
  }
}

}  // namespace
}  // namespace saltern::pool
