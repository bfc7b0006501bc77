#include "math/rounding_step.hip"
// Converts an integer or a double to the floating-point type T, with directed rounding.
#if defined(__HIP__)
template <class T, class From> __device__ inline T hipls_convert(From x, hipls_rounding mode) {
  const T nearest = (T)x;
  const bool is_integer = From(1) / 2 == 0;
  // The largest integers round to a power of two that their type cannot hold.
  if (is_integer && nearest >= (T)(1ull << (8 * sizeof(From) - 2)) * (From(-1) < 0 ? 2 : 4))
    return hipls_round<T>(nearest, -1, mode);
  return hipls_round<T>(nearest, (x > (From)nearest) - (x < (From)nearest), mode);
}
#endif
