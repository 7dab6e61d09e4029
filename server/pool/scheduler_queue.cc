// The half of the Scheduler that takes tasks from their arrival to a worker.

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "server/pool/admission.h"
#include "server/pool/scheduler.h"
#include "server/refusal.h"

namespace saltern::pool {
namespace {

constexpr absl::Duration kSweepInterval = absl::Microseconds(500);

// How much room a worker has for a task.
struct Room {
  size_t leases = 0;  // Held at its priority.
  int seats_taken = 0;
  bool has_express = false;
  // The most that it may cost, to overtake the running tasks of its group.
  std::optional<absl::Duration> express_limit;
};

Room RoomFor(const Task& task, const TaskList& running) {
  Room room;
  for (const Task& other : running) {
    if (other.group.priority != task.group.priority) continue;
    ++room.leases;
    room.has_express |= other.group.express;
    if (other.group != task.group) continue;
    room.seats_taken += other.seats;
    const absl::Duration limit = other.yields_to();
    room.express_limit = std::min(room.express_limit.value_or(limit), limit);
  }
  return room;
}

// A task takes its group's place in the order of turns. A new group starts
// level with the one that is furthest behind.
absl::Duration ServedOnJoining(const Group& group, const TaskList& running) {
  std::optional<absl::Duration> least;
  for (const Task& other : running) {
    if (other.group.priority != group.priority) continue;
    if (other.group == group && !other.answered()) return other.served;
    least = std::min(least.value_or(other.served), other.served);
  }
  return least.value_or(absl::ZeroDuration());
}

}  // namespace

void Scheduler::Submit(Submission submission, absl::Time now) {
  kernels::Needs needs = submission.job->needs();
  // Jobs share only when every worker is busy, and workers share the cache.
  needs.solitary &=
      needs.bulk_bytes(1) * workers_.size() <= kernels::kCachedBytes;
  const Group group = {needs.kernel, needs.shape, submission.priority};
  Task task = {.submission = std::move(submission),
               .needs = needs,
               .group = group,
               .cost = costs_.CostOf(needs),
               .submitted = now};
  if (absl::Status status = Admit(task); !status.ok()) {
    return End(task, std::move(status), now);
  }
  ++queued_[static_cast<int>(group.priority)];
  queue_.push_back(std::move(task));
  ++epoch_;
  WakeWhoIsNeeded(/*spare_lanes=*/false);
}

absl::Status Scheduler::Admit(const Task& task) {
  if (closed_) return DrainingRefusal();
  const size_t bytes = task.needs.bulk_bytes(1);
  const size_t largest = arenas_.largest_job_bytes(task.group.priority);
  if (bytes > largest) {
    return Refusal(Reason::kMemoryLimit,
                   absl::StrCat("this call needs ", (bytes + 1023) / 1024,
                                " KiB of memory; --memory leaves it ",
                                largest / 1024, " KiB"));
  }
  if (absl::Status status = CheckPatience(task, task.submitted); !status.ok()) {
    return status;
  }

  if (Queued(task.group.priority) >= options_.max_queued) {
    return Overloaded("the queue is full",
                      queue_.empty()
                          ? absl::ZeroDuration()
                          : task.submitted - queue_.front().submitted);
  }

  DearestRefusal& refused = refused_[static_cast<int>(task.group.priority)];
  Forecast forecast(task, static_cast<int>(workers_.size()),
                    refused.CostFor(task, options_.max_queue_time));
  if (queue_.size() >= static_cast<size_t>(FreeWorkers())) {
    for (const Task& other : queue_) forecast.Add(other);
    for (const Worker& worker : workers_) {
      for (const Task& other : worker.tasks) forecast.Add(other);
    }
  }
  if (forecast.HasRoom()) refused.Forget(task.submitted);
  absl::Status status = forecast.Check(options_.max_queue_time);
  if (!status.ok()) refused.Note(task);
  return status;
}

void Scheduler::SweepQueue(absl::Time now) {
  if (now < next_sweep_) return;
  next_sweep_ = now + kSweepInterval;
  for (auto task = queue_.begin(); task != queue_.end();) {
    DropIfHopeless(task++, now);
  }
}

bool Scheduler::DropIfHopeless(TaskList::iterator task, absl::Time now) {
  absl::Status status = CheckQueued(*task, now, options_.max_queue_time);
  if (status.ok()) return false;
  --queued_[static_cast<int>(task->group.priority)];
  End(*task, std::move(status), now);
  if (task->passed_over) ++epoch_;  // It may have held a reservation.
  queue_.erase(task);
  return true;
}

void Scheduler::StartQueued(int worker, absl::Time now) {
  Worker& self = workers_[worker];
  if (self.seen_epoch == epoch_) return;

  // The oldest task that lacks memory keeps younger ones out of a range, and
  // one that lacks seats keeps younger ones out of its group, so none starves.
  // Only a task that would be gone long before there is room may pass either.
  Range reserved;
  absl::Duration drains_in;
  std::vector<std::pair<Group, Room>> full;
  for (auto next = queue_.begin(); next != queue_.end();) {
    // Spread before sharing.
    if (!self.tasks.empty() && FreeWorkerHasYetToLook()) return;

    const auto task = next++;
    const Priority priority = task->group.priority;
    auto known =
        std::ranges::find(full, task->group, &std::pair<Group, Room>::first);
    const Room room =
        known != full.end() ? known->second : RoomFor(*task, self.tasks);
    const int width = task->needs.kernel->width();
    const bool has_seat = known == full.end() &&
                          room.seats_taken < (task->needs.solitary ? 1 : width);
    const absl::Duration cost = task->cost.alone();
    const bool express = !has_seat && !room.has_express && room.express_limit &&
                         cost <= *room.express_limit;
    const bool may_start =
        (has_seat || express) && room.leases < Arenas::kLeasesPerPriority;
    if (may_start && DropIfHopeless(task, now)) continue;
    if (may_start &&
        TryStart(worker, task, express ? 0 : width - room.seats_taken,
                 cost * kExpressRatio <= drains_in ? Range{} : reserved, now)) {
      for (auto& [group, other] : full) {
        if (group.priority != priority) continue;
        ++other.leases;
        other.has_express |= express;
      }
      continue;
    }

    task->passed_over = true;
    task->crowded |= room.seats_taken > 0;
    if (!has_seat && known == full.end()) full.emplace_back(task->group, room);
    // Younger tasks may take its seat while its range drains.
    task->lacked_memory |= may_start;
    if (reserved.size() == 0 &&
        (task->lacked_memory ||
         arenas_.IsOversize(worker, priority, task->needs))) {
      reserved = arenas_.RangeToReserve(worker, priority, task->needs);
      drains_in = TimeToDrain(reserved);
    }
  }
  self.seen_epoch = epoch_;
}

// With no free seats, starts the task as an express one.
bool Scheduler::TryStart(int worker, TaskList::iterator task, int free_seats,
                         Range reserved, absl::Time now) {
  const kernels::Needs& needs = task->needs;
  const int width = needs.kernel->width();
  // Slots that cost memory are only worth having if lanes will run in them.
  const int max_slots =
      needs.slot_bytes == 0 || (free_seats > 0 && FreeWorkers() > 1)
          ? needs.max_slots
          : std::min(needs.max_slots, width);
  const std::optional<Arenas::Lease> lease = arenas_.TryBorrow(
      worker, task->group.priority, needs, max_slots, reserved);
  if (!lease) return false;

  task->group.express = free_seats == 0;
  task->worker = worker;
  task->seats = needs.solitary ? width : lease->slots;
  task->lease = *lease;
  task->started = now;
  task->served = ServedOnJoining(task->group, workers_[worker].tasks);
  task->submission.job->Start(
      {lease->state.data(), lease->bulk.data(), lease->slots});
  --queued_[static_cast<int>(task->group.priority)];
  TaskList& tasks = workers_[worker].tasks;
  tasks.splice(tasks.end(), queue_, task);
  if (task->passed_over) ++epoch_;  // It may have held a reservation.
  return true;
}

// The most that any task with memory in the range has left to run.
absl::Duration Scheduler::TimeToDrain(Range range) const {
  absl::Duration longest;
  for (const Worker& worker : workers_) {
    for (const Task& task : worker.tasks) {
      if (!arenas_.Overlaps(task.lease, range)) continue;
      longest = std::max(longest, task.time_left());
    }
  }
  return longest;
}

bool Scheduler::FreeWorkerHasYetToLook() const {
  return std::ranges::any_of(workers_, [&](const Worker& worker) {
    return worker.tasks.empty() && worker.seen_epoch != epoch_;
  });
}

}  // namespace saltern::pool
