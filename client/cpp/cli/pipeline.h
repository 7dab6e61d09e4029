// Sends an input of any size in calls that overlap, so that neither the server
// nor the command waits for the other.

#ifndef SALTERN_CLIENT_CPP_CLI_PIPELINE_H_
#define SALTERN_CLIENT_CPP_CLI_PIPELINE_H_

#include <functional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "client/cpp/cli/io.h"

namespace saltern::cli {

// Calls the server, beside other calls, and gives the bytes to write.
using Call = std::function<absl::StatusOr<std::string>()>;

// Runs calls a few at a time, and writes their results in order. `next` reads
// a call's worth of `input`, or gives null at the end; it runs on one thread at
// a time, and not after it has ended or failed.
//
// The output and the status are those of making one call at a time: everything
// before the first failure is written, and nothing after it.
absl::Status RunPipeline(Input& input,
                         absl::FunctionRef<absl::StatusOr<Call>()> next);

}  // namespace saltern::cli

#endif  // SALTERN_CLIENT_CPP_CLI_PIPELINE_H_
