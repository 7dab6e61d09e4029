#include <optional>
#include <string>
#include <utility>

#include "client/cpp/cli/commands.h"
#include "client/cpp/cli/hex.h"
#include "client/cpp/cli/io.h"
#include "client/cpp/cli/password_input.h"
#include "client/cpp/cli/primitives.h"

namespace saltern::cli {
namespace {

// primitive.proto's limit on a salt or a secret.
constexpr size_t kMaxFileBytes = 65536;

// Empty if the flag is absent.
std::string FileContents(Arguments& arguments, const std::string& flag,
                         const std::optional<std::string>& path) {
  if (!path) return {};
  if (*path == "-") {
    arguments.Fail(flag + " cannot be standard input, which is the password");
    return {};
  }
  absl::StatusOr<std::string> bytes = ReadSmallFile(*path, flag, kMaxFileBytes);
  if (bytes.ok()) return *std::move(bytes);
  arguments.Fail(std::string(bytes.status().message()));
  return {};
}

std::string TakeSalt(Arguments& arguments) {
  const std::optional<std::string> text = arguments.Text("salt");
  const std::optional<std::string> hex = arguments.Hex("salt_hex");
  const std::optional<std::string> path = arguments.Text("salt_file");
  if (text.has_value() + hex.has_value() + path.has_value() != 1) {
    arguments.Missing("exactly one of --salt, --salt_hex and --salt_file");
  }
  if (text) return *text;
  return hex ? *hex : FileContents(arguments, "--salt_file", path);
}

v1::HashFunction TakeHash(Arguments& arguments) {
  return Choose<v1::HashFunction>(arguments, "--hash",
                                  arguments.Text("hash").value_or("sha256"));
}

void TakeArgon2(Arguments& arguments, v1::Argon2Variant variant,
                v1::Argon2& argon2) {
  argon2.set_variant(variant);
  argon2.set_version(arguments.Number("argon2_version", 19));
  argon2.set_memory_kib(arguments.Number("memory_kib"));
  argon2.set_passes(arguments.Number("passes"));
  argon2.set_lanes(arguments.Number("lanes"));
  argon2.set_associated_data(arguments.Hex("associated_data_hex").value_or(""));
  argon2.set_secret(
      FileContents(arguments, "--secret_file", arguments.Text("secret_file")));
}

// Costs have no defaults: a key must come out the same in every release.
void TakeKdf(Arguments& arguments, v1::DeriveKeyRequest& request) {
  const std::string kdf = arguments.Operand().value_or("");
  if (kdf == "argon2id") {
    TakeArgon2(arguments, v1::ARGON2_VARIANT_ID, *request.mutable_argon2());
  } else if (kdf == "argon2i") {
    TakeArgon2(arguments, v1::ARGON2_VARIANT_I, *request.mutable_argon2());
  } else if (kdf == "argon2d") {
    TakeArgon2(arguments, v1::ARGON2_VARIANT_D, *request.mutable_argon2());
  } else if (kdf == "scrypt") {
    v1::Scrypt& scrypt = *request.mutable_scrypt();
    scrypt.set_n(arguments.Number<uint64_t>("n"));
    scrypt.set_r(arguments.Number("r"));
    scrypt.set_p(arguments.Number("p"));
    scrypt.set_mixer(Choose<v1::Mixer>(
        arguments, "--mixer", arguments.Text("mixer").value_or("salsa")));
    scrypt.set_hash(TakeHash(arguments));
  } else if (kdf == "pbkdf2") {
    request.mutable_pbkdf2()->set_hash(TakeHash(arguments));
    request.mutable_pbkdf2()->set_iterations(arguments.Number("iterations"));
  } else {
    arguments.Fail(
        "KDF must be one of argon2id, argon2i, argon2d, scrypt, pbkdf2");
  }
}

}  // namespace

Outcome Derive(Arguments& arguments, const client::Client& client) {
  v1::DeriveKeyRequest request;
  TakeKdf(arguments, request);
  std::optional<ScopedWipe> wipe_secret;
  if (request.has_argon2()) {
    wipe_secret.emplace(*request.mutable_argon2()->mutable_secret());
  }
  request.set_salt(TakeSalt(arguments));
  request.set_length(arguments.Number("length", 32));
  const bool exact = arguments.Switch("exact");
  const bool raw = arguments.Switch("raw");
  if (absl::Status usage = arguments.Finish(); !usage.ok()) return usage;

  if (const auto limits = AskForLimits(client); !limits.ok()) {
    return limits.status();
  }
  absl::StatusOr<std::string> password = ReadPassword(exact);
  if (!password.ok()) return password.status();
  request.set_password(*password);
  const ScopedWipe wipe_password(*password);
  const ScopedWipe wipe_request(*request.mutable_password());

  absl::StatusOr<std::string> key = client.DeriveKey(request);
  if (!key.ok()) return key.status();
  const ScopedWipe wipe_key(*key);
  if (raw) return Conclude(Write(*key));
  std::string line = HexLines(*key, key->size());
  const ScopedWipe wipe_line(line);
  return Conclude(Write(line));
}

}  // namespace saltern::cli
