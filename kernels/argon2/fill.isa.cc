// Fills segments with blocks (RFC 9106, sections 3.2 and 3.4).
//
// Out of cache, a block's cost is the wait for the block that it refers to. So
// the lanes of a step take turns, a block each, and a lane's next reference
// arrives while the others compute.

#include "kernels/argon2/compress.h"
#include "kernels/argon2/plan.h"
#include "kernels/routine.h"

namespace saltern::kernels::SALTERN_ISA {
namespace {

using argon2::kBlockWords;
using argon2::kSlices;
using argon2::kStored;
using argon2::Plan;

constexpr int kInterleavedLanes = 4;
constexpr Block kZeroBlock = {};

// With AVX-512 a block takes less time than a read from memory. So each lane
// fetches its own next reference in one burst, as a lone lane must anyway, and
// whatever is known beforehand is fetched some blocks ahead. On Zen 5 that
// takes two lanes from 200 to 140 ns a block.
//
// Narrower CPUs stall on a burst. There each lane fetches, a line at a time,
// for the lane before it.
constexpr bool kOutrunsMemory = kTileVectors == 1;
constexpr int kBlocksAhead = kOutrunsMemory ? 3 : 1;

// A lane works out its own next reference at this step of G. Any sooner, those
// instructions would just wait for the first word, and hold up the rest.
constexpr int kLateAimStep = FirstWordStep() + 4;
static_assert(kLateAimStep < 64);

constexpr int kCacheLines = sizeof(Block) / 64;

// `line` may lie past the block, and past the job's memory.
SALTERN_INLINE void Prefetch(const Block* block, int line) {
  const uintptr_t address = reinterpret_cast<uintptr_t>(block) + 64 * line;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): no pointer may go there.
  __builtin_prefetch(reinterpret_cast<const void*>(address));
}

SALTERN_INLINE void Prefetch(const Block* block) {
  Unroll<kCacheLines>([&](int line)
                          SALTERN_INLINE_LAMBDA { Prefetch(block, line); });
}

// Walks one lane through its segment.
class Cursor {
 public:
  void Open(const Lane& lane, uint64_t units) {
    plan_ = static_cast<const Plan*>(lane.plan);
    const uint64_t slices_done = lane.phase - argon2::kFirstSlicePhase;
    const uint32_t segment = plan_->segment_blocks;
    pass_ = slices_done / kSlices;
    slice_ = slices_done % kSlices;
    lane_ = lane.index;
    lane_blocks_ = kSlices * segment;
    independent_ = slices_done < plan_->independent_slices;
    sees_other_lanes_ = slices_done > 0 && plan_->lanes > 1;
    keeps_old_ = pass_ > 0 && plan_->keeps_old_blocks;
    window_start_ = pass_ == 0 ? 0 : (slice_ + 1) % kSlices * segment;
    window_blocks_ = (pass_ == 0 ? slice_ : kSlices - 1) * segment;

    // The job has hashed the first two blocks of each lane.
    index_ = slices_done == 0 && lane.position < 2 ? 2 : lane.position;
    end_ = lane.position + units;
    if (done()) return;
    Block* const first = plan_->blocks + size_t{lane_} * lane_blocks_;
    current_ = first + slice_ * segment + index_;
    previous_ = current_ == first ? first + lane_blocks_ - 1 : current_ - 1;
    if (independent_) MakeAddresses();
    Prefetch(Aim());
  }

  bool done() const { return index_ >= end_; }

  // Finds the block that the next one refers to. Calling it again changes
  // nothing.
  SALTERN_INLINE const Block* Aim() {
    if (done()) return &kZeroBlock;
    return reference_ = Reference(
               index_, independent_ ? Address(index_)
                                    : previous_->words[argon2::kFirstWord]);
  }

