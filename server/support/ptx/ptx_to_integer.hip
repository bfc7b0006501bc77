// Converts a whole number as PTX's cvt does: it saturates, and NaN has a set result.
#if defined(__HIP__) || defined(__CUDACC__)
#include <stdint.h>
template <class T, class Real> __attribute__((device)) inline T hipls_to_integer(Real x) {
  const bool is_signed = T(-1) < 0;
  const uint64_t top = 1ull << (8 * sizeof(T) - 1), most = is_signed ? top - 1 : top - 1 + top;
  if (x != x) return sizeof(Real) == 8 || sizeof(T) == 8 ? (T)top : 0;
  if (x >= (Real)most) return (T)most;
  if (x <= (is_signed ? -(Real)top : 0)) return is_signed ? (T)top : 0;
  return (T)x;
}
#endif
