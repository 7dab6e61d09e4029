#include "kernels/pbkdf2/pbkdf2.h"

#include <algorithm>
#include <new>

#include "kernels/hash/hmac.h"
#include "kernels/pbkdf2/plan.h"

namespace saltern::kernels {

SALTERN_IMPORT_ROUTINES(kPbkdf2Sha1);
SALTERN_IMPORT_ROUTINES(kPbkdf2Sha256);
SALTERN_IMPORT_ROUTINES(kPbkdf2Sha512);

namespace {

struct Variant {
  std::string_view algorithm;
  // The time of an iteration over that of its kernel's sample, on Zen 3.
  double weight = 1;
};

// In the order of HashFunction.
constexpr Variant kVariants[] = {
    {"pbkdf2-sha1"},           {"pbkdf2-sha256"},
    {"pbkdf2-sha512"},         {"pbkdf2-blake256", 0.9},
    {"pbkdf2-blake512", 0.9},  {"pbkdf2-skein512", 1.5},
    {"pbkdf2-keccak256", 1.0}, {"pbkdf2-keccak512", 1.0}};

// Phase 0 absorbs the password and the salt, a piece in each lane. Phase 1 has
// a lane for each output block, whose first iteration is in BeginLane.
class Pbkdf2Job final : public Job {
 public:
  Pbkdf2Job(const Kernel& kernel, const Pbkdf2Params& params, Bytes password,
            Bytes salt, MutableBytes key)
      : Job(NeedsOf(kernel, params, password.size() + salt.size(), key.size())),
        params_(params),
        password_(password),
        salt_(salt),
        key_(key) {}

 private:
  // Followed in memory by a Pbkdf2Chain for each slot.
  struct Prefixes {
    Hmac keyed;
    Hmac salted;
  };

  static uint64_t BlockCount(HashFunction hash, size_t key_bytes) {
    return (key_bytes + DigestBytes(hash) - 1) / DigestBytes(hash);
  }

  static Needs NeedsOf(const Kernel& kernel, const Pbkdf2Params& params,
                       size_t input_bytes, size_t key_bytes) {
    const Variant& variant = kVariants[static_cast<int>(params.hash)];
    const uint64_t blocks = BlockCount(params.hash, key_bytes);
    const int slots = std::clamp<uint64_t>(blocks, 1, kMaxLanes);
    return {.algorithm = variant.algorithm,
            .kernel = &kernel,
            .shape = static_cast<uint64_t>(params.hash),
            .units = 1.0 * blocks * params.iterations +
                     1.0 * input_bytes / BlockBytes(params.hash),
            .unit_weight = variant.weight,
            .state_bytes = sizeof(Prefixes) + slots * sizeof(Pbkdf2Chain),
            .max_slots = slots};
  }

  const void* Bind(const Memory& memory) override {
    prefixes_ = new (memory.state) Prefixes;
    const Hmac& keyed = prefixes_->keyed;
    plan_ = {.keyed = &keyed,
             .keys = {keyed.inner().chain(), keyed.outer().chain()},
             .chains = reinterpret_cast<Pbkdf2Chain*>(prefixes_ + 1)};
    return &plan_;
  }

  Phase GetPhase(uint64_t number) const override {
    if (number == 0) {
      return {.lanes = PieceCount(password_) + PieceCount(salt_),
              .in_order = true};
    }
    if (number > 1) return {};
    return {.lanes = BlockCount(params_.hash, key_.size()),
            .length = params_.iterations - 1};
  }

  void BeginLane(const Lane& lane) override {
    if (lane.phase == 0) return Absorb(lane.index);
    const size_t size = DigestBytes(params_.hash);
    Pbkdf2Chain& chain = plan_.chains[lane.slot];
    prefixes_->salted.Derive(lane.index * size, {chain.last, size});
    std::copy_n(chain.last, size, chain.sum);
  }

  void EndLane(const Lane& lane) override {
    if (lane.phase == 0) return;
    const size_t size = DigestBytes(params_.hash);
    const MutableBytes rest = key_.subspan(lane.index * size);
    std::copy_n(plan_.chains[lane.slot].sum, std::min(size, rest.size()),
                rest.begin());
  }

  void Absorb(uint64_t piece) {
    auto& [keyed, salted] = *prefixes_;
    const uint64_t password_pieces = PieceCount(password_);
    if (piece < password_pieces) {
      // This keeps to the kernel's instruction set, and within its check.
      const bool sha = needs().kernel->choice(1).routine.needs_sha;
      return keyed.StartPiece(
          params_.hash, password_, piece,
          sha ? HashCode::kShaInstructions : HashCode::kPortable);
    }
    if (piece == password_pieces) salted = keyed;
    salted.Update(Piece(salt_, piece - password_pieces));
  }

