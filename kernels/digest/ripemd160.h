// RIPEMD-160 (Dobbertin, Bosselaers and Preneel, 1996) of 32-byte messages, one
// in each element of a vector. For *.isa.cc files only.

#ifndef SALTERN_KERNELS_DIGEST_RIPEMD160_H_
#define SALTERN_KERNELS_DIGEST_RIPEMD160_H_

#include "kernels/hash/engines.h"

namespace saltern::kernels::SALTERN_ISA {
namespace {

// Lays out its Rows as an engine does: kGroups vectors, interleaved.
template <typename Vec, int kGroups>
class Ripemd160 {
 public:
  using V = Vec;
  static constexpr int kWays = kGroups, kDepth = 1;
  static constexpr int kLanes = kWays * kElements<V>;

  SALTERN_INLINE static Rows<Ripemd160, 5> Hash(
      const Rows<Ripemd160, 8>& message) {
    // It starts from the same five words as SHA-1.
    const auto initial = Rows<Ripemd160, 5>::Repeat(
        [](int i) SALTERN_INLINE_LAMBDA { return Sha1::kInitial[i]; });
    Rows<Ripemd160, 5> lines[2] = {initial, initial}, digest;
    Unroll<80>([&](auto j) SALTERN_INLINE_LAMBDA {
      Unroll<kWays>([&](auto way) SALTERN_INLINE_LAMBDA {
        Operate<kLeft, j>(lines[kLeft].v[way], message.v[way]);
        Operate<kRight, j>(lines[kRight].v[way], message.v[way]);
      });
    });
    digest.ForEach([&](auto way, auto i) SALTERN_INLINE_LAMBDA {
      digest.v[way][i] = initial.v[way][(i + 1) % 5] +
                         lines[kLeft].v[way][(i + 2) % 5] +
                         lines[kRight].v[way][(i + 3) % 5];
    });
    return digest;
  }

 private:
  static constexpr int kLeft = 0, kRight = 1;

  // By line and round.
  static constexpr uint32_t kConstants[2][5] = {
      {0, 0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xa953fd4e},
      {0x50a28be6, 0x5c4dd124, 0x6d703ef3, 0x7a6d76e9, 0}};

  // By round and message word.
  static constexpr int kRotations[5][16] = {
      {11, 14, 15, 12, 5, 8, 7, 9, 11, 13, 14, 15, 6, 7, 9, 8},
      {12, 13, 11, 15, 6, 9, 9, 7, 12, 15, 11, 13, 7, 8, 7, 7},
      {13, 15, 14, 11, 7, 7, 6, 8, 13, 14, 13, 12, 5, 5, 6, 9},
      {14, 11, 12, 14, 8, 6, 5, 5, 15, 12, 15, 14, 9, 9, 8, 6},
      {15, 12, 13, 13, 9, 5, 8, 6, 14, 11, 12, 11, 8, 6, 5, 5}};

  // The message word that a line takes in its operation j.
  static consteval int WordIndex(int line, int j) {
    constexpr int kRho[] = {7,  4, 13, 1, 10, 6,  15, 3,
                            12, 0, 9,  5, 2,  14, 11, 8};
    int index = (line == kLeft ? j : 9 * j + 5) % 16;
    for (int round = 0; round < j / 16; ++round) index = kRho[index];
    return index;
  }

  // Functions 2 and 4 give their complements, which take an instruction fewer.
  template <int kFunction>
  SALTERN_INLINE static V Boolean(V x, V y, V z) {
    if constexpr (kFunction == 0) return x ^ (y ^ z);
    if constexpr (kFunction == 1) return Choose(x, y, z);
    if constexpr (kFunction == 2) return (~x & y) ^ z;
    if constexpr (kFunction == 3) return Choose(z, x, y);
    if constexpr (kFunction == 4) return x ^ (~y & z);
  }

  // The variables change names instead of places.
  template <int kLine, int kJ>
  SALTERN_INLINE static void Operate(V (&v)[5], const V (&message)[8]) {
    constexpr int kRound = kJ / 16, kWord = WordIndex(kLine, kJ);
    // Words 8 to 15 are the padding: a set bit, and the length in bits.
    constexpr uint32_t kPadding = kWord == 8 ? 0x80 : kWord == 14 ? 256 : 0;
    V &a = v[(80 - kJ) % 5], &b = v[(81 - kJ) % 5], &c = v[(82 - kJ) % 5],
      &d = v[(83 - kJ) % 5], &e = v[(84 - kJ) % 5];
    constexpr int kFunction = kLine == kLeft ? kRound : 4 - kRound;
    // To add a complement, subtract it and 1.
    constexpr bool kComplement = kFunction == 2 || kFunction == 4;
    a += kConstants[kLine][kRound] + kPadding - kComplement;
    if constexpr (kWord < 8) a += message[kWord];
    const V f = Boolean<kFunction>(b, c, d);
    a = kComplement ? Opaque(a) - f : Opaque(a) + f;
    a = Opaque(RotateLeft<kRotations[kRound][kWord]>(a) + e);
    c = RotateLeft<10>(c);
  }
};

}  // namespace
}  // namespace saltern::kernels::SALTERN_ISA

#endif  // SALTERN_KERNELS_DIGEST_RIPEMD160_H_
