// salternd: the server, and the commands that run without one.

#include <spdlog/spdlog.h>

#include <cstdlib>
#include <iostream>

#include "server/daemon/command_line.h"
#include "server/daemon/commands.h"
#include "server/daemon/daemon.h"
#include "server/daemon/logging.h"
#include "server/daemon/process.h"
#include "server/offline/commands.h"

namespace saltern::daemon {
namespace {

absl::Status RunServer() {
  const absl::StatusOr<ServerConfig> config = ReadServerFlags();
  return config.ok() ? Serve(*config) : config.status();
}

absl::StatusOr<int> Run(std::vector<std::string> arguments) {
  const auto words = ParseCommandLine(std::move(arguments));
  if (!words.ok()) return words.status();
  if (words->size() > 1) {
    return absl::InvalidArgumentError("unexpected argument \"" + (*words)[1] +
                                      "\"; see --help");
  }
  // For commands too, whose output spdlog's default logger would join.
  if (absl::Status status = StartLogging(); !status.ok()) return status;
  if (!words->empty()) return RunCommand(words->front());

  const absl::Status status = RunServer();
  if (status.ok()) return EXIT_SUCCESS;
  spdlog::error("{}", std::string(status.message()));
  return EXIT_FAILURE;
}

}  // namespace
}  // namespace saltern::daemon

int main(int argc, char** argv) {
  saltern::daemon::ForbidCoreDumps();
  const absl::StatusOr<int> exit_status =
      saltern::daemon::Run({argv, argv + argc});
  if (exit_status.ok()) return *exit_status;
  std::cerr << "salternd: " << exit_status.status().message() << '\n';
  return saltern::offline::kFailure;
}
