// The threads that run jobs, each in an arena of its own.

#ifndef SALTERN_SERVER_POOL_WORKER_POOL_H_
#define SALTERN_SERVER_POOL_WORKER_POOL_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "server/pool/stats.h"
#include "server/pool/submission.h"

namespace saltern::pool {

// Thread-safe.
class WorkerPool {
 public:
  struct Options {
    int workers = 1;
    // The CPU of each worker. Empty leaves them unpinned.
    std::vector<int> cpus;
    // The total of all arenas. May be zero, for jobs with no bulk memory.
    size_t memory_bytes = 0;
    // What primitives leave free for passwords: one policy hash.
    size_t password_reserve_bytes = 0;
    // The most jobs of each priority that wait.
    size_t max_queued = 1024;
    // The longest wait for a job with no deadline.
    absl::Duration max_queue_time = absl::Seconds(5);
  };

  // Maps and touches the memory and starts the workers. Fails with
  // RESOURCE_EXHAUSTED if the mapping or a thread is refused.
  static absl::StatusOr<std::unique_ptr<WorkerPool>> Create(
      const Options& options);

  // Drains.
  ~WorkerPool();

  // Queues a job, or refuses it at once.
  void Submit(Submission submission);

  // Refuses new jobs as DRAINING, and returns when all others have ended and
  // their memory is wiped. Not for `done` callbacks.
  void Drain();

  // Returns when no job is queued, running or being wiped.
  void WaitUntilIdle();

  // How long such a job would take alone on one worker, as recent ones ran.
  absl::Duration EstimateAlone(const kernels::Needs& needs) const;

  // The most bulk memory that a job can ever get.
  size_t largest_job_bytes(Priority priority) const;

  Stats stats() const;

  // What went wrong at start-up without being fatal, such as a failed pin or
  // no huge pages: one line each, for the log.
  const std::vector<std::string>& warnings() const;

  // All memory that jobs borrow, for tests to check that it is wiped.
  Bytes memory_for_testing() const;

 private:
  class Impl;
  explicit WorkerPool(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace saltern::pool

#endif  // SALTERN_SERVER_POOL_WORKER_POOL_H_
