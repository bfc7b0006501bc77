// CUDA's fast quotient is 0 for a divisor above 2^126, and its fast power is NaN for a negative base.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
__device__ inline float hipls_fdividef(float x, float y) { return x / (fabsf(y) > 8.50705917e37f ? copysignf(__builtin_inff(), y) : y); }
__device__ inline float hipls_powf(float x, float y) { return exp2f(y * log2f(x)); }
#elif defined(__CUDACC__)
#define hipls_fdividef __fdividef
#define hipls_powf __powf
#endif
