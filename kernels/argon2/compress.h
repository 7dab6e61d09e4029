// Argon2's compression function G (RFC 9106, sections 3.5 and 3.6), on blocks
// in the order that plan.h explains. For *.isa.cc files only.
//
// A pass mixes four lines (rows or columns) of four tiles: a, b, c and d. It
// gives each line two GBs, straight and then diagonal, of four steps each. A
// step is a chain of seven dependent cycles, so the steps of several lines are
// issued in turn, to keep the vector units busy.

#ifndef SALTERN_KERNELS_ARGON2_COMPRESS_H_
#define SALTERN_KERNELS_ARGON2_COMPRESS_H_

#include "kernels/argon2/plan.h"
#include "kernels/simd/ordering.h"
#include "kernels/simd/permute.h"
#include "kernels/simd/simd.h"

namespace saltern::kernels::SALTERN_ISA {
namespace {

using argon2::Block;

inline constexpr int kTileVectors = argon2::kTileWords / kElements<U64>;
inline constexpr int kBlockVectors = 16 * kTileVectors;

// The order of G's 64 steps. Each character stands for the next step of a row
// (0 to 3) or of a column (a to d). Columns start in the order in which the
// rows end: a, d, c, b.
consteval const char* StepOrder() {
  if (kTileVectors == 1) {
    return "01230123012301230123012301230123"
           "adcbadcbadcbadcbadcbadcbadcbadcb";
  }
  // Zen 3 needs six vectors of work to stay busy (128 steps take 315 cycles
  // with four, 262 with six), and has registers for no more: three lines are
  // open at a time. Column a hurries, since the next reference waits for it.
  if (kTileVectors == 2) {
    return "01201201301301302302302312312312"
           "adacadacadacadacbdbcbdbcbdbcbdbc";
  }
  if (kVectorRegisters == 32) {
    return "01010101232323230101010123232323"
           "adadadadcbcbcbcbadadadadcbcbcbcb";
  }
  return "00001111222233330000111122223333"
         "aaaaddddccccbbbbaaaaddddccccbbbb";
}

// One of those steps.
struct Step {
  bool columns;  // Which pass.
  int line;
  int number;  // 0 to 3 in the straight GB, 4 to 7 in the diagonal one.

  static constexpr Step At(int n) {
    const char* const order = StepOrder();
    int number = 0;
    for (int i = 0; i < n; ++i) number += order[i] == order[n];
    const bool columns = order[n] >= 'a';
    return {columns, order[n] - (columns ? 'a' : '0'), number};
  }

  constexpr int FirstVector(int quarter) const {
    return (columns ? 4 * quarter + line : 4 * line + quarter) * kTileVectors;
  }

  // Whether this is the quarter's first use in a GB, or its last in the pass.
  constexpr bool Opens(int quarter) const {
    return number % 4 == (quarter == 2);
  }
  constexpr bool Closes(int quarter) const {
    return number == 7 - (quarter == 0);
  }

  // Between the GBs, a tile trades the other pass's turn for this pass's.
  constexpr int TurnedFrom(int quarter, int element) const {
    using argon2::TurnInColumn, argon2::TurnInRow;
    const int on = argon2::TurnOfTile(quarter), off = -argon2::TurnOfTile(line);
    return columns ? TurnInRow(TurnInColumn(element, on), off)
                   : TurnInColumn(TurnInRow(element, on), off);
  }
};

// That turn, for one vector of a tile. All of it comes from one other vector.
template <int kN, int kQuarter, int kVector>
struct Turn {
  static constexpr int InTile(int i) {
    return Step::At(kN).TurnedFrom(kQuarter, kVector * kElements<U64> + i);
  }
  static constexpr int kSourceVector = InTile(0) / kElements<U64>;
  static constexpr int SourceElement(int i) {
    return InTile(i) % kElements<U64>;
  }
};

// The step that stores the first word of the result.
consteval int FirstWordStep() {
  for (int n = 0;; ++n) {
    const Step step = Step::At(n);
    if (step.columns && step.line == 0 && step.Closes(0)) return n;
  }
}

SALTERN_INLINE U64 BlaMka(U64 x, U64 y) {
  const U64 product = MultiplyLow32(x, y);
  return (x + y) + (product + product);
}

// out = G(x, y), or with kKeepsOld, out ^= G(x, y). `out` may be `x`. Calls
// between(n) after each step, with n usable as a constant.
template <bool kKeepsOld>
class Compression {
 public:
  SALTERN_INLINE static void Run(const Block& x, const Block& y, Block& out,
                                 auto between) {
    Waiting sums[kBlockVectors];
    Compression g(x, y, out, sums);
    Unroll<64>([&](auto n) SALTERN_INLINE_LAMBDA {
      g.Mix<decltype(n)::value>();
      between(n);
    });
  }

