#include "kernels/hash/hash.h"

#include <algorithm>

namespace saltern::kernels {
namespace {

const HashAlgorithm& AlgorithmOf(HashFunction function,
                                 HashCode code = HashCode::kPortable) {
  if (code == HashCode::kShaInstructions) {
    if (function == HashFunction::kSha1) return kSha1InstructionAlgorithm;
    if (function == HashFunction::kSha256) return kSha256InstructionAlgorithm;
  }
  // In the order of HashFunction.
  static constexpr const HashAlgorithm* kAlgorithms[] = {
      &kSha1Algorithm,      &kSha256Algorithm,   &kSha512Algorithm,
      &kBlake256Algorithm,  &kBlake512Algorithm, &kSkein512Algorithm,
      &kKeccak256Algorithm, &kKeccak512Algorithm};
  return *kAlgorithms[static_cast<int>(function)];
}

}  // namespace

size_t DigestBytes(HashFunction function) {
  return AlgorithmOf(function).digest_bytes;
}

size_t BlockBytes(HashFunction function) {
  return AlgorithmOf(function).block_bytes;
}

void Hash::Start(HashFunction function, HashCode code) {
  algorithm_ = &AlgorithmOf(function, code);
  state_ = {};
  algorithm_->start(state_.chain);
}

void Hash::Update(Bytes piece) {
  const size_t block_bytes = algorithm_->block_bytes;
  while (!piece.empty()) {
    if (state_.tail_bytes == 0 && piece.size() > block_bytes) {
      state_.message_bytes += block_bytes;
      algorithm_->compress(state_.chain, piece.data(), state_.message_bytes);
      piece = piece.subspan(block_bytes);
      continue;
    }
    const size_t taken =
        std::min(piece.size(), block_bytes - state_.tail_bytes);
    std::copy_n(piece.data(), taken, state_.tail + state_.tail_bytes);
    piece = piece.subspan(taken);
    state_.tail_bytes += taken;
    state_.message_bytes += taken;
    if (state_.tail_bytes < block_bytes) return;
    if (piece.empty() && algorithm_->holds_last_block) return;
    algorithm_->compress(state_.chain, state_.tail, state_.message_bytes);
    state_.tail_bytes = 0;
  }
}

void Hash::Finish(uint8_t* digest) {
  std::ranges::fill(std::span(state_.tail).subspan(state_.tail_bytes), 0);
  algorithm_->finish(state_, digest);
}

}  // namespace saltern::kernels
