#include "client/cpp/cli/arguments.h"

#include <algorithm>
#include <utility>

#include "client/cpp/cli/hex.h"

namespace saltern::cli {

Arguments::Arguments(std::span<char* const> words,
                     std::span<const std::string_view> switches) {
  for (size_t i = 0; i < words.size(); ++i) {
    std::string_view word = words[i];
    if (word == "-h") word = "--help";
    if (word == "--") {
      operands_.insert(operands_.end(), words.begin() + i + 1, words.end());
      break;
    }
    if (!word.starts_with("--")) {
      operands_.emplace_back(word);
      continue;
    }
    word.remove_prefix(2);
    const size_t equals = word.find('=');
    std::string name(word.substr(0, equals));
    std::replace(name.begin(), name.end(), '-', '_');
    std::optional<std::string>& value = flags_[name];
    if (equals != word.npos) {
      value = word.substr(equals + 1);
    } else if (std::ranges::count(switches, name) == 0 &&
               i + 1 < words.size()) {
      value = words[++i];
    }
  }
}

std::optional<std::string> Arguments::Operand() {
  if (operands_.empty()) return std::nullopt;
  std::string operand = std::move(operands_.front());
  operands_.pop_front();
  return operand;
}

bool Arguments::Switch(const std::string& name) {
  const auto flag = flags_.extract(name);
  if (flag && flag.mapped()) Fail("--" + name + " takes no value");
  return !flag.empty();
}

std::optional<std::string> Arguments::Text(const std::string& name) {
  const auto flag = flags_.extract(name);
  if (!flag) return std::nullopt;
  if (!flag.mapped()) Fail("--" + name + " needs a value");
  return flag.mapped();
}

std::optional<std::string> Arguments::Hex(const std::string& name) {
  const std::optional<std::string> text = Text(name);
  if (!text) return std::nullopt;
  std::string bytes;
  if (!FromHex(*text, bytes)) {
    Fail("--" + name + " must be pairs of hex digits");
  }
  return bytes;
}

void Arguments::Fail(const std::string& message) {
  status_.Update(absl::InvalidArgumentError(message + "; see saltern --help"));
}

absl::Status Arguments::Finish() {
  if (!flags_.empty()) Fail("unexpected flag --" + flags_.begin()->first);
  if (!operands_.empty()) {
    Fail("too many arguments (a password or key is never one)");
  }
  return status_;
}

}  // namespace saltern::cli