  // Fills the next block, once aimed. Meanwhile aims and fetches for `served`,
  // which may be this cursor.
  SALTERN_INLINE void FillBlock(Cursor& served) {
    const Block& previous = *previous_;
    const Block& reference = *reference_;
    Block& block = *current_;
    previous_ = current_++;
    if (++index_ % kBlockWords == 0 && independent_ && !done()) MakeAddresses();
    const bool aims_late = &served == this && !independent_;
    const Block* wanted = aims_late ? &block : served.Aim();
    if (kOutrunsMemory && independent_) {
      // Near the end of the addresses this is a wrong guess, which is harmless.
      const uint32_t ahead = index_ + kBlocksAhead - 1;
      wanted = Reference(ahead, Address(ahead));
    }
    const auto between = [&](auto n) SALTERN_INLINE_LAMBDA {
      constexpr int kN = decltype(n)::value;
      // The hardware does not fetch several lanes' next blocks in time: doing
      // so here takes 64 MiB from 183 to 148 ns a block on Zen 3.
      constexpr int kLine = kN / 2 % kCacheLines;
      if constexpr (kN % 2 == 0 && kN < 32) {
        Prefetch(wanted, kLine);
      } else if constexpr (kN % 2 == 0) {
        Prefetch(&block, kBlocksAhead * kCacheLines + kLine);
      }
      if (kN == kLateAimStep && aims_late) Prefetch(Aim());
    };
    if (keeps_old_) {
      Compression<true>::Run(previous, reference, block, between);
    } else {
      Compression<false>::Run(previous, reference, block, between);
    }
  }

 private:
  SALTERN_INLINE uint64_t Address(uint32_t index) const {
    return addresses_.words[kStored.at[index % kBlockWords]];
  }

  // Section 3.4.2: the block that block `index` of the segment refers to.
  SALTERN_INLINE const Block* Reference(uint32_t index, uint64_t random) const {
    const uint64_t j1 = random & 0xffffffff, j2 = random >> 32;
    // A lane sees its own blocks up to the previous one, and the finished
    // segments of others.
    uint32_t lane = lane_, recent = index - 1;
    if (sees_other_lanes_) {
      // j2 % lanes, after Lemire, Kaser and Kurz (2019).
      const uint64_t fraction = plan_->lanes_reciprocal * j2;
      lane = __uint128_t{fraction} * plan_->lanes >> 64;
      // Whose lane it is cannot be predicted, so do not branch.
      const uint32_t own = -static_cast<uint32_t>(lane == lane_);
      recent = (recent & own) - ((index == 0) & ~own);
    }
    const uint64_t visible = window_blocks_ + recent;
    uint64_t block =
        window_start_ + visible - 1 - (visible * (j1 * j1 >> 32) >> 32);
    block -= lane_blocks_ & -static_cast<uint64_t>(block >= lane_blocks_);
    return plan_->blocks + size_t{lane} * lane_blocks_ + block;
  }

  // Section 3.4.1.2: the addresses of the 128 blocks around this one.
  [[gnu::noinline]] void MakeAddresses() {
    const uint64_t counter[] = {pass_,
                                lane_,
                                slice_,
                                uint64_t{lane_blocks_} * plan_->lanes,
                                plan_->passes,
                                plan_->type,
                                index_ / kBlockWords + 1};
    addresses_ = {};
    for (int i = 0; i < 7; ++i) addresses_.words[kStored.at[i]] = counter[i];
#pragma GCC unroll 1
    for (int i = 0; i < 2; ++i) {
      Compression<false>::Run(addresses_, kZeroBlock, addresses_, [](int) {});
    }
  }

  const Plan* plan_;
  uint32_t pass_, slice_, lane_, lane_blocks_;
  bool independent_, sees_other_lanes_, keeps_old_;
  // The finished segments that references may fall in; they wrap around.
  uint32_t window_start_, window_blocks_;

  uint32_t index_, end_;  // Within the segment.
  Block* current_;
  const Block* previous_;
  const Block* reference_;
  Block addresses_;
};

void Fill(Lane* const* lanes, int count, uint64_t units) {
  Cursor cursors[kInterleavedLanes];
  for (int i = 0; i < count; ++i) cursors[i].Open(*lanes[i], units);
  Cursor* before = &cursors[count - 1];
  for (uint64_t unit = 0; unit < units; ++unit) {
#pragma GCC unroll 1
    for (Cursor* cursor = cursors; cursor < cursors + count;
         before = cursor++) {
      Cursor& served = kOutrunsMemory ? *cursor : *before;
      if (cursor->done()) {
        served.Aim();
      } else {
        cursor->FillBlock(served);
      }
    }
  }
}

// On Zen 5, 19 MiB takes 90 ns a block in company. Alone it takes from 85 to
// 170, as other processes use the cache.
constexpr size_t kSolitaryBytes = kCachedBytes / (kOutrunsMemory ? 2 : 1);

constexpr Routine kRoutines[] = {{.form = "",
                                  .lanes = kInterleavedLanes,
                                  .step = Fill,
                                  .elastic = true,
                                  .solitary_bytes = kSolitaryBytes}};

}  // namespace

SALTERN_EXPORT_ROUTINES(kArgon2Routines, kRoutines);

}  // namespace saltern::kernels::SALTERN_ISA