  Pbkdf2Params params_;
  Bytes password_;
  Bytes salt_;
  MutableBytes key_;
  Prefixes* prefixes_ = nullptr;
  Pbkdf2Plan plan_ = {};
};

// The routine for any hash: the definition, as it stands.
void StepPlain(Lane* const* lanes, int /*count*/, uint64_t units) {
  const auto& plan = *static_cast<const Pbkdf2Plan*>(lanes[0]->plan);
  Pbkdf2Chain& chain = plan.chains[lanes[0]->slot];
  const size_t size = plan.keyed->digest_bytes();
  Hmac hmac;
  for (; units > 0; --units) {
    hmac = *plan.keyed;
    hmac.Update({chain.last, size});
    hmac.Finish(chain.last);
    for (size_t i = 0; i < size; ++i) chain.sum[i] ^= chain.last[i];
  }
  Wipe(&hmac, sizeof(hmac));
}

constexpr Routine kPlainRoutine = {.form = "", .lanes = 1, .step = StepPlain};
constexpr RoutineList kPlain = {&kPlainRoutine, 1};
constexpr RoutineList kNone;

template <HashFunction kHash, uint32_t kIterations>
std::unique_ptr<Job> Sample(const Kernel& kernel, Bytes input,
                            MutableBytes output) {
  return NewPbkdf2Job(kernel, {kHash, kIterations}, input.first(16),
                      input.subspan(16, 16), output);
}

// One answer covers every hash that has no kernel of its own, because the
// password passes through each. It can lie in `output`: a job absorbs its
// password before it writes.
std::unique_ptr<Job> PlainSample(const Kernel& kernel, Bytes input,
                                 MutableBytes output) {
  using enum HashFunction;
  std::copy_n(input.begin(), output.size(), output.begin());
  for (HashFunction function : {kBlake256, kBlake512, kSkein512, kKeccak512}) {
    Hash hash;
    hash.Start(function);
    hash.Update(output);
    uint8_t digest[kMaxDigestBytes];
    hash.Finish(digest);
    std::copy_n(digest, output.size(), output.begin());
  }
  return NewPbkdf2Job(kernel, {kKeccak256, 64}, output, input.subspan(16, 16),
                      output);
}

constexpr KernelSpec Spec(std::string_view name, const RoutineTable& routines,
                          decltype(KernelSpec::sample) sample,
                          std::string_view answer) {
  return {.name = name,
          .routines = routines,
          .sample = sample,
          .sample_output_bytes = 20,
          .answer = answer};
}

// The answers are from Python's hashlib. The last is from PyCryptodome, PySkein
// and a transcription of BLAKE's definition.
constexpr KernelSpec kSha1Spec =
    Spec("pbkdf2-sha1", kPbkdf2Sha1, Sample<HashFunction::kSha1, 256>,
         "9652627573d402ff81db20070c5d46f9de46e975");
constexpr KernelSpec kSha256Spec =
    Spec("pbkdf2-sha256", kPbkdf2Sha256, Sample<HashFunction::kSha256, 256>,
         "2c9bbed91d883ee5db09be97da2547fac92ae850");
constexpr KernelSpec kSha512Spec =
    Spec("pbkdf2-sha512", kPbkdf2Sha512, Sample<HashFunction::kSha512, 128>,
         "990edf50da08deb52e38d24cb40d0804b92c20b6");
constexpr KernelSpec kPlainSpec =
    Spec("pbkdf2-plain", {&kPlain, &kNone, &kNone, &kNone, &kNone}, PlainSample,
         "41f2633e32f5c85d4c9f2d788a87a9257abe6193");

}  // namespace

const KernelSpec& Pbkdf2Spec(HashFunction hash) {
  switch (hash) {
    case HashFunction::kSha1:
      return kSha1Spec;
    case HashFunction::kSha256:
      return kSha256Spec;
    case HashFunction::kSha512:
      return kSha512Spec;
    default:
      return kPlainSpec;
  }
}

std::unique_ptr<Job> NewPbkdf2Job(const Kernel& kernel,
                                  const Pbkdf2Params& params, Bytes password,
                                  Bytes salt, MutableBytes key) {
  return std::make_unique<Pbkdf2Job>(kernel, params, password, salt, key);
}

}  // namespace saltern::kernels
