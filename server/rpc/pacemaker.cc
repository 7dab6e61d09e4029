#include "server/rpc/pacemaker.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>

#include "absl/synchronization/notification.h"

namespace saltern::rpc {

// With no credentials, a channel connects to nothing and fails every call. The
// failures reach their callbacks through the same threads as the server's
// calls.
Pacemaker::Pacemaker() : channel_(grpc::CreateChannel("", nullptr)) {}

void Pacemaker::Beat() const {
  const grpc::Slice empty;
  const grpc::ByteBuffer request(&empty, 1);
  grpc::ByteBuffer response;
  grpc::ClientContext context;
  absl::Notification failed;
  grpc::GenericStub(channel_).UnaryCall(
      &context, "/beat", {}, &request, &response,
      [&](const grpc::Status&) { failed.Notify(); });
  failed.WaitForNotification();
}

}  // namespace saltern::rpc
