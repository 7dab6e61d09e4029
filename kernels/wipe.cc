#include "kernels/wipe.h"

#if defined(__x86_64__)
#include <emmintrin.h>
#endif

#include "kernels/routine.h"

namespace saltern::kernels {

void WipeBulk(MutableBytes part, [[maybe_unused]] size_t working_set_bytes) {
  // On arm64 the C library zeroes whole cache lines without reading them.
#if defined(__x86_64__)
  if (working_set_bytes > kCachedBytes) {
    auto* const vectors = reinterpret_cast<__m128i*>(part.data());
    const size_t count = part.size() / sizeof(__m128i);
    for (size_t i = 0; i < count; ++i) _mm_stream_si128(&vectors[i], __m128i{});
    _mm_sfence();
    part = part.subspan(count * sizeof(__m128i));
  }
#endif
  Wipe(part);
}

}  // namespace saltern::kernels
