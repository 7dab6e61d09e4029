#include "server/passwords/packing.h"

#include <array>
#include <charconv>
#include <cstdint>
#include <iterator>

namespace saltern::passwords {
namespace {

constexpr std::string_view kBase64 =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::string_view kDotBase64 =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789./";

// The value of a symbol of either alphabet. Any other character passes for
// zero, and so fails Pack's round trip.
constexpr auto kValues = [] {
  std::array<uint8_t, 256> values{};
  for (uint8_t value = 0; value < 64; ++value) {
    values[kBase64[value]] = values[kDotBase64[value]] = value;
  }
  return values;
}();

// In a pattern, # is a decimal number and {N} is N symbols of the alphabet.
struct Form {
  std::string_view pattern;
  std::string_view alphabet;
};

// The first packed byte is kVerbatim, or counts these from 1. They are stored
// in users' tables: never change or reorder them. Servers cannot read a form
// that is newer than they are, so a new one needs a new layout version.
constexpr uint32_t kVerbatim = 0;
constexpr Form kForms[] = {
    {"$argon2id$v=19$m=65536,t=3,p=4${22}${43}", kBase64},
    {"$argon2id$v=19$m=#,t=#,p=#${22}${43}", kBase64},
    {"$scrypt$ln=#,r=#,p=#${22}${43}", kBase64},
    {"$pbkdf2-sha256$#${22}${43}", kDotBase64},
    {"$2{1}${2}${53}", kDotBase64},
    // Django's, whose column has 128 characters.
    {"pbkdf2_sha256$#${22}${43}=", kBase64},
    {"pbkdf2_sha256$#${12}${43}=", kBase64},
    {"argon2$argon2id$v=19$m=#,t=#,p=#${30}${43}", kBase64},
    {"bcrypt_sha256$$2{1}${2}${53}", kDotBase64},
    // Saltern's own, as its Django hasher stores them until there is a pepper.
    {"argon2$argon2id$v=19$m=65536,t=3,p=4${22}${43}", kBase64},
    {"argon2$argon2id$v=19$m=#,t=#,p=#${22}${43}", kBase64},
    {"bcrypt$$2{1}${2}${53}", kDotBase64},
    // The 16-byte tags of older argon2-cffi, alone and under Django.
    {"$argon2id$v=19$m=#,t=#,p=#${22}${22}", kBase64},
    {"argon2$argon2id$v=19$m=#,t=#,p=#${30}${22}", kBase64},
    {"argon2$argon2i$v=19$m=#,t=#,p=#${16}${22}", kBase64},
};

// Bits go most significant first, in fields of up to 8. Numbers are LEB128.
class BitWriter {
 public:
  void Put(uint32_t value, int bits) {
    pending_ = pending_ << bits | value;
    pending_bits_ += bits;
    if (pending_bits_ >= 8) {
      pending_bits_ -= 8;
      bytes_ += static_cast<char>(pending_ >> pending_bits_);
    }
  }

  void PutNumber(uint32_t number) {
    for (; number >= 0x80; number >>= 7) Put(0x80 | (number & 0x7f), 8);
    Put(number, 8);
  }

  std::string Finish() {
    Put(0, 7);  // Fills the last byte if there is one to fill.
    return bytes_;
  }

 private:
  std::string bytes_;
  uint32_t pending_ = 0;
  int pending_bits_ = 0;
};

// Reads zeroes past the end.
class BitReader {
 public:
  explicit BitReader(std::string_view bytes) : bytes_(bytes) {}

  uint32_t Get(int bits) {
    if (pending_bits_ < bits) {
      const uint8_t byte = taken_ < bytes_.size() ? bytes_[taken_] : 0;
      ++taken_;
      pending_ = pending_ << 8 | byte;
      pending_bits_ += 8;
    }
    pending_bits_ -= bits;
    return pending_ >> pending_bits_ & ((1U << bits) - 1);
  }

  uint32_t GetNumber() {
    uint32_t number = 0;
    for (int shift = 0; shift < 32; shift += 7) {
      const uint32_t byte = Get(8);
      number |= (byte & 0x7f) << shift;
      if (byte < 0x80) break;
    }
    return number;
  }

  bool exactly_used() const { return taken_ == bytes_.size(); }

 private:
  std::string_view bytes_;
  size_t taken_ = 0;
  uint32_t pending_ = 0;
  int pending_bits_ = 0;
};

// Removes the digits that `text` starts with. Zero if there are none.
uint32_t TakeNumber(std::string_view& text) {
  uint32_t number = 0;
  const char* end =
      std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  text.remove_prefix(end - text.data());
  return number;
}

// Calls `literal`, `number` or `symbol` for each part of `pattern`, for as long
// as they return true.
bool Walk(std::string_view pattern, auto literal, auto number, auto symbol) {
  while (!pattern.empty()) {
    const char part = pattern.front();
    pattern.remove_prefix(1);
    if (part == '{') {
      for (uint32_t left = TakeNumber(pattern); left > 0; --left) {
        if (!symbol()) return false;
      }
      pattern.remove_prefix(1);
    } else if (!(part == '#' ? number() : literal(part))) {
      return false;
    }
  }
  return true;
}

std::optional<std::string> PackAs(uint32_t code, std::string_view text) {
  const Form& form = kForms[code - 1];
  BitWriter bits;
  bits.Put(code, 8);
  const auto literal = [&](char expected) {
    if (!text.starts_with(expected)) return false;
    text.remove_prefix(1);
    return true;
  };
  const auto number = [&] {
    bits.PutNumber(TakeNumber(text));
    return true;
  };
  const auto symbol = [&] {
    if (text.empty()) return false;
    bits.Put(kValues[static_cast<uint8_t>(text[0])], 6);
    text.remove_prefix(1);
    return true;
  };
  if (!Walk(form.pattern, literal, number, symbol)) return std::nullopt;
  return bits.Finish();
}

}  // namespace

std::string Pack(std::string_view text) {
  for (uint32_t code = 1; code <= std::size(kForms); ++code) {
    // The round trip decides, so no odd spelling can be lost: leading zeroes,
    // a number too large, a stray character, or text after the end.
    const std::optional<std::string> packed = PackAs(code, text);
    if (packed && Unpack(*packed) == text) return *packed;
  }
  return std::string(1, kVerbatim).append(text);
}

std::optional<std::string> Unpack(std::string_view packed) {
  BitReader bits(packed);
  const uint32_t code = bits.Get(8);
  if (packed.empty() || code > std::size(kForms)) return std::nullopt;
  if (code == kVerbatim) return std::string(packed.substr(1));

  const Form& form = kForms[code - 1];
  std::string text;
  text.reserve(form.pattern.size() + 2 * packed.size());
  const auto append = [&](const auto& part) {
    text += part;
    return true;
  };
  Walk(
      form.pattern, append,
      [&] { return append(std::to_string(bits.GetNumber())); },
      [&] { return append(form.alphabet[bits.Get(6)]); });
  if (!bits.exactly_used()) return std::nullopt;
  return text;
}

}  // namespace saltern::passwords
