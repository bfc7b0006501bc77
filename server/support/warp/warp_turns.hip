// HIPLS_IN_TURNS(n) { … } runs its block for one group of n lanes after another, from the lowest.
// A wavefront has one program counter, so its lanes would otherwise wait for each other for ever.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
// All lanes leave the loop together, so the compiler cannot move a turn's work behind the loop.
struct hipls_turns {
  unsigned long long waiting;
  unsigned width;
  bool is_reversed;
  __device__ unsigned long long next_group() const {
    unsigned lane = is_reversed ? 63 - __builtin_clzll(waiting) : __builtin_ctzll(waiting);
    return ~0ull >> (64 - width) << (lane & -width);
  }
  __device__ bool is_mine() const { return next_group() >> __lane_id() & 1; }
  __device__ void pass() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
    waiting &= ~next_group();
  }
};
#define HIPLS_TURNS_OF(width, is_reversed)                                                             \
  for (hipls_turns hipls_turn = {__ballot(1), width, is_reversed}; hipls_turn.waiting; hipls_turn.pass()) \
    for (bool hipls_is_mine = hipls_turn.is_mine(); hipls_is_mine; hipls_is_mine = false)
#else
#define HIPLS_TURNS_OF(width, is_reversed) for (bool hipls_is_mine = true; hipls_is_mine; hipls_is_mine = false)
#endif
#define HIPLS_IN_TURNS(width) HIPLS_TURNS_OF(width, false)
#define HIPLS_IN_REVERSE_TURNS(width) HIPLS_TURNS_OF(width, true)
