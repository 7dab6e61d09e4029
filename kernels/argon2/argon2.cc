#include "kernels/argon2/argon2.h"

#include <algorithm>
#include <limits>
#include <new>

#include "kernels/argon2/blake2b.h"
#include "kernels/argon2/plan.h"

namespace saltern::kernels {

SALTERN_IMPORT_ROUTINES(kArgon2Routines);

namespace {

using argon2::Block;
using argon2::kBlockWords;
using argon2::kFirstSlicePhase;
using argon2::kSlices;
using argon2::kStored;

// The work of one step, in the closing phases.
constexpr uint64_t kLanesPerStep = 256;
constexpr uint64_t kTagBytesPerStep = 16384;

// The first two blocks of a lane take 62 BLAKE2b calls, about as long as this
// many blocks of the kernel.
constexpr double kOpeningUnits = 128;

// A block in the RFC's order.
struct PlainBlock {
  uint64_t words[kBlockWords];
  uint8_t* data() { return reinterpret_cast<uint8_t*>(words); }
};

struct State {
  uint8_t initial_hash[Blake2b::kMaxDigestBytes];
  PlainBlock last_column;
  LongHash tag;
};

uint32_t SegmentBlocks(const Argon2Params& params) {
  return params.memory_kib / (kSlices * params.lanes);
}

Needs NeedsOf(const Kernel& kernel, const Argon2Params& params) {
  constexpr std::string_view kNames[] = {"argon2d", "argon2i", "argon2id"};
  const size_t blocks = size_t{SegmentBlocks(params)} * kSlices * params.lanes;
  return {.algorithm = kNames[static_cast<int>(params.variant)],
          .kernel = &kernel,
          .units = 1.0 * blocks * params.passes + kOpeningUnits * params.lanes,
          .state_bytes = sizeof(State),
          .shared_bytes = blocks * sizeof(Block),
          .max_slots =
              static_cast<int>(std::min<uint32_t>(params.lanes, kMaxLanes)),
          .solitary = blocks * sizeof(Block) <=
                      kernel.choice(1).routine.solitary_bytes};
}

class Argon2Job final : public Job {
 public:
  Argon2Job(const Kernel& kernel, const Argon2Params& params,
            const Argon2Inputs& inputs, MutableBytes tag)
      : Job(NeedsOf(kernel, params)),
        params_(params),
        inputs_(inputs),
        tag_(tag),
        column_phase_(kFirstSlicePhase + uint64_t{kSlices} * params.passes) {}

 private:
  const void* Bind(const Memory& memory) override {
    constexpr uint64_t kAll = std::numeric_limits<uint64_t>::max();
    constexpr uint64_t kIndependentSlices[] = {0, kAll, kSlices / 2};
    const auto type = static_cast<uint32_t>(params_.variant);
    state_ = new (memory.state) State;
    plan_ = {.blocks = reinterpret_cast<Block*>(memory.bulk),
             .lanes = params_.lanes,
             .segment_blocks = SegmentBlocks(params_),
             .passes = params_.passes,
             .type = type,
             .independent_slices = kIndependentSlices[type],
             .keeps_old_blocks = params_.version == 19,
             .lanes_reciprocal = kAll / params_.lanes + 1};
    return &plan_;
  }

  Phase GetPhase(uint64_t number) const override {
    const auto steps = [](uint64_t total, uint64_t each) {
      return Phase{.lanes = (total + each - 1) / each, .in_order = true};
    };
    if (number < kFirstSlicePhase) return {.lanes = 1};
    if (number < column_phase_) return {params_.lanes, plan_.segment_blocks};
    if (number == column_phase_) return steps(params_.lanes, kLanesPerStep);
    if (number == column_phase_ + 1)
      return steps(tag_.size(), kTagBytesPerStep);
    return {};
  }

