// The boundary within a Digest routine. Each instruction set supplies
// compression functions of some width; schedule.cc, built once, keeps their
// lanes full. Plain data: see kernels/routine.h.

#ifndef SALTERN_KERNELS_DIGEST_COMPRESSORS_H_
#define SALTERN_KERNELS_DIGEST_COMPRESSORS_H_

#include <cstddef>
#include <cstdint>

#include "kernels/routine.h"

namespace saltern::kernels {

inline constexpr size_t kSha256BlockBytes = 64;
inline constexpr size_t kSha256Bytes = 32;
inline constexpr size_t kRipemd160Bytes = 20;
// The size of a compressed secp256k1 public key.
inline constexpr size_t kPublicKeyBytes = 33;

struct Sha256Lane {
  uint8_t* chain;  // In the form of a digest.
  const uint8_t* blocks;
};

// Compresses `count` consecutive blocks into each lane's chain.
using AbsorbFunction = void(const Sha256Lane* lanes, size_t count);

// RIPEMD-160 of `count` joined SHA-256 digests.
using RipemdFunction = void(const uint8_t* inputs, size_t count,
                            uint8_t* digests);

struct Compressors {
  // The width of `absorb` and `hash_keys`, at most kMaxLanes.
  int lanes;
  AbsorbFunction* absorb;
  // One lane wide.
  AbsorbFunction* absorb_one;
  // One and two lanes wide. They need SHA instructions, and may be null.
  AbsorbFunction* absorb_one_sha;
  AbsorbFunction* absorb_two_sha;
  // SHA-256 of messages of kPublicKeyBytes. `count` is a multiple of `lanes`.
  void (*hash_keys)(const uint8_t* const* keys, size_t count, uint8_t* digests);
  // In vectors, and in plain registers. Null for plain SHA-256.
  RipemdFunction* ripemd160;
  RipemdFunction* ripemd160_scalar;
};

// Routine::step for one lane of a Digest job.
void StepDigests(const Compressors& compressors, const Lane& lane,
                 uint64_t units);

}  // namespace saltern::kernels

#endif  // SALTERN_KERNELS_DIGEST_COMPRESSORS_H_
