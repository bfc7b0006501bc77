// Directed rounding: take the nearest number, and step to its neighbour if it lies on the wrong side.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
enum hipls_rounding { hipls_to_zero, hipls_down, hipls_up };

// Only the sign of `error`, the exact result less `nearest`, counts.
template <class T> __device__ inline T hipls_round(T nearest, T error, hipls_rounding mode) {
  const bool goes_up = error > 0, goes_out = goes_up != (bool)signbit(nearest);
  if (!(error > 0 || error < 0)) return nearest;
  if (mode == hipls_to_zero ? goes_out : goes_up != (mode == hipls_up)) return nearest;
  const int step = goes_out ? 1 : -1;
  if (sizeof(T) == 4) return __uint_as_float(__float_as_uint(nearest) + step);
  return __longlong_as_double((uint64_t)__double_as_longlong(nearest) + step);
}
#endif
