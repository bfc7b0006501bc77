// More functions that CUDA's headers give to host code too, and HIP's only to device code.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#include <math.h>
// The sine of (x + quarters / 2) * pi. The reduction is exact.
inline long double hipls_host_turn(long double x, int quarters) {
  long double rest = fmodl(x, 2), nearest = roundl(2 * rest), angle = (rest - nearest / 2) * 3.14159265358979323846264338L;
  if (rest != rest) return rest;
  int quadrant = ((int)nearest + quarters) & 3;
  long double value = quadrant & 1 ? cosl(angle) : sinl(angle);
  return value == 0 ? copysignl(0, quarters ? 1 : x) : quadrant & 2 ? -value : value;
}
// The x whose erf is p, by Newton's method. `tail` is 1 - |p|, which keeps its digits near zero.
inline long double hipls_host_inverse(long double p, long double tail) {
  if (!(tail > 0)) return tail == 0 ? copysignl(INFINITY, p) : NAN;
  long double x = tail < 0.5L ? sqrtl(-logl(tail)) : 0;
  for (int step = 0; step < 8; step++) {
    long double slope = 1.12837916709551257389615890L * expl(-x * x);
    x += (tail < 0.5L ? logl(erfcl(x) / tail) * erfcl(x) : fabsl(p) - erfl(x)) / slope;
  }
  return copysignl(x, p);
}
inline long double hipls_host_erfcinv(long double q) { return hipls_host_inverse(1 - q, q > 1 ? 2 - q : q); }
inline long double hipls_host_erfcx(long double x) {
  long double small = 0.5L / (x * x);
  if (!(x > 100)) return expl(x * x) * erfcl(x);
  return 0.56418958354775628694807945L / x * (1 - small * (1 - 3 * small * (1 - 5 * small * (1 - 7 * small))));
}
#ifdef __HIP_DEVICE_COMPILE__
#define HIPLS_BY_SIDE(name, on_host) (sizeof(Real) == sizeof(float) ? (Real)name##f((float)x) : (Real)name((double)x))
#else
#define HIPLS_BY_SIDE(name, on_host) (Real)(on_host)
#endif
#define HIPLS_SPECIAL(name, on_host)                                                               \
  template <class T, class Real = decltype(sqrt(T()))> __host__ __device__ inline Real hipls_##name(T x) { \
    return HIPLS_BY_SIDE(name, on_host);                                                           \
  }                                                                                                \
  __host__ __device__ inline float hipls_##name##f(float x) { return hipls_##name(x); }
HIPLS_SPECIAL(sinpi, hipls_host_turn(x, 0))
HIPLS_SPECIAL(cospi, hipls_host_turn(x, 1))
HIPLS_SPECIAL(rcbrt, 1 / cbrtl(x))
HIPLS_SPECIAL(erfinv, hipls_host_inverse(x, 1 - fabsl(x)))
HIPLS_SPECIAL(erfcinv, hipls_host_erfcinv(x))
HIPLS_SPECIAL(erfcx, hipls_host_erfcx(x))
HIPLS_SPECIAL(normcdfinv, 0 - 1.41421356237309504880168872L * hipls_host_erfcinv(2.0L * x))
#undef HIPLS_SPECIAL
#undef HIPLS_BY_SIDE
template <class T, class Real> __host__ __device__ inline void hipls_sincospi(T x, Real *sine, Real *cosine) {
  *sine = hipls_sinpi((Real)x);
  *cosine = hipls_cospi((Real)x);
}
__host__ __device__ inline void hipls_sincospif(float x, float *sine, float *cosine) { hipls_sincospi(x, sine, cosine); }
#else
#define hipls_sinpi sinpi
#define hipls_sinpif sinpif
#define hipls_cospi cospi
#define hipls_cospif cospif
#define hipls_sincospi sincospi
#define hipls_sincospif sincospif
#define hipls_rcbrt rcbrt
#define hipls_rcbrtf rcbrtf
#define hipls_erfinv erfinv
#define hipls_erfinvf erfinvf
#define hipls_erfcinv erfcinv
#define hipls_erfcinvf erfcinvf
#define hipls_erfcx erfcx
#define hipls_erfcxf erfcxf
#define hipls_normcdfinv normcdfinv
#define hipls_normcdfinvf normcdfinvf
#endif
