// Decides which job runs when, on which worker and in which memory.
//
// It has no threads and no clock, and is not thread-safe. Each worker repeats
// Next, Turn::Run and Finish, and holds a common lock except during Run.
// docs/architecture.md explains the rules.

#ifndef SALTERN_SERVER_POOL_SCHEDULER_H_
#define SALTERN_SERVER_POOL_SCHEDULER_H_

#include <optional>
#include <utility>
#include <vector>

#include "server/pool/admission.h"
#include "server/pool/arenas.h"
#include "server/pool/cost_model.h"
#include "server/pool/stats.h"
#include "server/pool/task.h"
#include "server/pool/turn.h"

namespace saltern::pool {

class Scheduler {
 public:
  struct Options {
    Arenas::Options arenas;
    size_t max_queued = 1024;
    absl::Duration max_queue_time = absl::Seconds(5);
  };

  // A job that has ended, to be reported once the lock is released.
  struct Ending {
    Submission submission;
    Report report;
  };

  // What the caller of Submit or Next must see to.
  struct Effects {
    std::vector<Ending> endings;
    std::vector<int> workers_to_wake;
  };

  // `memory` has Arenas::MemoryBytes bytes. Workers start asleep.
  Scheduler(const Options& options, MutableBytes memory);

  void Submit(Submission submission, absl::Time now);

  // The worker's next turn. After an empty one with no endings to report, the
  // worker is asleep until it is among `workers_to_wake`.
  Turn Next(int worker, absl::Time now);

  // Takes back a turn that is not empty. Next must follow under the same lock.
  void Finish(int worker, const Turn& turn, absl::Duration took,
              absl::Time now);

  // Moves the effects so far into `effects`, which is empty.
  void TakeEffects(Effects& effects) { std::swap(effects, effects_); }

  // From now on Submit refuses, as DRAINING.
  void Close() { closed_ = true; }

  bool asleep(int worker) const { return workers_[worker].asleep; }
  bool idle() const;
  Cost CostOf(const kernels::Needs& needs) { return costs_.CostOf(needs); }
  const Arenas& arenas() const { return arenas_; }
  Stats stats() const;

 private:
  struct Worker {
    TaskList tasks;  // Running or being wiped, oldest first.
    bool asleep = true;
    uint64_t seen_epoch = 0;
    // What passwords are owed for the time that primitives have had.
    absl::Duration owed_to_passwords;
    absl::Duration busy;
  };

  // From the queue to a worker: scheduler_queue.cc.
  absl::Status Admit(const Task& task);
  void SweepQueue(absl::Time now);
  bool DropIfHopeless(TaskList::iterator task, absl::Time now);
  void StartQueued(int worker, absl::Time now);
  bool TryStart(int worker, TaskList::iterator task, int free_seats,
                Range reserved, absl::Time now);
  absl::Duration TimeToDrain(Range range) const;
  bool FreeWorkerHasYetToLook() const;
  size_t Queued(Priority priority) const {
    return queued_[static_cast<int>(priority)];
  }

  // On a worker: scheduler.cc.
  void Settle(Task& task, absl::Time now);
  void End(Task& task, absl::Status status, absl::Time now);
  Task* ChooseOwn(Worker& worker);
  Task* ChooseToHelp(absl::Time now);
  Turn CheckOutLanes(const Task& first);
  Turn CheckOutWipe(Task& task);
  void FinishLanes(const Turn& turn, absl::Duration took, absl::Time now);
  void FinishWipe(const Turn& turn, absl::Duration took);
  int FreeWorkers() const;
  void WakeWhoIsNeeded(bool spare_lanes);

  const Options options_;
  Arenas arenas_;
  CostModel costs_;
  std::vector<Worker> workers_;
  bool closed_ = false;

  TaskList queue_;  // Oldest first.
  std::array<size_t, 2> queued_{};
  std::array<DearestRefusal, 2> refused_;  // For each priority.
  absl::Time next_sweep_;
  // Grows whenever a queued task might have become able to start, so that
  // workers need not read the queue at every step.
  uint64_t epoch_ = 0;

  Effects effects_;
  std::map<const kernels::Kernel*, Stats::KernelUse> kernel_use_;
};

}  // namespace saltern::pool

#endif  // SALTERN_SERVER_POOL_SCHEDULER_H_
