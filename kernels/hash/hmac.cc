#include "kernels/hash/hmac.h"

#include <algorithm>

namespace saltern::kernels {

uint64_t PieceCount(Bytes input) {
  return input.empty() ? 1 : (input.size() - 1) / kPieceBytes + 1;
}

Bytes Piece(Bytes input, uint64_t index) {
  const Bytes rest = input.subspan(index * kPieceBytes);
  return rest.first(std::min(rest.size(), kPieceBytes));
}

void Hmac::StartPiece(HashFunction function, Bytes key, uint64_t piece,
                      HashCode code) {
  uint8_t buffer[kMaxHashBlockBytes] = {};
  const MutableBytes block(buffer, BlockBytes(function));
  if (key.size() <= block.size()) {
    std::ranges::copy(key, block.begin());
  } else {
    if (piece == 0) inner_.Start(function, code);
    inner_.Update(Piece(key, piece));
    if (piece + 1 < PieceCount(key)) return;
    inner_.Finish(block.data());
  }
  const auto start = [&](Hash& hash, uint8_t mask) {
    for (uint8_t& byte : buffer) byte ^= mask;
    hash.Start(function, code);
    hash.Update(block);
  };
  start(inner_, 0x36);
  start(outer_, 0x36 ^ 0x5c);
  Wipe(buffer);
}

void Hmac::Finish(uint8_t* mac) {
  inner_.Finish(mac);
  outer_.Update({mac, digest_bytes()});
  outer_.Finish(mac);
}

void Hmac::Derive(uint64_t offset, MutableBytes out) const {
  const size_t size = digest_bytes();
  Hmac copy;
  uint8_t block[kMaxDigestBytes];
  size_t skipped = offset % size;
  for (uint32_t number = offset / size + 1; !out.empty(); ++number) {
    // RFC 8018, section 5.2: the salt, then the block's number, big-endian.
    const uint32_t suffix = __builtin_bswap32(number);
    copy = *this;
    copy.Update({reinterpret_cast<const uint8_t*>(&suffix), sizeof(suffix)});
    copy.Finish(block);
    const size_t taken = std::min(out.size(), size - skipped);
    std::copy_n(block + skipped, taken, out.begin());
    out = out.subspan(taken);
    skipped = 0;
  }
  Wipe(&copy, sizeof(copy));
  Wipe(block);
}

}  // namespace saltern::kernels
