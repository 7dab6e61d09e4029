// Drives the C++ client, as tests/clients/driver.py describes.

#include <cstdio>
#include <cstdlib>
#include <future>
#include <iostream>
#include <list>
#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "client/cpp/client.h"

namespace saltern::client {
namespace {

std::string Failure(const absl::Status& status) {
  if (IsMismatch(status)) return "mismatch\t";
  const std::string reason = "\t" + ReasonOf(status);
  if (absl::IsInvalidArgument(status)) return "invalid" + reason;
  if (absl::IsFailedPrecondition(status)) return "refused" + reason;
  const bool unavailable = absl::IsUnavailable(status) ||
                           absl::IsDeadlineExceeded(status) ||
                           absl::IsCancelled(status);
  return (unavailable ? "unavailable" : "other") + reason;
}

std::string Answer(const Client& client,
                   const std::vector<std::string>& field) {
  const uint32_t width = std::stoul(field[4]);
  if (field[1] == "hash") {
    const auto hash = client.Hash(field[2], width);
    return hash.ok() ? "hash\t" + *hash : Failure(hash.status());
  }
  const auto match = client.Verify(
      field[2], field[3],
      {.skip_upgrade = field[1] == "check", .max_hash_length = width});
  return match.ok() ? "match\t" + match->upgraded_hash
                    : Failure(match.status());
}

void Serve(const Client& client) {
  std::list<std::future<void>> calls;
  for (std::string line; std::getline(std::cin, line);) {
    calls.remove_if([](const std::future<void>& call) {
      return call.wait_for(std::chrono::seconds(0)) ==
             std::future_status::ready;
    });
    calls.push_back(std::async(std::launch::async, [&client, line] {
      const std::vector<std::string> field = absl::StrSplit(line, '\t');
      std::string answer;
      for (int left = std::stoi(field[5]); left > 0; --left) {
        answer = Answer(client, field);
      }
      std::printf("%s\t%s\n", field[0].c_str(), answer.c_str());
      std::fflush(stdout);
    }));
  }
}

}  // namespace
}  // namespace saltern::client

int main(int argc, char** argv) {
  saltern::client::Options options = {
      .address = argv[1],
      .timeout = absl::Milliseconds(std::strtol(argv[2], nullptr, 10))};
  if (argc > 3) {
    options.tls_ca = argv[3];
    options.tls_cert = argv[4];
    options.tls_key = argv[5];
    options.tls_server_name = argv[6];
  }
  const auto client = saltern::client::Client::Create(options);
  if (!client.ok()) {
    std::cerr << client.status() << "\n";
    return 1;
  }
  saltern::client::Serve(*client);
}
