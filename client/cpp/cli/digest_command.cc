#include <openssl/evp.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/cpp/cli/commands.h"
#include "client/cpp/cli/hex.h"
#include "client/cpp/cli/io.h"
#include "client/cpp/cli/pipeline.h"
#include "client/cpp/cli/primitives.h"

namespace saltern::cli {
namespace {

// The most that a listed message adds to a request: a tag and a length.
constexpr size_t kFramingBytes = 4;

// Cuts an input into messages and calls, and writes the digests in order.
class Digester {
 public:
  Digester(const client::Client& client, const CallLimits& limits,
           v1::DigestAlgorithm algorithm, bool raw)
      : client_(client), limits_(limits), algorithm_(algorithm), raw_(raw) {}

  absl::Status WholeFile(Input& input) const {
    absl::StatusOr<std::string> start = input.Read(limits_.data_bytes);
    if (!start.ok()) return start.status();
    const bool fits = start->size() < limits_.data_bytes;
    v1::DigestRequest request;
    request.add_messages(*std::move(start));
    const absl::StatusOr<std::string> output =
        fits ? CallFor(request)() : Locally(request.messages(0), input);
    return output.ok() ? Write(*output) : output.status();
  }

  absl::Status Records(Input& input, size_t length, size_t stride) const {
    if (stride > limits_.data_bytes) {
      return absl::InvalidArgumentError(
          absl::StrCat("a record is over the ", limits_.data_bytes,
                       " bytes that fit in one call"));
    }
    const size_t per_call =
        std::min(limits_.data_bytes / stride, limits_.digest_messages);
    return RunPipeline(input, [&]() -> absl::StatusOr<Call> {
      absl::StatusOr<std::string> packed = input.Read(per_call * stride);
      if (!packed.ok()) return packed.status();
      const size_t size = packed->size();
      if (size == 0) return Call();
      // The gap after the last message is optional.
      if (size % stride != 0 && size % stride < length) {
        return absl::InvalidArgumentError("FILE ends inside a message");
      }
      v1::DigestRequest request;
      request.set_message_length(length);
      request.set_stride(stride);
      request.set_count((size + stride - 1) / stride);
      request.set_packed(*std::move(packed));
      return CallFor(std::move(request));
    });
  }

  absl::Status Lines(Input& input) const {
    const size_t message_limit = limits_.data_bytes - kFramingBytes;
    size_t line_number = 0;
    // What did not fit in one call starts the next.
    std::string message;
    return RunPipeline(input, [&]() -> absl::StatusOr<Call> {
      v1::DigestRequest request;
      size_t room_bytes = limits_.data_bytes;
      while (std::cmp_less(request.messages_size(), limits_.digest_messages)) {
        if (!message.empty()) {
          if (message.size() + kFramingBytes > room_bytes) break;
          room_bytes -= message.size() + kFramingBytes;
          request.add_messages(std::exchange(message, {}));
        }
        const auto line = input.ReadLine(2 * message_limit + kEditorBytes);
        if (!line.ok()) return line.status();
        if (!*line) break;
        ++line_number;
        if (!FromHex(Trimmed(**line), message)) {
          return absl::InvalidArgumentError(absl::StrCat(
              "line ", line_number, " is not pairs of hex digits"));
        }
        if (message.size() > message_limit) {
          return absl::InvalidArgumentError(
              absl::StrCat("line ", line_number, " is over the ", message_limit,
                           " bytes that fit in one call"));
        }
      }
      return request.messages().empty() ? Call() : CallFor(std::move(request));
    });
  }

 private:
  // Digest keeps no state between calls, so it cannot take a message that is
  // longer than one. A lone message has nothing to gain from its lanes anyway.
  absl::StatusOr<std::string> Locally(const std::string& start,
                                      Input& rest) const {
    const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(
        EVP_MD_CTX_new(), EVP_MD_CTX_free);
    bool ok = EVP_DigestInit(context.get(), EVP_sha256());
    absl::StatusOr<std::string> piece = start;
    for (; piece.ok() && !piece->empty(); piece = rest.Read(start.size())) {
      ok = ok && EVP_DigestUpdate(context.get(), piece->data(), piece->size());
    }
    if (!piece.ok()) return piece.status();
    unsigned char digest[EVP_MAX_MD_SIZE];
    unsigned size = 0;
    ok = ok && EVP_DigestFinal(context.get(), digest, &size);
    if (algorithm_ == v1::DIGEST_ALGORITHM_HASH160) {
      ok = ok &&
           EVP_Digest(digest, size, digest, &size, EVP_ripemd160(), nullptr);
    }
    if (!ok) return absl::InternalError("OpenSSL cannot compute this digest");
    return Output(std::string(digest, digest + size));
  }

  Call CallFor(v1::DigestRequest request) const {
    request.set_algorithm(algorithm_);
    return
        [this, request = std::move(request)]() -> absl::StatusOr<std::string> {
          absl::StatusOr<std::string> digests = client_.Digest(request);
          if (!digests.ok()) return digests;
          return Output(*std::move(digests));
        };
  }

  std::string Output(std::string digests) const {
    if (raw_) return digests;
    return HexLines(digests,
                    algorithm_ == v1::DIGEST_ALGORITHM_HASH160 ? 20 : 32);
  }

  const client::Client& client_;
  const CallLimits limits_;
  const v1::DigestAlgorithm algorithm_;
  const bool raw_;
};

}  // namespace

Outcome Digest(Arguments& arguments, const client::Client& client) {
  const auto algorithm = Choose<v1::DigestAlgorithm>(
      arguments, "ALGORITHM", arguments.Operand().value_or(""));
  const std::string path = arguments.Operand().value_or("-");
  const bool records =
      arguments.Has("message_length") || arguments.Has("stride");
  const uint32_t length = records ? arguments.Number("message_length") : 0;
  const uint32_t stride = arguments.Number("stride", length);
  const bool hex_lines = arguments.Switch("hex_lines");
  const bool raw = arguments.Switch("raw");
  if (records && (length == 0 || stride < length)) {
    arguments.Fail("--message_length must be from 1 to --stride");
  }
  if (records && hex_lines) {
    arguments.Fail("--message_length and --hex_lines exclude each other");
  }
  if (absl::Status usage = arguments.Finish(); !usage.ok()) return usage;

  const absl::StatusOr<CallLimits> limits = AskForLimits(client);
  if (!limits.ok()) return limits.status();
  const Digester digester(client, *limits, algorithm, raw);
  Input input(path, "FILE");
  if (records) return Conclude(digester.Records(input, length, stride));
  if (hex_lines) return Conclude(digester.Lines(input));
  return Conclude(digester.WholeFile(input));
}

}  // namespace saltern::cli