 private:
  // AVX2's three lines only just fit its registers, so the compiler must keep
  // to the order. Tiles a and c, which each rest for a whole step, do so in
  // memory, lest it spill b or d, which are needed at once.
  static constexpr bool kCramped = kTileVectors == 2;
  using Waiting = std::conditional_t<kCramped, volatile U64, U64>;

  SALTERN_INLINE Compression(const Block& x, const Block& y, Block& out,
                             Waiting* sums)
      : x_(x), y_(y), out_(out), sums_(sums) {}

  // A quarter of GB, such as: a = BlaMka(a, b); d = (d ^ a) >>> 32.
  template <int kN>
  SALTERN_INLINE void Mix() {
    constexpr int kRotations[] = {32, 24, 16, 63};
    constexpr int kNumber = Step::At(kN).number;
    constexpr int kBits = kRotations[kNumber % 4];
    constexpr int kSum = kNumber % 2 * 2, kAddend = kSum + 1,
                  kTarget = 3 - kSum;
    U64 sum[kTileVectors], addend[kTileVectors], target[kTileVectors];
    Unroll<kTileVectors>([&](auto v) SALTERN_INLINE_LAMBDA {
      sum[v] = Get<kN, kSum, decltype(v)::value>();
      addend[v] = Get<kN, kAddend, decltype(v)::value>();
      target[v] = Get<kN, kTarget, decltype(v)::value>();
    });
    Unroll<kTileVectors>([&](int v) SALTERN_INLINE_LAMBDA {
      sum[v] = BlaMka(sum[v], addend[v]);
      Put<kN, kSum>(v, sum[v]);
      Put<kN, kAddend>(v, addend[v]);
      const U64 rotated = RotateRight<kBits>(target[v] ^ sum[v]);
      Put<kN, kTarget>(v, kCramped ? InOrder(rotated) : rotated);
    });
  }

  template <int kN, int kQuarter, int kVector>
  SALTERN_INLINE U64 Get() {
    constexpr Step kStep = Step::At(kN);
    constexpr int kFirst = kStep.FirstVector(kQuarter);
    constexpr int kAt = kFirst + kVector;
    if constexpr (!kStep.Opens(kQuarter)) {
      return Held<kQuarter>(kAt);
    } else if constexpr (kStep.number >= 4) {
      using T = Turn<kN, kQuarter, kVector>;
      return Permute<T::SourceElement>(
          Held<kQuarter>(kFirst + T::kSourceVector));
    } else if constexpr (kStep.columns) {
      return mixed_[kAt];
    } else {
      return input_[kAt] = Read(x_, kAt) ^ Read(y_, kAt);
    }
  }

  template <int kN, int kQuarter>
  SALTERN_INLINE void Put(int vector, U64 value) {
    constexpr Step kStep = Step::At(kN);
    constexpr int kFirst = kStep.FirstVector(kQuarter);
    const int at = kFirst + vector;
    if constexpr (kStep.Closes(kQuarter) && kStep.columns) {
      const U64 old = kKeepsOld ? Read(out_, at) : U64{};
      Store(&out_.words[at * kElements<U64>], value ^ (input_[at] ^ old));
    } else if constexpr (kStep.Closes(kQuarter) || kQuarter % 2 == 1) {
      mixed_[at] = value;
    } else {
      sums_[at] = value;
    }
  }

  template <int kQuarter>
  SALTERN_INLINE U64 Held(int at) const {
    if constexpr (kQuarter % 2 == 1) return mixed_[at];
    return sums_[at];
  }

  SALTERN_INLINE static U64 Read(const Block& block, int at) {
    return Load<U64>(&block.words[at * kElements<U64>]);
  }

  const Block& x_;
  const Block& y_;
  Block& out_;
  Waiting* sums_;
  U64 input_[kBlockVectors];  // The RFC's R.
  U64 mixed_[kBlockVectors];
};

}  // namespace
}  // namespace saltern::kernels::SALTERN_ISA

#endif  // SALTERN_KERNELS_ARGON2_COMPRESS_H_
