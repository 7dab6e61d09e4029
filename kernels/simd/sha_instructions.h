// The CPU's SHA-1 and SHA-256 instructions, four rounds at a time. For *.isa.cc
// files only, in code that runs only where a routine marked needs_sha may.
//
// Where kHasShaInstructions is true, Sha1Instructions and Sha256Instructions
// each hold the working variables of one message, and have:
//   Enter(abcd, rest)   takes the variables, a first, from two Quads
//   Leave(abcd, rest)   gives them back; SHA-1's `rest` is e and three zeros
//   Arrange(words)      puts four words of a block in the order wanted below
//   NextWords(w, x, y, z)  the four words of the schedule after those sixteen
//   FourRounds<kStage>(words, constants)  kStage counts twenties of rounds

#ifndef SALTERN_KERNELS_SIMD_SHA_INSTRUCTIONS_H_
#define SALTERN_KERNELS_SIMD_SHA_INSTRUCTIONS_H_

#include "kernels/simd/simd.h"

namespace saltern::kernels::SALTERN_ISA {
namespace {

using Quad = Vector<uint32_t, 4>;

struct Sha1Instructions;
struct Sha256Instructions;

#if defined(__SHA__) || defined(__ARM_FEATURE_SHA2)
inline constexpr bool kHasShaInstructions = true;
#else
inline constexpr bool kHasShaInstructions = false;
#endif

}  // namespace
}  // namespace saltern::kernels::SALTERN_ISA

#if defined(__SHA__)
#include "kernels/simd/sha_instructions_x86.h"
#elif defined(__ARM_FEATURE_SHA2)
#include "kernels/simd/sha_instructions_arm.h"
#endif

#endif  // SALTERN_KERNELS_SIMD_SHA_INSTRUCTIONS_H_
