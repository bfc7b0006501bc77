// The integer of type T that is nearest to the integer x.
#if defined(__HIP__) || defined(__CUDACC__)
#include <stdint.h>
template <class T, class From> __attribute__((device)) inline T hipls_clamp(From x) {
  const bool is_signed = T(-1) < 0;
  const uint64_t most = ~0ull >> (64 - 8 * sizeof(T) + is_signed);
  if (x > 0) return (uint64_t)x > most ? (T)most : (T)x;
  const int64_t least = is_signed ? (int64_t)~most : 0;
  return (int64_t)x < least ? (T)least : (T)x;
}
#endif
