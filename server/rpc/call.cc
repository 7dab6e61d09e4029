#include "server/rpc/call.h"

#include <google/protobuf/io/coded_stream.h>
#include <grpc/support/time.h>
#include <grpcpp/support/proto_buffer_reader.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "server/refusal.h"

namespace saltern::rpc {
namespace {

using absl::ToDoubleMilliseconds;
using google::protobuf::io::CodedOutputStream;

// For refusals that name none of their own.
constexpr absl::Duration kDefaultPushback = absl::Milliseconds(20);

// A caller's timer starts before ours, so its cancellation at the deadline
// arrives a little early.
constexpr absl::Duration kDeadlineSlack = absl::Milliseconds(20);

// A timeout may be 11,000 years, and context.deadline() wraps in the year 2262.
absl::Time DeadlineOf(const grpc::CallbackServerContext& context) {
  const gpr_timespec deadline = context.raw_deadline();
  if (gpr_time_cmp(deadline, gpr_inf_future(deadline.clock_type)) == 0) {
    return absl::InfiniteFuture();
  }
  const gpr_timespec left =
      gpr_time_sub(deadline, gpr_now(deadline.clock_type));
  return pool::Now() + absl::Seconds(left.tv_sec) +
         absl::Nanoseconds(left.tv_nsec);
}

// The slices are this call's own parts of the connection's read buffers.
void WipeAndFree(grpc::ByteBuffer& bytes) {
  std::vector<grpc::Slice> slices;
  if (!bytes.Dump(&slices).ok()) return;
  for (const grpc::Slice& slice : slices) {
    Wipe(const_cast<uint8_t*>(slice.begin()), slice.size());
  }
  bytes.Clear();
}

bool Parse(grpc::ByteBuffer& bytes, google::protobuf::Message& message) {
  grpc::ProtoBufferReader reader(&bytes);
  return reader.status().ok() && message.ParseFromZeroCopyStream(&reader);
}

}  // namespace

Call::Call(CallScope& scope, metrics::Method method,
           grpc::CallbackServerContext& context, grpc::ByteBuffer& response)
    : scope_(scope),
      method_(method),
      context_(context),
      response_(response),
      start_(pool::Now()),
      deadline_(DeadlineOf(context)) {}

bool Call::Accept(const grpc::ByteBuffer& bytes,
                  google::protobuf::Message& request) {
  // gRPC passes the request as const, but never looks at it again.
  auto& own_bytes = const_cast<grpc::ByteBuffer&>(bytes);
  entered_ = scope_.ledger.Enter();
  const bool parsed = entered_ && Parse(own_bytes, request);
  WipeAndFree(own_bytes);
  if (!entered_) {
    Fail(DrainingRefusal());
  } else if (!parsed) {
    Fail(Refusal(
        Reason::kBadParameter,
        absl::StrCat("the request is not a valid ", request.GetTypeName(),
                     "; string fields must be UTF-8")));
  }
  return parsed;
}

bool Call::Charge(size_t size_bytes) {
  if (!scope_.ledger.Charge(size_bytes)) {
    Fail(Refusal(Reason::kOverloaded,
                 "requests and replies in flight fill --max_message_memory"));
    return false;
  }
  charged_bytes_ += size_bytes;
  return true;
}

void Call::NoteJob(pool::Priority priority,
                   const std::optional<pool::Report>& job) {
  if (!job) return;
  scope_.metrics.RecordJob(priority, *job);
  job_ = *job;
}

void Call::NoteUpgrade(const std::optional<pool::Report>& job) {
  if (!job) return;
  scope_.metrics.RecordJob(pool::Priority::kPassword, *job);
  upgrade_ = job->queued + job->ran;
}

void Call::Reply(const google::protobuf::Message& response) {
  const grpc::Slice slice(response.SerializeAsString());
  response_ = grpc::ByteBuffer(&slice, 1);
  End(absl::OkStatus());
}

void Call::Reply(Secret bytes) {
  // Field 1, of the length-delimited type; then the length.
  uint8_t header[6] = {1 << 3 | 2};
  const uint8_t* header_end =
      CodedOutputStream::WriteVarint32ToArray(bytes.size(), header + 1);
  auto* owned = new Secret(std::move(bytes));
  const grpc::Slice slices[] = {
      grpc::Slice(header, header_end - header),
      grpc::Slice(
          owned->mutable_bytes().data(), owned->size(),
          [](void* secret) { delete static_cast<Secret*>(secret); }, owned)};
  response_ = grpc::ByteBuffer(slices, owned->size() > 0 ? 2 : 1);
  End(absl::OkStatus());
}

void Call::Fail(absl::Status status) {
  if (absl::IsCancelled(status) && pool::Now() + kDeadlineSlack >= deadline_) {
    status = absl::DeadlineExceededError("the deadline passed");
  }
  // Trailers alone: clients do not retry a call that has sent headers.
  if (const auto reason = ReasonOf(status)) {
    context_.AddTrailingMetadata("saltern-reason",
                                 std::string(ReasonName(*reason)));
  }
  if (absl::IsUnavailable(status)) {
    const int64_t millis = absl::ToInt64Milliseconds(
        PushbackOf(status).value_or(kDefaultPushback));
    context_.AddTrailingMetadata("grpc-retry-pushback-ms",
                                 std::to_string(std::max<int64_t>(millis, 1)));
  }
  End(status);
}

void Call::End(const absl::Status& status) {
  status_ = status;
  duration_ = pool::Now() - start_ - held_;
  scope_.metrics.RecordCall(method_, status, duration_);
  // The two libraries number their codes alike.
  Finish(grpc::Status(static_cast<grpc::StatusCode>(status.code()),
                      std::string(status.message())));
}

void Call::LogIfNotable() const {
  const bool slow = scope_.slow_call_time > absl::ZeroDuration() &&
                    duration_ >= scope_.slow_call_time;
  const bool warn =
      (slow || absl::IsInternal(status_)) && scope_.slow_call_throttle.Pass();
  const auto level = warn ? spdlog::level::warn : spdlog::level::debug;
  if (!spdlog::should_log(level)) return;
  spdlog::log(
      level,
      "{} method={} total_ms={:.1f} queued_ms={:.1f} ran_ms={:.1f} "
      "upgrade_ms={:.1f} held_ms={:.1f} algorithm={} kernel={} status={}{}{}",
      slow ? "slow call" : "call", MethodName(method_),
      ToDoubleMilliseconds(duration_ + held_),
      ToDoubleMilliseconds(job_.queued), ToDoubleMilliseconds(job_.ran),
      ToDoubleMilliseconds(upgrade_), ToDoubleMilliseconds(held_),
      job_.algorithm, job_.kernel, absl::StatusCodeToString(status_.code()),
      status_.ok() ? "" : ": ", std::string(status_.message()));
}

// This runs on one of gRPC's threads, so a slow log never stalls a worker.
void Call::OnDone() {
  LogIfNotable();
  if (entered_) scope_.ledger.Leave(charged_bytes_);
  delete this;
}

}  // namespace saltern::rpc
