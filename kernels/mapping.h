// Bulk memory for jobs, straight from the operating system.

#ifndef SALTERN_KERNELS_MAPPING_H_
#define SALTERN_KERNELS_MAPPING_H_

#include <optional>
#include <utility>

#include "kernels/bytes.h"

namespace saltern::kernels {

// Zeroed pages, huge ones where the system gives them, left out of core dumps.
// The owner wipes them.
class Mapping {
 public:
  // Empty, with errno set, if the system refuses.
  static std::optional<Mapping> Create(size_t size_bytes);

  Mapping(Mapping&& other) noexcept
      : mapped_(std::exchange(other.mapped_, {})),
        bytes_(std::exchange(other.bytes_, {})) {}
  Mapping& operator=(Mapping&& other) noexcept {
    std::swap(mapped_, other.mapped_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Mapping();

  // Faults every page in, so that no job has to.
  void Touch();

  MutableBytes bytes() const { return bytes_; }

 private:
  Mapping(MutableBytes mapped, MutableBytes bytes)
      : mapped_(mapped), bytes_(bytes) {}

  MutableBytes mapped_;
  MutableBytes bytes_;  // The part of it that starts at a huge page.
};

}  // namespace saltern::kernels

#endif  // SALTERN_KERNELS_MAPPING_H_
