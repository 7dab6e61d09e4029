// saltern: the command-line client of salternd.

#include <malloc.h>
#include <sys/resource.h>

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/time/time.h"
#include "client/cpp/cli/commands.h"
#include "client/cpp/cli/io.h"

namespace saltern::cli {
namespace {

constexpr char kHelp[] = R"(Usage: saltern COMMAND [FLAG...]

  hash                Print a new hash of the password.
      --max_hash_length=N
  verify HASH         Check the password. Put HASH in single quotes.
      --max_hash_length=N  --skip_upgrade
  status              Describe the server.
      --json
  health              Print SERVING or NOT_SERVING.
  derive KDF          Print a key derived from the password, in hex.
      --salt=TEXT | --salt_hex=HEX | --salt_file=PATH  [--length=32] [--raw]
      argon2id, argon2i, argon2d: --memory_kib=N --passes=N --lanes=N
          [--argon2_version=19] [--secret_file=PATH] [--associated_data_hex=HEX]
      scrypt: --n=N --r=N --p=N [--mixer=salsa] [--hash=sha256]
      pbkdf2: --iterations=N [--hash=sha256]
  digest sha256|hash160 [FILE]
                      Print the digest of FILE, or of each message in it.
      [--message_length=N [--stride=N] | --hex_lines] [--raw]
  keystream chacha|salsa [FILE]
                      XOR FILE with a keystream. This is unauthenticated.
      --key_file=PATH --nonce_hex=HEX [--rounds=20] [--counter=0]

The password comes from a prompt or standard input. A byte-order mark and one
final newline or CRLF are dropped, unless --exact is given.

For every command; each can also be a variable, such as SALTERN_ADDRESS:
  --address=127.0.0.1:50051   HOST:PORT or unix:PATH
  --timeout=5s                For each call; derive waits 5m
  --tls_ca=PATH  --tls_cert=PATH  --tls_key=PATH  --tls_server_name=NAME

Exit status: 0 success or match, 1 mismatch or not serving, 2 error.
)";

constexpr std::string_view kSwitches[] = {
    "exact", "help", "hex_lines", "json", "raw", "skip_upgrade", "version"};

struct Command {
  std::string_view name;
  Outcome (*run)(Arguments&, const client::Client&);
  absl::Duration timeout = client::Options().timeout;
};

client::Options TakeOptions(Arguments& arguments, absl::Duration timeout) {
  const auto setting = [&arguments](const std::string& name) {
    const char* variable =
        std::getenv(("SALTERN_" + absl::AsciiStrToUpper(name)).c_str());
    const std::optional<std::string> flag = arguments.Text(name);
    // A script's unset variable must not turn TLS off or change the server.
    if (flag == "") arguments.Fail("--" + name + " needs a value");
    return flag.value_or(variable ? variable : "");
  };
  const std::string duration = setting("timeout");
  if (!duration.empty() && !absl::ParseDuration(duration, &timeout)) {
    arguments.Fail("--timeout must be a duration, such as 5s or 250ms");
  }
  return {.address = setting("address"),
          .timeout = timeout,
          .tls_ca = setting("tls_ca"),
          .tls_cert = setting("tls_cert"),
          .tls_key = setting("tls_key"),
          .tls_server_name = setting("tls_server_name")};
}

Outcome Run(Arguments& arguments) {
  const Command commands[] = {{"hash", Hash},
                              {"verify", Verify},
                              {"status", Status},
                              {"health", Health},
                              {"derive", Derive, absl::Minutes(5)},
                              {"digest", Digest},
                              {"keystream", Keystream}};
  const std::string name = arguments.Operand().value_or("");
  if (arguments.Switch("help") || name == "help") {
    // `saltern verify "$hash"` must not exit 0 because $hash is "--help".
    if (name == "verify") return absl::InvalidArgumentError(kHelp);
    return Conclude(Write(kHelp));
  }
  if (name.empty() && arguments.Switch("version")) {
    return Conclude(Write("saltern " SALTERN_VERSION "\n"));
  }
  for (const Command& command : commands) {
    if (command.name != name) continue;
    const auto client =
        client::Client::Create(TakeOptions(arguments, command.timeout));
    if (!client.ok()) return client.status();
    return command.run(arguments, *client);
  }
  arguments.Fail(name.empty() ? "COMMAND is required" : "unknown command");
  return arguments.Finish();
}

void PrepareProcess() {
  const rlimit no_core_dump = {};
  setrlimit(RLIMIT_CORE, &no_core_dump);
  // By default each large request and reply is given back to the kernel and
  // faulted in again.
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
}

}  // namespace
}  // namespace saltern::cli

int main(int argc, char** argv) {
  saltern::cli::PrepareProcess();
  saltern::cli::Arguments arguments({argv + 1, argv + argc},
                                    saltern::cli::kSwitches);
  const saltern::cli::Outcome outcome = saltern::cli::Run(arguments);
  if (outcome.ok()) return static_cast<int>(*outcome);

  std::string message(outcome.status().message());
  const std::string reason = saltern::client::ReasonOf(outcome.status());
  if (!reason.empty()) message += " (" + reason + ")";
  std::fprintf(stderr, "saltern: %s\n", message.c_str());
  return 2;
}
