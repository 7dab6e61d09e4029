#include "server/pool/worker_pool.h"

#include <pthread.h>
#include <sched.h>

#include <condition_variable>
#include <cstring>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

#include "absl/base/thread_annotations.h"
#include "absl/strings/str_cat.h"
#include "kernels/mapping.h"
#include "kernels/wipe.h"
#include "server/pool/host.h"
#include "server/pool/scheduler.h"

namespace saltern::pool {
namespace {

// Deeper than any kernel goes.
constexpr size_t kUsedStackBytes = size_t{64} << 10;

Scheduler::Options SchedulerOptions(const WorkerPool::Options& options) {
  return {
      {options.workers, options.memory_bytes, options.password_reserve_bytes},
      options.max_queued,
      options.max_queue_time};
}

}  // namespace

// The standard mutex, unlike a prebuilt Abseil's, is visible to TSan.
class WorkerPool::Impl {
 public:
  Impl(const Options& options, kernels::Mapping mapping)
      : mapping_(std::move(mapping)),
        scheduler_(SchedulerOptions(options), mapping_.bytes()),
        alarms_(options.workers) {
    if (options.memory_bytes > 0 && !HasHugePages(mapping_.bytes().data())) {
      warnings_.emplace_back(
          "no huge pages: memory-hard hashes will be slower");
    }
  }

  absl::Status StartWorkers(const Options& options) {
    for (int worker = 0; worker < options.workers; ++worker) {
      try {
        threads_.emplace_back([this, worker] { Work(worker); });
      } catch (const std::system_error& error) {
        return absl::ResourceExhaustedError(
            absl::StrCat("cannot start thread ", worker + 1, " of ",
                         options.workers, " (--workers): ", error.what()));
      }
      pthread_setname_np(threads_.back().native_handle(), "saltern-worker");
      if (!options.cpus.empty()) Pin(worker, options.cpus[worker]);
    }
    return absl::OkStatus();
  }

  // The pool is idle.
  ~Impl() {
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    for (auto& alarm : alarms_) alarm.notify_one();
    for (std::thread& thread : threads_) thread.join();
  }

  void Submit(Submission submission) {
    Scheduler::Effects effects;
    {
      const std::lock_guard lock(mutex_);
      scheduler_.Submit(std::move(submission), Now());
      scheduler_.TakeEffects(effects);
    }
    Apply(effects);
  }

  void Drain() {
    WithScheduler([](Scheduler& scheduler) { scheduler.Close(); });
    WaitUntilIdle();
  }

  void WaitUntilIdle() {
    std::unique_lock lock(mutex_);
    idle_.wait(lock, [this] { return scheduler_.idle(); });
  }

  auto WithScheduler(auto body) -> decltype(body(std::declval<Scheduler&>())) {
    const std::lock_guard lock(mutex_);
    return body(scheduler_);
  }

  Bytes memory() const { return mapping_.bytes(); }
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  void Pin(int worker, int cpu) {
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET(cpu, &set);
    if (const int error = pthread_setaffinity_np(
            threads_[worker].native_handle(), sizeof(set), &set)) {
      warnings_.push_back(absl::StrCat("worker ", worker,
                                       " is not pinned to CPU ", cpu, ": ",
                                       std::strerror(error)));
    }
  }

  void Work(int worker) {
    Scheduler::Effects effects;
    std::unique_lock lock(mutex_);
    while (true) {
      alarms_[worker].wait(
          lock, [&] { return !scheduler_.asleep(worker) || stopping_; });
      if (stopping_) return;

      const absl::Time start = Now();
      Turn turn = scheduler_.Next(worker, start);
      scheduler_.TakeEffects(effects);
      if (scheduler_.asleep(worker)) {
        kernels::WipeSpills<kUsedStackBytes>();
        if (scheduler_.idle()) idle_.notify_all();
        Apply(effects);  // Only wakes others, as it has no endings.
        continue;
      }

      lock.unlock();
      const bool answers = !effects.endings.empty();
      Apply(effects);
      if (answers) kernels::WipeSpills<kUsedStackBytes>();
      turn.Run();
      const absl::Time end = Now();
      lock.lock();
      if (!turn.empty()) scheduler_.Finish(worker, turn, end - start, end);
    }
  }

  void Apply(Scheduler::Effects& effects) {
    for (int worker : effects.workers_to_wake) alarms_[worker].notify_one();
    for (auto& [submission, report] : effects.endings) {
      submission.job.reset();  // It refers to what `done` may destroy.
      submission.done(report);
    }
    effects.workers_to_wake.clear();
    effects.endings.clear();
  }

  const kernels::Mapping mapping_;
  std::vector<std::string> warnings_;

  std::mutex mutex_;
  Scheduler scheduler_ ABSL_GUARDED_BY(mutex_);
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::vector<std::condition_variable> alarms_;  // One for each worker.
  std::condition_variable idle_;
  std::vector<std::thread> threads_;
};

absl::StatusOr<std::unique_ptr<WorkerPool>> WorkerPool::Create(
    const Options& options) {
  std::optional<kernels::Mapping> mapping = kernels::Mapping::Create(
      Arenas::MemoryBytes(SchedulerOptions(options).arenas));
  if (!mapping) {
    return absl::ResourceExhaustedError(
        absl::StrCat("cannot map ", options.memory_bytes >> 20,
                     " MiB (--memory): ", std::strerror(errno)));
  }
  if (options.memory_bytes > 0) mapping->Touch();
  auto impl = std::make_unique<Impl>(options, *std::move(mapping));
  if (absl::Status status = impl->StartWorkers(options); !status.ok()) {
    return status;
  }
  return std::unique_ptr<WorkerPool>(new WorkerPool(std::move(impl)));
}

WorkerPool::WorkerPool(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
WorkerPool::~WorkerPool() { impl_->Drain(); }

void WorkerPool::Submit(Submission submission) {
  impl_->Submit(std::move(submission));
}
void WorkerPool::Drain() { impl_->Drain(); }
void WorkerPool::WaitUntilIdle() { impl_->WaitUntilIdle(); }

absl::Duration WorkerPool::EstimateAlone(const kernels::Needs& needs) const {
  return impl_->WithScheduler(
      [&](Scheduler& scheduler) { return scheduler.CostOf(needs).alone(); });
}

size_t WorkerPool::largest_job_bytes(Priority priority) const {
  return impl_->WithScheduler([&](Scheduler& scheduler) {
    return scheduler.arenas().largest_job_bytes(priority);
  });
}

Stats WorkerPool::stats() const {
  return impl_->WithScheduler(
      [](Scheduler& scheduler) { return scheduler.stats(); });
}

const std::vector<std::string>& WorkerPool::warnings() const {
  return impl_->warnings();
}
Bytes WorkerPool::memory_for_testing() const { return impl_->memory(); }

}  // namespace saltern::pool
