// Keeps gRPC's polling threads awake.
//
// In gRPC 1.51, a thread that has had no event for a second sleeps for 100 ms.
// On a quiet server they all do, and one call in eleven waits for them. The
// thread that takes an event starts its second afresh, so a steady beat of
// events always leaves one listening.

#ifndef SALTERN_SERVER_RPC_PACEMAKER_H_
#define SALTERN_SERVER_RPC_PACEMAKER_H_

#include <memory>

#include "absl/time/time.h"

namespace grpc {
class Channel;
}  // namespace grpc

namespace saltern::rpc {

class Pacemaker {
 public:
  static constexpr absl::Duration kInterval = absl::Milliseconds(500);

  Pacemaker();

  // Call every kInterval. Does no I/O, and returns once a thread has woken.
  void Beat() const;

 private:
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace saltern::rpc

#endif  // SALTERN_SERVER_RPC_PACEMAKER_H_
