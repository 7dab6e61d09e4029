#include "client/cpp/cli/password_input.h"

#include <termios.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>

#include "client/cpp/cli/io.h"
#include "client/cpp/client.h"

namespace saltern::cli {
namespace {

// Linux silently drops what is typed beyond 4095 bytes, so a line of that
// length may have been cut.
constexpr size_t kTypedLimitBytes = 4094;
constexpr int kFatalSignals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

termios original_mode;
termios silent_mode;

// Flushing keeps a half-typed password from reaching the shell.
void RestoreAndDie(int signal) {
  tcsetattr(STDIN_FILENO, TCSAFLUSH, &original_mode);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// The shell turns echo back on while we are suspended.
void SilenceAgain(int) { tcsetattr(STDIN_FILENO, TCSANOW, &silent_mode); }

absl::StatusOr<std::string> Prompt() {
  silent_mode = original_mode;
  silent_mode.c_lflag &= ~ECHO;
  for (const int signal : kFatalSignals) std::signal(signal, RestoreAndDie);
  std::signal(SIGCONT, SilenceAgain);
  if (tcsetattr(STDIN_FILENO, TCSANOW, &silent_mode) != 0) {
    return absl::ErrnoToStatus(errno, "cannot turn off the terminal's echo");
  }

  std::fputs("Password: ", stderr);
  Input input("-", "the password");
  const auto line = input.ReadLine(kTypedLimitBytes);
  std::fputs("\n", stderr);

  std::signal(SIGCONT, SIG_DFL);
  tcsetattr(STDIN_FILENO, TCSAFLUSH, &original_mode);
  for (const int signal : kFatalSignals) std::signal(signal, SIG_DFL);

  if (!line.ok()) return line.status();
  if (!*line) return absl::InvalidArgumentError("no password was typed");
  return std::string(**line);
}

}  // namespace

absl::StatusOr<std::string> ReadPassword(bool exact) {
  if (tcgetattr(STDIN_FILENO, &original_mode) == 0) return Prompt();

  absl::StatusOr<std::string> bytes =
      ReadSmallFile("-", "the password", client::kMaxPasswordBytes);
  if (!bytes.ok() || exact) return bytes;
  const ScopedWipe wipe(*bytes);
  std::string_view password = WithoutByteOrderMark(*bytes);
  if (password.ends_with('\n')) {
    password.remove_suffix(password.ends_with("\r\n") ? 2 : 1);
  }
  return std::string(password);
}

}  // namespace saltern::cli
