#include "client/cpp/cli/io.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace saltern::cli {
namespace {

// -1 if the stream was closed when the command started. Its number may since
// have gone to a descriptor of gRPC's or ours, which is close-on-exec.
int Inherited(int stream) { return fcntl(stream, F_GETFD) == 0 ? stream : -1; }

}  // namespace

Input::Input(const std::string& path, std::string label)
    : label_(std::move(label)) {
  file_ = path == "-" ? fcntl(Inherited(STDIN_FILENO), F_DUPFD_CLOEXEC, 0)
                      : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file_ >= 0) cancelled_ = eventfd(0, EFD_CLOEXEC);
  if (cancelled_ < 0) {
    opened_ = absl::ErrnoToStatus(errno, "cannot open " + label_);
  }
}

Input::~Input() {
  explicit_bzero(lines_.data(), lines_.size());
  if (file_ >= 0) close(file_);
  if (cancelled_ >= 0) close(cancelled_);
}

absl::StatusOr<std::string> Input::Read(size_t size_bytes) {
  std::string bytes(size_bytes, '\0');
  size_t size = 0;
  while (size < size_bytes && !ended_) {
    const absl::StatusOr<size_t> got = ReadSome(std::span(bytes).subspan(size));
    if (!got.ok()) {
      explicit_bzero(bytes.data(), size);
      return got.status();
    }
    size += *got;
  }
  bytes.resize(size);
  return bytes;
}

absl::StatusOr<std::optional<std::string_view>> Input::ReadLine(
    size_t limit_bytes) {
  size_t end = unread_lines_.find('\n');
  while (end == std::string_view::npos && !ended_) {
    const size_t kept = unread_lines_.size();
    if (kept > limit_bytes) {
      return absl::InvalidArgumentError(
          absl::StrCat(label_, " has a line of over ", limit_bytes, " bytes"));
    }
    lines_.resize(limit_bytes + 1);
    if (kept > 0) std::memmove(lines_.data(), unread_lines_.data(), kept);
    const auto got = ReadSome(std::span(lines_).subspan(kept));
    if (!got.ok()) return got.status();
    unread_lines_ = {lines_.data(), kept + *got};
    end = unread_lines_.find('\n', kept);
  }
  if (unread_lines_.empty()) return std::nullopt;
  const std::string_view line = unread_lines_.substr(0, end);
  unread_lines_.remove_prefix(std::min(line.size() + 1, unread_lines_.size()));
  return line;
}

void Input::Cancel() { eventfd_write(cancelled_, 1); }

absl::StatusOr<size_t> Input::ReadSome(std::span<char> space) {
  if (!opened_.ok()) return opened_;
  pollfd events[] = {{file_, POLLIN}, {cancelled_, POLLIN}};
  ssize_t size = TEMP_FAILURE_RETRY(poll(events, 2, /*timeout=*/-1));
  if (events[1].revents != 0) return absl::CancelledError();
  if (size >= 0) {
    size = TEMP_FAILURE_RETRY(read(file_, space.data(), space.size()));
  }
  if (size < 0) return absl::ErrnoToStatus(errno, "cannot read " + label_);
  ended_ = size == 0;
  return size;
}

absl::StatusOr<std::string> ReadSmallFile(const std::string& path,
                                          const std::string& label,
                                          size_t limit_bytes) {
  const size_t too_many = limit_bytes + kEditorBytes;
  absl::StatusOr<std::string> bytes = Input(path, label).Read(too_many);
  if (!bytes.ok() || bytes->size() < too_many) return bytes;
  const ScopedWipe wipe(*bytes);
  return absl::InvalidArgumentError(
      absl::StrCat(label, " is over ", limit_bytes, " bytes"));
}

std::string_view WithoutByteOrderMark(std::string_view text) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return text.starts_with(kMark) ? text.substr(kMark.size()) : text;
}

std::string_view Trimmed(std::string_view text) {
  text = WithoutByteOrderMark(text);
  const auto trimmed = absl::StripAsciiWhitespace({text.data(), text.size()});
  return {trimmed.data(), trimmed.size()};
}

absl::Status Write(std::string_view bytes) {
  const int output = Inherited(STDOUT_FILENO);
  while (!bytes.empty()) {
    const ssize_t size =
        TEMP_FAILURE_RETRY(write(output, bytes.data(), bytes.size()));
    if (size < 0) return absl::ErrnoToStatus(errno, "cannot write the output");
    bytes.remove_prefix(size);
  }
  return absl::OkStatus();
}

ScopedWipe::~ScopedWipe() { explicit_bzero(secret_.data(), secret_.size()); }

}  // namespace saltern::cli
