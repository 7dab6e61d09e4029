// Hex, for keys and for millions of digests. Unlike Abseil's, it writes into
// the caller's string, which can be reused or wiped, and it vectorizes.

#ifndef SALTERN_CLIENT_CPP_CLI_HEX_H_
#define SALTERN_CLIENT_CPP_CLI_HEX_H_

#include <cstddef>
#include <string>
#include <string_view>

namespace saltern::cli {

// A line of lower-case digits for each `line_bytes`, which divides the size.
std::string HexLines(std::string_view bytes, size_t line_bytes);

// Overwrites `bytes`. False unless `text` is pairs of hex digits.
[[nodiscard]] bool FromHex(std::string_view text, std::string& bytes);

}  // namespace saltern::cli

#endif  // SALTERN_CLIENT_CPP_CLI_HEX_H_
