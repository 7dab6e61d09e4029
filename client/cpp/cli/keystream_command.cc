#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "client/cpp/cli/commands.h"
#include "client/cpp/cli/hex.h"
#include "client/cpp/cli/io.h"
#include "client/cpp/cli/pipeline.h"
#include "client/cpp/cli/primitives.h"

namespace saltern::cli {
namespace {

constexpr size_t kKeyBytes = 32;
constexpr size_t kBlockBytes = 64;

absl::StatusOr<std::string> ReadKey(const std::string& path) {
  // Room for any whitespace around the digits.
  constexpr size_t kMaxFileBytes = 8192;
  auto contents = ReadSmallFile(path, "--key_file", kMaxFileBytes);
  if (!contents.ok() || contents->size() == kKeyBytes) return contents;
  const ScopedWipe wipe_contents(*contents);
  std::string key;
  const ScopedWipe wipe_key(key);
  if (FromHex(Trimmed(*contents), key) && key.size() == kKeyBytes) {
    return std::string(key);
  }
  return absl::InvalidArgumentError(
      "--key_file must hold 32 bytes, or 64 hex digits");
}

// `first` lacks its key and data.
absl::Status Stream(const client::Client& client, size_t call_blocks,
                    const v1::ApplyKeystreamRequest& first,
                    const std::string& key, Input& input) {
  uint64_t blocks_sent = 0;
  return RunPipeline(input, [&]() -> absl::StatusOr<Call> {
    absl::StatusOr<std::string> data = input.Read(call_blocks * kBlockBytes);
    if (!data.ok()) return data.status();
    // Even empty input makes one call, so that the parameters are checked.
    if (data->empty() && blocks_sent > 0) return Call();
    // The server cannot see a wrap that falls between two calls.
    if (blocks_sent > UINT64_MAX - first.counter()) {
      return absl::InvalidArgumentError("the counter would wrap");
    }
    v1::ApplyKeystreamRequest request = first;
    request.set_counter(first.counter() + blocks_sent);
    request.set_data(*std::move(data));
    blocks_sent += call_blocks;
    return Call([&client, &key, request = std::move(request)]() mutable {
      request.set_key(key);
      const ScopedWipe wipe(*request.mutable_key());
      return client.ApplyKeystream(request);
    });
  });
}

}  // namespace

Outcome Keystream(Arguments& arguments, const client::Client& client) {
  v1::ApplyKeystreamRequest request;
  request.set_cipher(Choose<v1::Cipher>(arguments, "CIPHER",
                                        arguments.Operand().value_or("")));
  const std::string path = arguments.Operand().value_or("-");
  const std::optional<std::string> key_path = arguments.Text("key_file");
  if (!key_path) arguments.Missing("--key_file");
  if (key_path == "-" && path == "-") {
    arguments.Fail("the key and the data cannot both be standard input");
  }
  const std::optional<std::string> nonce = arguments.Hex("nonce_hex");
  if (!nonce) arguments.Missing("--nonce_hex");
  request.set_rounds(arguments.Number("rounds", 20));
  request.set_counter(arguments.Number<uint64_t>("counter", 0));
  if (absl::Status usage = arguments.Finish(); !usage.ok()) return usage;

  absl::StatusOr<std::string> key = ReadKey(*key_path);
  if (!key.ok()) return key.status();
  const ScopedWipe wipe(*key);
  request.set_nonce(*nonce);

  const absl::StatusOr<CallLimits> limits = AskForLimits(client);
  if (!limits.ok()) return limits.status();
  Input input(path, "FILE");
  return Conclude(
      Stream(client, limits->data_bytes / kBlockBytes, request, *key, input));
}

}  // namespace saltern::cli
