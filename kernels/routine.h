// The boundary between shared code and code built for one instruction set.
//
// A file named *.isa.cc is compiled once for each instruction set. It keeps
// everything in an unnamed namespace, exports only constant data, and calls no
// shared inline function, the standard library's included: the linker keeps
// one copy of such a function, possibly the AVX-512 one. So this header, and
// the plans that routines read, hold plain data only.

#ifndef SALTERN_KERNELS_ROUTINE_H_
#define SALTERN_KERNELS_ROUTINE_H_

#include <cstddef>
#include <cstdint>

namespace saltern::kernels {

class Job;

// The most lanes in one step, and the most that one job keeps open.
inline constexpr int kMaxLanes = 16;

// A working set up to this size stays in a typical last-level cache.
inline constexpr size_t kCachedBytes = size_t{24} << 20;

// One serial chain of a job, measured in units that its kernel defines.
struct Lane {
  Job* job;
  const void* plan;   // The job's parameters and memory, as Job::Bind gave.
  uint64_t phase;     // Which of the job's phases this lane belongs to.
  uint64_t index;     // Which lane of that phase it is.
  int slot;           // A working area that no other open lane of the job has.
  uint64_t position;  // Units done.
  uint64_t length;    // Units in all.
};

// One implementation of a kernel. All routines of a kernel keep their state in
// one layout, so that a lane can move between them at any step.
struct Routine {
  // The form within the instruction set, such as "x8" or "sha-x2". May be "".
  const char* form;
  // The most lanes that `step` takes.
  int lanes;
  // Advances `count` lanes (1 to `lanes`), of any jobs with one shape, by
  // `units` from their positions, which it leaves for the caller to update.
  // No lane has fewer than `units` left.
  void (*step)(Lane* const* lanes, int count, uint64_t units);
  // Whether empty lanes cost nothing. Most routines take as long for one lane
  // as for all.
  bool elastic = false;
  // Whether it needs the CPU's SHA-1 and SHA-256 instructions.
  bool needs_sha = false;
  // Messages or cipher blocks of one lane that it computes side by side.
  int batch = 1;
  // A job with up to this much memory runs faster alone, in the cache, than
  // beside others, out of it.
  size_t solitary_bytes = 0;
};

struct RoutineList {
  const Routine* routines = nullptr;
  size_t count = 0;
};

}  // namespace saltern::kernels

// In a *.isa.cc file, in namespace saltern::kernels::SALTERN_ISA: exports an
// array of routines under `name`.
#define SALTERN_EXPORT_ROUTINES(name, array) \
  extern const RoutineList name;             \
  constinit const RoutineList name = {array, sizeof(array) / sizeof(Routine)}

#endif  // SALTERN_KERNELS_ROUTINE_H_
