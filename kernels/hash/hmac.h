// HMAC (RFC 2104) over any HashFunction, and the first iteration of PBKDF2.
//
//   Hmac keyed;
//   keyed.StartPiece(HashFunction::kSha256, password, i);  // For each piece.
//   Hmac salted = keyed;
//   salted.Update(salt);           // In as many pieces as suit.
//   salted.Derive(offset, bytes);  // Any range, any number of times.

#ifndef SALTERN_KERNELS_HASH_HMAC_H_
#define SALTERN_KERNELS_HASH_HMAC_H_

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "kernels/bytes.h"
#include "kernels/hash/hash.h"

namespace saltern::kernels {

// A job hashes a long input piece by piece, to keep its steps short. A piece
// takes the slowest hash some tens of microseconds.
inline constexpr size_t kPieceBytes = 4096;

// At least one.
uint64_t PieceCount(Bytes input);
Bytes Piece(Bytes input, uint64_t index);

// Plain data of about 700 bytes that allocates nothing: it can live in a job's
// memory, and a copy carries on from the same place. It is as secret as its
// key, and whoever owns the memory wipes it.
class Hmac {
 public:
  // Sets the key and begins a message. Call first, with each `piece` below
  // PieceCount(key) in order, and the same other arguments each time.
  void StartPiece(HashFunction function, Bytes key, uint64_t piece,
                  HashCode code = HashCode::kPortable);

  void Update(Bytes piece) { inner_.Update(piece); }

  // Writes digest_bytes() bytes, which may overwrite the message. Only a new
  // start may follow.
  void Finish(uint8_t* mac);

  // Fills `out` with bytes `offset` and on of PBKDF2 with one iteration, whose
  // password is the key and whose salt is the message so far. The range ends
  // within 2^32 - 1 digests. Each digest costs two or three compressions.
  void Derive(uint64_t offset, MutableBytes out) const;

  size_t digest_bytes() const { return inner_.digest_bytes(); }

  // Until the message begins, each has hashed just its padded key.
  const Hash& inner() const { return inner_; }
  const Hash& outer() const { return outer_; }

 private:
  Hash inner_;
  Hash outer_;
};

static_assert(std::is_trivial_v<Hmac>);

}  // namespace saltern::kernels

#endif  // SALTERN_KERNELS_HASH_HMAC_H_
