// Saltern's kernels as a library. Installed as <saltern/kernels.h>.
//
// Every function checks its arguments, runs on the calling thread, and wipes
// its working memory before it returns. All are thread-safe. The first use of
// an algorithm also checks its routines against a known answer and times them,
// which takes some tens of milliseconds.

#ifndef SALTERN_KERNELS_LIBRARY_KERNELS_H_
#define SALTERN_KERNELS_LIBRARY_KERNELS_H_

#include <optional>
#include <span>
#include <string_view>
#include <variant>

#include "kernels/argon2/argon2.h"
#include "kernels/bcrypt/bcrypt.h"
#include "kernels/bytes.h"
#include "kernels/digest/digest.h"
#include "kernels/isa.h"
#include "kernels/library/scratch.h"
#include "kernels/pbkdf2/pbkdf2.h"
#include "kernels/scrypt/scrypt.h"
#include "kernels/stream/stream.h"

namespace saltern::kernels {

// The views stay valid for the life of the process.
struct [[nodiscard]] Outcome {
  bool ok() const { return error.empty(); }

  // Why the call failed, in which case its outputs must not be used.
  std::string_view error;
  // The routine that ran, such as "avx2-x8". Empty if there was nothing to do.
  std::string_view backend;
  // Up to this many hashes, lanes, messages or cipher blocks ran side by side.
  int lanes = 0;
};

struct Options {
  // The highest instruction set to use. By default, this CPU's highest.
  std::optional<Isa> isa = {};
  // Memory kept between calls. By default each call allocates its own.
  Scratch* scratch = nullptr;
  // Hashes, and scrypt's p chunks, run side by side only as far as they fit in
  // this much memory. One that needs more by itself still runs.
  size_t memory_budget_bytes = size_t{272} << 20;
};

// bcrypt's cost is 4 to 31. The other structs give their ranges.
using KdfParams =
    std::variant<Argon2Params, ScryptParams, BcryptParams, Pbkdf2Params>;

// Each field is shorter than 2^32 bytes. `output` overlaps no other field, of
// this derivation or of any in its batch.
struct Derivation {
  // For bcrypt, at most 72 bytes. Other libraries ignore the rest; to check
  // their hashes, pass the first 72.
  Bytes password;
  // For Argon2, at least 8 bytes. For bcrypt, 16.
  Bytes salt;
  // Not empty. For Argon2, at least 4 bytes. For bcrypt, 23.
  MutableBytes output;
  // For Argon2 alone.
  Bytes secret = {};
  Bytes associated_data = {};
};

// Computes the raw output of Argon2, scrypt, bcrypt or PBKDF2.
Outcome Derive(const KdfParams& params, const Derivation& derivation,
               const Options& options = {});

// The same for many at once, which can be several times faster than one by one.
Outcome DeriveBatch(const KdfParams& params, std::span<const Derivation> batch,
                    const Options& options = {});

// `digests` has DigestBytes(algorithm) bytes for each message, in order, and
// overlaps no message.
Outcome Digest(DigestAlgorithm algorithm, Bytes message, MutableBytes digest,
               const Options& options = {});
Outcome DigestBatch(DigestAlgorithm algorithm, std::span<const Bytes> messages,
                    MutableBytes digests, const Options& options = {});
// As in the gRPC API, a stride of 0 means the length.
Outcome DigestPacked(DigestAlgorithm algorithm, PackedMessages messages,
                     MutableBytes digests, const Options& options = {});

// Writes `input` XOR the keystream to `output`, which has the same size and is
// either the same memory or apart from it. Nothing is authenticated.
Outcome ApplyKeystream(const StreamParams& params, Bytes input,
                       MutableBytes output, const Options& options = {});

}  // namespace saltern::kernels

#endif  // SALTERN_KERNELS_LIBRARY_KERNELS_H_
