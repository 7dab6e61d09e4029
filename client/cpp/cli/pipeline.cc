#include "client/cpp/cli/pipeline.h"

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

namespace saltern::cli {
namespace {

// One for each stage: reading, the network, the server and writing.
constexpr int kCallsInFlight = 4;

// Each thread takes a call from its reading to its writing, so its data stays
// in one cache, and a stalled input holds back no finished output.
class Pipeline {
 public:
  Pipeline(Input& input, absl::FunctionRef<absl::StatusOr<Call>()> next)
      : input_(input), next_(next) {}

  absl::Status Run() {
    std::vector<std::thread> threads;
    for (int i = 1; i < kCallsInFlight; ++i) {
      threads.emplace_back(&Pipeline::Work, this);
    }
    Work();
    for (std::thread& thread : threads) thread.join();
    return status_;
  }

 private:
  void Work() {
    while (true) {
      std::unique_lock reading(read_mutex_);
      if (ended_) return;
      const uint64_t number = started_++;
      const absl::StatusOr<Call> call = next_();
      ended_ = !call.ok() || !*call;
      reading.unlock();

      if (!call.ok()) {
        Finish(number, call.status());
      } else if (*call) {
        Finish(number, (*call)());
      }
    }
  }

  void Finish(uint64_t number, const absl::StatusOr<std::string>& output) {
    std::unique_lock writing(write_mutex_);
    turn_.wait(writing, [&] { return finished_ == number; });
    if (status_.ok()) status_ = output.ok() ? Write(*output) : output.status();
    // That fails `next`, even if it is waiting on a pipe.
    if (!status_.ok()) input_.Cancel();
    ++finished_;
    turn_.notify_all();
  }

  Input& input_;
  const absl::FunctionRef<absl::StatusOr<Call>()> next_;

  std::mutex read_mutex_;
  uint64_t started_ = 0;
  bool ended_ = false;

  std::mutex write_mutex_;
  std::condition_variable turn_;
  uint64_t finished_ = 0;
  absl::Status status_;
};

}  // namespace

absl::Status RunPipeline(Input& input,
                         absl::FunctionRef<absl::StatusOr<Call>()> next) {
  return Pipeline(input, next).Run();
}

}  // namespace saltern::cli
