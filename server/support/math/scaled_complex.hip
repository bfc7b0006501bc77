#include "device/host_device.hip"
// The size and the quotient of complex numbers. They are scaled first, as in CUDA, so that their
// squares neither overflow nor underflow.
#include <hip/hip_complex.h>
#include <math.h>
#define HIPLS_COMPLEX(f, Real, Complex) \
  static inline HIPLS_HOST_DEVICE Real hipls_cabs##f(Complex z) { return hypot##f(z.x, z.y); } \
  static inline HIPLS_HOST_DEVICE Complex hipls_cdiv##f(Complex a, Complex b) { \
    Real scale = 1 / (fabs##f(b.x) + fabs##f(b.y)); \
    Real p = a.x * scale, q = a.y * scale, r = b.x * scale, s = b.y * scale, inverse = 1 / (r * r + s * s); \
    a.x = (p * r + q * s) * inverse; \
    a.y = (q * r - p * s) * inverse; \
    return a; \
  }
HIPLS_COMPLEX(f, float, hipFloatComplex)
HIPLS_COMPLEX(, double, hipDoubleComplex)
#undef HIPLS_COMPLEX
