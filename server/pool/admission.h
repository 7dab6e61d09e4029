// Whether a job can still succeed. Refusing early costs the caller one retry;
// running a job that will be late costs everyone behind it.

#ifndef SALTERN_SERVER_POOL_ADMISSION_H_
#define SALTERN_SERVER_POOL_ADMISSION_H_

#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "server/pool/task.h"

namespace saltern::pool {

// The dearest task that a Forecast refused for want of room, in the last minute
// and since the pool last had room.
class DearestRefusal {
 public:
  void Note(const Task& task);
  // A task has found room, so any overload is over.
  void Forget(absl::Time now);

  // Its time alone, if `task` should leave room for it. Zero if there is none,
  // or if the pool had room more recently than `task` is willing to wait: that
  // is only a burst, which may use the whole queue.
  absl::Duration CostFor(const Task& task, absl::Duration max_queue_time) const;

 private:
  Cost cost_;
  absl::Time until_ = absl::InfinitePast();
  absl::Time had_room_ = absl::InfinitePast();
};

// Adds up the work that stands between a new task and its end.
class Forecast {
 public:
  // `dearest_refused` is a result of DearestRefusal::CostFor. Unless it is
  // zero, the pool is taken to be overloaded.
  Forecast(const Task& task, int workers, absl::Duration dearest_refused)
      : task_(task), workers_(workers), dearest_refused_(dearest_refused) {}

  // Counts a task that is queued or running.
  void Add(const Task& other);

  // Whether the task would start at once, and none that it competes with waits.
  bool HasRoom() const { return !any_queued_ && HasSeat(); }

  // Whether the task is worth queueing.
  absl::Status Check(absl::Duration max_queue_time) const;

 private:
  // Tasks whose steps alternate with those of the new one.
  struct Rival {
    Group group;
    int tasks = 0;
    absl::Duration work;   // If their lanes were full.
    absl::Duration alone;  // If each had its steps to itself.
    bool lasts = false;    // Whether more will arrive as fast as they end.
  };

  // How long the task would be queued.
  absl::Duration Wait() const;
  // How much later than on an idle pool it would end, if it took `alone` there.
  absl::Duration Delay(absl::Duration alone) const;
  // Whether the dearest refused task, in its place, would end within `time`.
  // Judged only by their own cost, cheap tasks would keep the queue too long
  // for a dear one ever to join.
  bool DearestWouldEndIn(absl::Duration time) const;
  // What rivals add while the task's group runs for `own`.
  absl::Duration LostToRivals(absl::Duration own) const;
  // Whether its group has room for it now.
  bool HasSeat() const;
  bool overloaded() const { return dearest_refused_ > absl::ZeroDuration(); }

  const Task& task_;
  const int workers_;
  const absl::Duration dearest_refused_;

  bool any_queued_ = false;

  // The others in its own group: how many, and the workers that they fill.
  int peers_ = 0;
  double filled_ = 0;
  absl::Duration ahead_;  // The work of those that it cannot overtake.
  // The least time alone of those that will go on arriving.
  absl::Duration cheapest_lasting_ = absl::InfiniteDuration();
  Rival overtaken_{task_.group};

  std::vector<Rival> rivals_;
};

// CANCELLED or DEADLINE_EXCEEDED if the caller has stopped waiting.
absl::Status CheckPatience(const Task& task, absl::Time now);

// Whether a queued task is still worth starting.
absl::Status CheckQueued(const Task& task, absl::Time now,
                         absl::Duration max_queue_time);

// An OVERLOADED refusal, with a pushback that suits a queue `delay` long.
absl::Status Overloaded(const std::string& message, absl::Duration delay);

}  // namespace saltern::pool

#endif  // SALTERN_SERVER_POOL_ADMISSION_H_
