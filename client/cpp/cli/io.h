// Files and standard streams, whose failures are statuses.

#ifndef SALTERN_CLIENT_CPP_CLI_IO_H_
#define SALTERN_CLIENT_CPP_CLI_IO_H_

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace saltern::cli {

// Room for what an editor adds to a text: a byte-order mark and a line ending.
inline constexpr size_t kEditorBytes = 8;

// Reads in bounded pieces, and leaves no copy of them behind.
class Input {
 public:
  // The path "-" is standard input. Errors say `label`, not the path, which
  // might be a key that was typed in its place. The first read reports a file
  // that cannot be opened.
  Input(const std::string& path, std::string label);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input();

  // Fewer bytes only at the end.
  absl::StatusOr<std::string> Read(size_t size_bytes);

  // Without its newline, and valid until the next call; nullopt at the end. A
  // longer line is a failure. It reads ahead, so do not mix it with Read, and
  // give each call the same limit.
  absl::StatusOr<std::optional<std::string_view>> ReadLine(size_t limit_bytes);

  // From any thread, fails a read that is waiting and all later ones.
  void Cancel();

 private:
  // Zero only at the end.
  absl::StatusOr<size_t> ReadSome(std::span<char> space);

  const std::string label_;
  int file_ = -1;
  int cancelled_ = -1;  // An eventfd.
  absl::Status opened_;
  // A terminal would go on after its end of file.
  bool ended_ = false;

  std::string lines_;
  std::string_view unread_lines_;
};

// All of a salt, secret, key or password, which the caller wipes. It reads up
// to kEditorBytes over `limit_bytes`, and leaves the exact check to whoever
// takes the value.
absl::StatusOr<std::string> ReadSmallFile(const std::string& path,
                                          const std::string& label,
                                          size_t limit_bytes);

std::string_view WithoutByteOrderMark(std::string_view text);

// Also without the whitespace at either end.
std::string_view Trimmed(std::string_view text);

// To standard output, unbuffered, so that a full disk is an error.
absl::Status Write(std::string_view bytes);

// Zeroes a string at the end of the scope.
class ScopedWipe {
 public:
  explicit ScopedWipe(std::string& secret) : secret_(secret) {}
  ScopedWipe(const ScopedWipe&) = delete;
  ScopedWipe& operator=(const ScopedWipe&) = delete;
  ~ScopedWipe();

 private:
  std::string& secret_;
};

}  // namespace saltern::cli

#endif  // SALTERN_CLIENT_CPP_CLI_IO_H_
