// Erases what a job leaves behind: its bulk memory, and its stack.

#ifndef SALTERN_KERNELS_WIPE_H_
#define SALTERN_KERNELS_WIPE_H_

#include "kernels/bytes.h"

namespace saltern::kernels {

// Zeroes `part`, which starts at a multiple of 64, of a working set of
// `working_set_bytes`. A small set stays in the cache for the next job. A large
// one is not there, and is overwritten without being read first.
void WipeBulk(MutableBytes part, size_t working_set_bytes);

// Routines spill registers, and so secrets, onto the stack. This erases what
// earlier calls left in the kBytes below the caller's frame. The tests of the
// library and of the pool check that each depth is enough.
template <size_t kBytes>
[[gnu::noinline]] void WipeSpills() {
  uint8_t spills[kBytes];
  Wipe(spills);
}

}  // namespace saltern::kernels

#endif  // SALTERN_KERNELS_WIPE_H_
