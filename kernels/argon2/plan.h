// What Argon2's job and its routines share: blocks, and how they are stored.

#ifndef SALTERN_KERNELS_ARGON2_PLAN_H_
#define SALTERN_KERNELS_ARGON2_PLAN_H_

#include <cstdint>

namespace saltern::kernels::argon2 {

inline constexpr int kBlockWords = 128;
inline constexpr int kSlices = 4;

// The job's phases are the initial hash, then every slice of every pass.
inline constexpr uint64_t kFirstSlicePhase = 1;

// A block, in stored order.
//
// RFC 9106 sees a block as 8 rows of 16 words, and mixes first each row, then
// each pair of columns. Cut it into a 4 x 4 grid of tiles, each 2 rows by 4
// words. Then the inputs a, b, c and d of the row pass are the four tiles of a
// grid row, element by element, and those of the column pass are the four of a
// grid column: nothing is ever transposed.
//
// Each pass has a straight half, which only needs its four tiles to be in the
// same order, and a diagonal half, for which each is turned a place further.
// The turns that the row pass leaves are equal within a grid column, and those
// of the column pass within a grid row, so neither is ever undone. Blocks are
// stored as the column pass leaves them, and take 30 tile shuffles, not 48.
struct alignas(64) Block {
  uint64_t words[kBlockWords];
};

inline constexpr int kTileWords = 8;

// An element of a tile is numbered by the low bit of its word (4), its row (2)
// and the high bit of its word (1). In this order a turn moves whole vectors of
// any width, and shuffles only within them.
//
// These give the element `by` places along the quarter that a pass sees.
// They are for constant expressions: routines must not call shared code.
constexpr int TurnInRow(int element, int by) {
  const int place = (element & 1) * 2 + (element >> 2) + by;
  return (place & 1) << 2 | (element & 2) | (place >> 1 & 1);
}
constexpr int TurnInColumn(int element, int by) {
  const int place = (element & 2) + (element >> 2) + by;
  return (place & 1) << 2 | (place & 2) | (element & 1);
}

// The turn that a pass gives its i-th tile. Only the differences matter, so b,
// which the straight half ends with and the diagonal half starts with, is
// still.
constexpr int TurnOfTile(int i) { return i - 1; }

// Where each of the RFC's words is stored.
inline constexpr struct WordOrder {
  consteval WordOrder() {
    for (int i = 0; i < kBlockWords; ++i) {
      const int row = i / 16, word = i % 16;
      const int element = (word & 1) << 2 | (row & 1) << 1 | (word >> 1 & 1);
      at[i] = (row / 2 * 4 + word / 4) * kTileWords +
              TurnInColumn(element, -TurnOfTile(row / 2));
    }
  }
  uint8_t at[kBlockWords] = {};
} kStored;

// The word from which Argon2d takes its next reference.
inline constexpr int kFirstWord = kStored.at[0];

struct Plan {
  Block* blocks;  // Lane after lane.
  uint32_t lanes;
  uint32_t segment_blocks;
  uint32_t passes;
  uint32_t type;
  // How many slices, from the first, take their addresses from a counter.
  uint64_t independent_slices;
  // Version 19 XORs a new block into the old one; version 16 overwrites it.
  bool keeps_old_blocks;
  // 2^64 / lanes, rounded up, for remainders without division.
  uint64_t lanes_reciprocal;
};

}  // namespace saltern::kernels::argon2

#endif  // SALTERN_KERNELS_ARGON2_PLAN_H_
