// The pepper: named keys that seal stored hashes.

#ifndef SALTERN_SERVER_PASSWORDS_KEYRING_H_
#define SALTERN_SERVER_PASSWORDS_KEYRING_H_

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "server/passwords/siv.h"
#include "server/secret.h"

namespace saltern::passwords {

inline constexpr size_t kKeyBytes = Siv::kKeyBytes;

// With the longest id, a sealed hash of the default policy has 120 characters.
inline constexpr size_t kMaxKeyIdLength = 16;
inline constexpr char kKeyIdRule[] = "1 to 16 of A-Z a-z 0-9 . _ -";

// An id that passes is safe in a log, a status or a metric label.
bool IsKeyId(std::string_view text);

struct Key {
  std::string id;
  Secret secret;
  Siv cipher;  // Under `secret`.
  bool open_only = false;
};

// Immutable, and so thread-safe.
class Keyring {
 public:
  // No pepper: seals nothing and opens nothing.
  Keyring() = default;

  // Reads one `ID BASE64KEY [open-only]` a line, and at least one. Skips blank
  // lines and # comments. Errors give a line number, and never part of a key.
  static absl::StatusOr<Keyring> Parse(std::string_view text);
  static absl::StatusOr<Keyring> Read(const std::filesystem::path& path);

  // In the order of the file.
  std::span<const Key> keys() const { return keys_; }

  // Null if there is no such key.
  const Key* Find(std::string_view id) const;

  // The first key that is not open-only, or null: new hashes are not sealed.
  const Key* sealing_key() const;

 private:
  std::vector<Key> keys_;
};

}  // namespace saltern::passwords

#endif  // SALTERN_SERVER_PASSWORDS_KEYRING_H_
