#include "server/pool/admission.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "server/refusal.h"

namespace saltern::pool {
namespace {

// Estimates are stretched by this much, so that what is admitted ends in time
// although the machine's speed wanders.
constexpr double kCaution = 1.25;

// A wait is long if it takes this much of the time to the deadline.
constexpr double kLongWait = 1.0 / 8;

// Long enough for someone who was refused to try again.
constexpr absl::Duration kRefusalMemory = absl::Minutes(1);

bool HasDeadline(const Task& task) {
  return task.submission.patience.deadline != absl::InfiniteFuture();
}

std::string Millis(absl::Duration duration) {
  return absl::StrCat(absl::ToInt64Milliseconds(duration), " ms");
}

}  // namespace

void DearestRefusal::Note(const Task& task) {
  const absl::Duration alone = task.cost.alone();
  // No room would help a task that is too long for its deadline.
  if (task.submitted + alone > task.submission.patience.deadline) return;
  if (task.submitted < until_ && alone < cost_.alone()) return;
  cost_ = task.cost;
  until_ = task.submitted + kRefusalMemory;
}

void DearestRefusal::Forget(absl::Time now) {
  until_ = absl::InfinitePast();
  had_room_ = now;
}

absl::Duration DearestRefusal::CostFor(const Task& task,
                                       absl::Duration max_queue_time) const {
  const absl::Time now = task.submitted;
  const absl::Duration patience = HasDeadline(task)
                                      ? task.submission.patience.deadline - now
                                      : max_queue_time;
  const bool overloaded = now < until_ && now - had_room_ > patience;
  return overloaded ? cost_.alone() : absl::ZeroDuration();
}

void Forecast::Add(const Task& other) {
  if (other.answered() || other.group.priority > task_.group.priority) return;
  const absl::Duration work = other.cost.share() * other.fraction_left();
  const absl::Duration alone = other.time_left();
  const bool queued = other.worker < 0;
  any_queued_ |= queued;
  // Under overload, what has a queue now will go on arriving.
  const bool lasts = overloaded() && queued;
  Group group = other.group;
  group.express = false;
  // Passwords leave primitives the same turns however many groups they form.
  if (group.priority < task_.group.priority)
    group = {.priority = group.priority};

  Rival* rival = &overtaken_;
  if (group == task_.group) {
    ++peers_;
    if (lasts) cheapest_lasting_ = std::min(cheapest_lasting_, alone);
    filled_ += 1 / other.cost.company();
    if (other.yields_to() < task_.cost.alone()) {
      ahead_ += work;
      return;
    }
  } else {
    const auto known = std::ranges::find(rivals_, group, &Rival::group);
    rival =
        known != rivals_.end() ? &*known : &rivals_.emplace_back(Rival{group});
  }
  ++rival->tasks;
  rival->work += work;
  rival->alone += alone;
  rival->lasts |= lasts && rival != &overtaken_;
}

bool Forecast::HasSeat() const {
  constexpr double kRounding = 1e-6;
  return filled_ + 1 / task_.cost.company() <= workers_ + kRounding;
}

absl::Duration Forecast::LostToRivals(absl::Duration own) const {
  // Groups take turns, so a rival runs for as long as this task's group does,
  // or until it has finished; but only on as many workers as it has tasks.
  const auto lost_to = [&](const Rival& rival) {
    const int turns =
        rival.group.priority < task_.group.priority ? kPasswordShare : 1;
    const int spread = std::min(rival.tasks, workers_);
    if (rival.lasts) return own * turns * spread;
    // A few tasks leave lanes empty, and take no less time for that.
    const absl::Duration work =
        std::max(rival.work, rival.alone * spread / std::max(rival.tasks, 1));
    return std::min(work, own * turns * spread);
  };
  absl::Duration lost;
  if (!HasSeat()) lost = lost_to(overtaken_);
  for (const Rival& rival : rivals_) lost += lost_to(rival);
  return lost / workers_;
}

absl::Duration Forecast::Wait() const {
  // The last of those ahead still run when it starts.
  const absl::Duration each = ahead_ / std::max(peers_ - overtaken_.tasks, 1);
  const absl::Duration wait =
      ahead_ / workers_ - each * (task_.cost.company() - 1);
  if (HasSeat() || wait <= absl::ZeroDuration()) return absl::ZeroDuration();
  return wait + LostToRivals(wait);
}

absl::Duration Forecast::Delay(absl::Duration alone) const {
  // With a seat it waits for nobody, and its steps are just wider. Whatever a
  // stall has taught, that is no slower than taking turns with each peer.
  const absl::Duration in_group =
      HasSeat() ? std::clamp((task_.cost.in_company() - alone) * filled_,
                             absl::ZeroDuration(), alone * peers_)
                : ahead_;
  return in_group / workers_ + LostToRivals(in_group / workers_ + alone);
}

bool Forecast::DearestWouldEndIn(absl::Duration time) const {
  absl::Duration dearest = std::max(task_.cost.alone(), dearest_refused_);
  // Tasks that overtake it take every other turn.
  if (cheapest_lasting_ * kExpressRatio <= dearest) dearest *= 2;
  return Delay(dearest) * kCaution + dearest <= time;
}

absl::Status Forecast::Check(absl::Duration max_queue_time) const {
  const absl::Duration wait = Wait();
  if (!HasDeadline(task_)) {
    if (wait <= max_queue_time) return absl::OkStatus();
    return Overloaded(
        absl::StrCat("the queue is about ", Millis(wait),
                     " long; --max_queue_time is ", Millis(max_queue_time)),
        wait);
  }
  const absl::Duration left =
      task_.submission.patience.deadline - task_.submitted;
  const absl::Duration delay = Delay(task_.cost.alone());
  const absl::Duration needed = delay == absl::ZeroDuration()
                                    ? task_.cost.at_best(workers_)
                                    : delay * kCaution + task_.cost.alone();
  if (needed > left) {
    return Overloaded(
        absl::StrCat("this call would take about ", Millis(needed),
                     ", and its deadline is in ", Millis(left)),
        delay);
  }
  if (overloaded() && wait > left * kLongWait && !DearestWouldEndIn(left)) {
    return Overloaded(
        absl::StrCat("the queue is about ", Millis(wait),
                     " long, which leaves no room for costlier calls"),
        delay);
  }
  return absl::OkStatus();
}

absl::Status CheckPatience(const Task& task, absl::Time now) {
  const Patience& patience = task.submission.patience;
  if (now >= patience.deadline) {
    return absl::DeadlineExceededError("the deadline passed");
  }
  if (patience.cancelled.stop_requested()) {
    return absl::CancelledError("the caller cancelled");
  }
  return absl::OkStatus();
}

absl::Status CheckQueued(const Task& task, absl::Time now,
                         absl::Duration max_queue_time) {
  if (absl::Status status = CheckPatience(task, now); !status.ok())
    return status;
  if (!task.passed_over) return absl::OkStatus();
  const absl::Duration needed =
      task.crowded ? task.cost.in_company() : task.cost.alone();
  const absl::Time start_by =
      HasDeadline(task) ? task.submission.patience.deadline - needed * kCaution
                        : task.submitted + max_queue_time;
  if (now <= start_by) return absl::OkStatus();
  const absl::Duration waited = now - task.submitted;
  return Overloaded(
      absl::StrCat("no worker had room in time; waited ", Millis(waited)),
      waited);
}

absl::Status Overloaded(const std::string& message, absl::Duration delay) {
  // Soon enough to try another replica within the deadline.
  return Refusal(
      Reason::kOverloaded, message,
      std::clamp(delay / 4, absl::Milliseconds(10), absl::Seconds(1)));
}

}  // namespace saltern::pool
