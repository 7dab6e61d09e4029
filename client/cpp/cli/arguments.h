// The command line. Abseil's flags are global and exit with 1 on a mistake,
// which a script would take for a wrong password.

#ifndef SALTERN_CLIENT_CPP_CLI_ARGUMENTS_H_
#define SALTERN_CLIENT_CPP_CLI_ARGUMENTS_H_

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/numbers.h"

namespace saltern::cli {

// A command takes what it understands, then calls Finish, and uses none of it
// unless that is OK. Errors never repeat a value, which might be a secret that
// was typed in the wrong place.
class Arguments {
 public:
  // Reads "--name=value" and "--name value"; `switches` take no value.
  Arguments(std::span<char* const> words,
            std::span<const std::string_view> switches);

  // The next word that is not a flag.
  std::optional<std::string> Operand();

  bool Has(const std::string& name) const { return flags_.contains(name); }

  bool Switch(const std::string& name);
  std::optional<std::string> Text(const std::string& name);
  std::optional<std::string> Hex(const std::string& name);

  // The flag is required unless it has a fallback.
  template <typename Unsigned = uint32_t>
  Unsigned Number(const std::string& name,
                  std::optional<uint64_t> fallback = std::nullopt) {
    Unsigned number = fallback.value_or(0);
    const std::optional<std::string> text = Text(name);
    if (!text && !fallback) Missing("--" + name);
    if (text && !absl::SimpleAtoi(*text, &number)) {
      Fail("--" + name + " must be a whole number below 2^" +
           std::to_string(8 * sizeof number));
    }
    return number;
  }

  void Missing(const std::string& what) { Fail(what + " is required"); }
  void Fail(const std::string& message);

  // The first failure, or else a complaint about whatever was not taken.
  absl::Status Finish();

 private:
  // A flag at the end of the line has no value.
  std::map<std::string, std::optional<std::string>> flags_;
  std::deque<std::string> operands_;
  absl::Status status_;
};

}  // namespace saltern::cli

#endif  // SALTERN_CLIENT_CPP_CLI_ARGUMENTS_H_
