// The vector operations of the instruction set that this file is being built
// for. For *.isa.cc files only: see kernels/routine.h.
//
// Addition, XOR, shifts and subscripts are the compiler's own operators. Every
// operation here also takes plain integers, as vectors of one element, so one
// template serves scalar and vector code.

#ifndef SALTERN_KERNELS_SIMD_SIMD_H_
#define SALTERN_KERNELS_SIMD_SIMD_H_

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

// Hot loops are one function, so that their vectors stay in registers. Under a
// sanitizer such functions take minutes to compile, and speed is no object.
// SALTERN_INLINE_LAMBDA follows a lambda's parameters.
#ifdef SALTERN_SANITIZED
#define SALTERN_INLINE_LAMBDA
#else
#define SALTERN_INLINE_LAMBDA __attribute__((always_inline))
#endif
#define SALTERN_INLINE SALTERN_INLINE_LAMBDA inline

// Each instruction set's header defines:
//   U32, U64           its widest vectors
//   kVectorRegisters   how many of those it has
//   kHasRotate         whether a rotation is one instruction
//   kHasByteShuffle    whether any shuffle of bytes within 128 bits is
//   MultiplyLow32      the 64-bit products of the low halves of two U64s
#include SALTERN_ISA_HEADER

namespace saltern::kernels::SALTERN_ISA {
namespace {

template <typename T, int kCount>
struct VectorOf {
  typedef T Type __attribute__((vector_size(sizeof(T) * kCount)));
};
template <typename T>
struct VectorOf<T, 1> {
  using Type = T;
};

// kCount elements of type T. Just T if kCount is 1.
template <typename T, int kCount>
using Vector = typename VectorOf<T, kCount>::Type;

template <typename V>
struct ElementOf {
  using Type = std::remove_cvref_t<decltype(V{}[0])>;
};
template <typename V>
  requires std::is_integral_v<V>
struct ElementOf<V> {
  using Type = V;
};

template <typename V>
using Element = typename ElementOf<V>::Type;

template <typename V>
// NOLINTNEXTLINE(bugprone-sizeof-expression): an integer has one element.
inline constexpr int kElements = sizeof(V) / sizeof(Element<V>);

// Calls body(i) for each i below kCount, with i usable as a constant.
template <int kCount, typename Body>
SALTERN_INLINE void Unroll(Body body) {
  [&]<int... kI>(std::integer_sequence<int, kI...>) SALTERN_INLINE_LAMBDA {
    (body(std::integral_constant<int, kI>{}), ...);
  }(std::make_integer_sequence<int, kCount>{});
}

// Loads and stores need no alignment.
template <typename V>
SALTERN_INLINE V Load(const void* from) {
  V v;
  __builtin_memcpy(&v, from, sizeof(V));
  return v;
}

template <typename V>
SALTERN_INLINE void Store(void* to, V v) {
  __builtin_memcpy(to, &v, sizeof(V));
}

template <typename To, typename From>
SALTERN_INLINE To BitCast(From v) {
  return __builtin_bit_cast(To, v);
}

template <typename V>
SALTERN_INLINE V Broadcast(Element<V> value) {
  return V{} + value;
}

// Element i of the result is element kSource(i) of `a` followed by `b`.
template <auto kSource, typename V>
SALTERN_INLINE V Shuffle(V a, V b) {
  if constexpr (kElements<V> == 1) {
    return kSource(0) == 0 ? a : b;
  } else {
    return [&]<int... kI>(std::integer_sequence<int, kI...>)
               SALTERN_INLINE_LAMBDA -> V {
                 return __builtin_shufflevector(a, b, kSource(kI)...);
               }(std::make_integer_sequence<int, kElements<V>>{});
  }
}

template <auto kSource, typename V>
SALTERN_INLINE V Shuffle(V v) {
  return Shuffle<kSource>(v, v);
}

// Where part i comes from when each run of kParts parts rotates right by kBy.
template <int kParts, int kBy>
constexpr int RotatedPart(int i) {
  return i - i % kParts + (i + kBy) % kParts;
}

// Rotates each element. Without a rotate instruction, one shuffle beats two
// shifts and an OR.
template <int kBits, typename V>
SALTERN_INLINE V RotateRight(V v) {
  constexpr int kWidth = 8 * sizeof(Element<V>);
  static_assert(0 < kBits && kBits < kWidth);
  constexpr bool kLacksRotate = kElements<V> > 1 && !kHasRotate;
  if constexpr (kLacksRotate && kBits % (kHasByteShuffle ? 8 : 16) == 0) {
    using Part = std::conditional_t<
        kBits == 32, uint32_t,
        std::conditional_t<kHasByteShuffle, uint8_t, uint16_t>>;
    constexpr int kPartBits = 8 * sizeof(Part);
    return BitCast<V>(
        Shuffle<RotatedPart<kWidth / kPartBits, kBits / kPartBits>>(
            BitCast<Vector<Part, sizeof(V) / sizeof(Part)>>(v)));
  } else {
    return (v >> kBits) | (v << (kWidth - kBits));
  }
}

template <int kBits, typename V>
SALTERN_INLINE V RotateLeft(V v) {
  return RotateRight<8 * int{sizeof(Element<V>)} - kBits>(v);
}

}  // namespace
}  // namespace saltern::kernels::SALTERN_ISA

#endif  // SALTERN_KERNELS_SIMD_SIMD_H_
