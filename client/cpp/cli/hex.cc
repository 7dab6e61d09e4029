#include "client/cpp/cli/hex.h"

#include <cstdint>

namespace saltern::cli {
namespace {

char Digit(uint8_t nibble) {
  return static_cast<char>(nibble + (nibble < 10 ? '0' : 'a' - 10));
}

// Over 15 for anything but a hex digit.
uint8_t Nibble(char digit) {
  const uint8_t decimal = digit - '0';
  const uint8_t letter = (digit | 0x20) - 'a';
  if (decimal < 10) return decimal;
  return letter < 6 ? letter + 10 : 0xff;
}

}  // namespace

std::string HexLines(std::string_view bytes, size_t line_bytes) {
  if (bytes.empty()) return {};
  std::string lines(2 * bytes.size() + bytes.size() / line_bytes, '\n');
  char* line = lines.data();
  for (; !bytes.empty(); bytes.remove_prefix(line_bytes)) {
    for (size_t i = 0; i < line_bytes; ++i) {
      const uint8_t byte = bytes[i];
      line[2 * i] = Digit(byte >> 4);
      line[2 * i + 1] = Digit(byte & 15);
    }
    line += 2 * line_bytes + 1;
  }
  return lines;
}

bool FromHex(std::string_view text, std::string& bytes) {
  bytes.resize(text.size() / 2);
  char* const out = bytes.data();
  uint8_t all_nibbles = 0;
  for (size_t i = 0; i < text.size() / 2; ++i) {
    const uint8_t high = Nibble(text[2 * i]);
    const uint8_t low = Nibble(text[2 * i + 1]);
    out[i] = static_cast<char>(high << 4 | low);
    all_nibbles |= high | low;
  }
  return text.size() % 2 == 0 && all_nibbles < 16;
}

}  // namespace saltern::cli