  void BeginLane(const Lane& lane) override {
    if (lane.phase < kFirstSlicePhase) {
      HashInputs();
    } else if (lane.phase == kFirstSlicePhase) {
      HashFirstBlocks(lane.index);
    } else if (lane.phase == column_phase_) {
      XorLastBlocks(lane.index * kLanesPerStep);
    } else if (lane.phase > column_phase_) {
      WriteTag(lane.index * kTagBytesPerStep);
    }
  }

  Block* LaneStart(uint64_t lane) const {
    return plan_.blocks + lane * kSlices * plan_.segment_blocks;
  }

  // The numbers below are those of the steps in RFC 9106, section 3.2.

  // 1.
  void HashInputs() {
    Blake2b hash;
    hash.Init(sizeof(state_->initial_hash));
    for (uint32_t word :
         {params_.lanes, static_cast<uint32_t>(tag_.size()), params_.memory_kib,
          params_.passes, params_.version, plan_.type}) {
      hash.UpdateWord(word);
    }
    for (Bytes input : {inputs_.password, inputs_.salt, inputs_.secret,
                        inputs_.associated_data}) {
      hash.UpdateWord(input.size());
      hash.Update(input);
    }
    hash.Final(state_->initial_hash);
    Wipe(&hash, sizeof(hash));
    state_->last_column = {};
  }

  // 3 and 4.
  void HashFirstBlocks(uint32_t lane) const {
    LongHash long_hash;
    PlainBlock plain;
    for (uint32_t column : {0, 1}) {
      Blake2b& hash = long_hash.Init(sizeof(plain));
      hash.Update(state_->initial_hash);
      hash.UpdateWord(column);
      hash.UpdateWord(lane);
      long_hash.Squeeze(plain.data(), sizeof(plain));
      for (int i = 0; i < kBlockWords; ++i) {
        LaneStart(lane)[column].words[kStored.at[i]] = plain.words[i];
      }
    }
    Wipe(&long_hash, sizeof(long_hash));
    Wipe(&plain, sizeof(plain));
  }

  // 7.
  void XorLastBlocks(uint64_t first) {
    const uint64_t end = std::min<uint64_t>(first + kLanesPerStep, plan_.lanes);
    for (uint64_t lane = first; lane < end; ++lane) {
      const Block& last = LaneStart(lane + 1)[-1];
      for (int i = 0; i < kBlockWords; ++i) {
        state_->last_column.words[i] ^= last.words[kStored.at[i]];
      }
    }
  }

  // 8.
  void WriteTag(uint64_t offset) {
    if (offset == 0) {
      state_->tag.Init(tag_.size())
          .Update({state_->last_column.data(), sizeof(PlainBlock)});
    }
    state_->tag.Squeeze(&tag_[offset], kTagBytesPerStep);
  }

  const Argon2Params params_;
  const Argon2Inputs inputs_;
  const MutableBytes tag_;
  const uint64_t column_phase_;  // The one after the last slice.
  argon2::Plan plan_{};
  State* state_ = nullptr;
};

std::unique_ptr<Job> NewSample(const Kernel& kernel, Bytes input,
                               MutableBytes output) {
  return NewArgon2Job(kernel, {.memory_kib = 128, .passes = 2, .lanes = 1},
                      {input.first(32), input.subspan(32, 16)}, output);
}

}  // namespace

constinit const KernelSpec kArgon2Spec = {
    .name = "argon2",
    .routines = kArgon2Routines,
    .granule = kBlockWords,  // The blocks that one block of addresses serves.
    .sample = NewSample,
    // From libargon2.
    .answer =
        "fabeb5d85b8288af7efa51479b6a0f963f729d8e1040129412fad36d9b3745f1"};

std::unique_ptr<Job> NewArgon2Job(const Kernel& kernel,
                                  const Argon2Params& params,
                                  const Argon2Inputs& inputs,
                                  MutableBytes tag) {
  return std::make_unique<Argon2Job>(kernel, params, inputs, tag);
}

}  // namespace saltern::kernels
