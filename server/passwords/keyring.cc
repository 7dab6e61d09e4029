#include "server/passwords/keyring.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace saltern::passwords {
namespace {

constexpr size_t kMaxFileBytes = 64 << 10;  // A thousand keys.

// Words are never quoted: in a jumbled line, any of them may be the key.
absl::StatusOr<Key> ParseKey(const std::vector<absl::string_view>& words) {
  if (words.size() < 2 || words.size() > 3) {
    return absl::InvalidArgumentError(
        "expected ID BASE64KEY, as salternd keygen writes, and perhaps "
        "open-only");
  }
  const std::string_view id(words[0].data(), words[0].size());
  if (!IsKeyId(id)) {
    return absl::InvalidArgumentError(
        absl::StrCat("the id must be ", kKeyIdRule));
  }
  std::string decoded;
  const bool is_base64 = absl::Base64Unescape(words[1], &decoded);
  Secret secret = Secret::TakeFrom(decoded);
  if (!is_base64 || secret.size() != kKeyBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("the key must be ", kKeyBytes, " bytes in base64"));
  }
  const bool open_only = words.size() == 3;
  if (open_only && words[2] != "open-only") {
    return absl::InvalidArgumentError("only open-only may follow the key");
  }
  Siv cipher(secret.bytes());
  return Key{std::string(id), std::move(secret), std::move(cipher), open_only};
}

// Not through a stream, whose buffer would keep a copy of the keys.
absl::StatusOr<Secret> ReadSecretFile(const std::filesystem::path& path) {
  const auto failure = [] {
    return absl::FailedPreconditionError(std::strerror(errno));
  };
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return failure();
  const absl::Cleanup close_file = [file] { close(file); };

  Secret buffer(kMaxFileBytes + 1);
  for (MutableBytes room = buffer.mutable_bytes(); !room.empty();) {
    const ssize_t count = read(file, room.data(), room.size());
    if (count < 0) return failure();
    if (count == 0) {
      return Secret(buffer.bytes().first(buffer.size() - room.size()));
    }
    room = room.subspan(count);
  }
  return absl::InvalidArgumentError("the file is larger than 64 KiB");
}

}  // namespace

bool IsKeyId(std::string_view text) {
  return !text.empty() && text.size() <= kMaxKeyIdLength &&
         std::ranges::all_of(text, [](char c) {
           return absl::ascii_isalnum(c) || c == '.' || c == '_' || c == '-';
         });
}

absl::StatusOr<Keyring> Keyring::Parse(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) {
    return absl::InvalidArgumentError(
        "the file holds NUL bytes; save it as UTF-8 text");
  }
  Keyring keyring;
  int number = 0;
  for (absl::string_view line :
       absl::StrSplit(absl::string_view(text.data(), text.size()), '\n')) {
    ++number;
    // On any line, since keyrings are put together with cat.
    line = absl::StripPrefix(line, "\xEF\xBB\xBF");
    // Or a comment could swallow the keys after it.
    if (absl::StrContains(absl::StripAsciiWhitespace(line), '\r')) {
      return absl::InvalidArgumentError("lines must end in LF or CRLF, not CR");
    }
    const std::vector<absl::string_view> words =
        absl::StrSplit(line.substr(0, line.find('#')), absl::ByAnyChar(" \t\r"),
                       absl::SkipEmpty());
    if (words.empty()) continue;

    absl::StatusOr<Key> key = ParseKey(words);
    if (key.ok() && keyring.Find(key->id) != nullptr) {
      key = absl::InvalidArgumentError("an earlier line has the same id");
    }
    if (!key.ok()) {
      return absl::InvalidArgumentError(
          absl::StrCat("line ", number, ": ", key.status().message()));
    }
    keyring.keys_.push_back(*std::move(key));
  }
  // More likely a file caught half written than a wish to lock everyone out.
  if (keyring.keys_.empty()) {
    return absl::InvalidArgumentError("the file holds no keys");
  }
  return keyring;
}

absl::StatusOr<Keyring> Keyring::Read(const std::filesystem::path& path) {
  const absl::StatusOr<Secret> file = ReadSecretFile(path);
  absl::StatusOr<Keyring> keyring =
      file.ok() ? Parse(AsText(file->bytes())) : file.status();
  if (keyring.ok()) return keyring;
  return absl::InvalidArgumentError(absl::StrCat(
      "--keyring=", path.string(), ": ", keyring.status().message()));
}

const Key* Keyring::Find(std::string_view id) const {
  const auto key = std::ranges::find(keys_, id, &Key::id);
  return key == keys_.end() ? nullptr : &*key;
}

const Key* Keyring::sealing_key() const {
  const auto key = std::ranges::find(keys_, false, &Key::open_only);
  return key == keys_.end() ? nullptr : &*key;
}

}  // namespace saltern::passwords
