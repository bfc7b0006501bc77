// CUDA's floats of 8 bits, with 4 or 5 bits of exponent. These are not AMD's _fnuz formats.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
template <int Exponent> __device__ inline unsigned hipls_to_fp8(float x) {
  const int fraction = 7 - Exponent, least = 2 - (1 << (Exponent - 1));
  if (x != x) return 0x7f;
  const float size = fminf(fabsf(x), Exponent == 4 ? 448.0f : 57344.0f);
  const int power = max((int)(__float_as_uint(size) >> 23) - 127, least);
  const unsigned steps = (unsigned)rintf(ldexpf(size, fraction - power));
  return (__float_as_uint(x) >> 31 << 7) | (((power - least) << fraction) + steps);
}
template <int Exponent> __device__ inline float hipls_from_fp8(uint8_t bits) {
  const int fraction = 7 - Exponent, least = 2 - (1 << (Exponent - 1)), size = bits & 127;
  const int field = max(size >> fraction, 1) - 1;
  float x = ldexpf((float)(size - (field << fraction)), field + least - fraction);
  if (size >= (Exponent == 4 ? 127 : 124)) x = __uint_as_float(size == 124 ? 0x7f800000 : 0x7fc00000);
  return bits & 128 ? -x : x;
}
#endif
