#include "math/half_sum.hip"
// Atomics on 16-bit values and their pairs, made from one on the 32-bit word around them.
#if defined(__HIP__) || defined(__CUDACC__)
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
template <class T> struct hipls_small_atomic {
  typedef T type;
  template <class Change> static __device__ T update(T *address, Change change) {
    static_assert(sizeof(T) == 2 || sizeof(T) == 4, "for half, bfloat16, their pairs and short");
    unsigned *word = (unsigned *)((size_t)address & ~(size_t)3), seen = *word, before;
    unsigned shift = ((size_t)address & 3) * 8, mask = ~0u >> (32 - 8 * sizeof(T));
    T old;
    do {
      before = seen;
      unsigned bits = before >> shift & mask;
      memcpy((void *)&old, &bits, sizeof old);
      T changed = change(old);
      memcpy(&bits, (const void *)&changed, sizeof changed);
      seen = atomicCAS(word, before, (before & ~(mask << shift)) | bits << shift);
    } while (seen != before);
    return old;
  }
};
template <class T> __device__ inline T hipls_atomic_add(T *address, typename hipls_small_atomic<T>::type value) {
  return hipls_small_atomic<T>::update(address, [=](T old) { return hipls_small_sum(old, value, 0); });
}
template <class T> __device__ inline T hipls_atomic_add2(T *address, typename hipls_small_atomic<T>::type value) {
  return hipls_small_atomic<T>::update(address, [=](T old) { return hipls_small_sum(old, value, 0); });
}
__device__ inline unsigned short hipls_atomic_cas(unsigned short *address, unsigned short expected, unsigned short value) {
  return hipls_small_atomic<unsigned short>::update(
      address, [=](unsigned short old) { return old == expected ? value : old; });
}
#endif
