#include "math/unfused.hip"
// CUDA's _rn intrinsics round once and correctly. HIP's may be fused, or are approximations.
#if defined(__HIP__)
__device__ inline float hipls_fadd_rn(float a, float b) { return hipls_add_rn(a, b); }
__device__ inline float hipls_fsub_rn(float a, float b) { return hipls_add_rn(a, -b); }
__device__ inline float hipls_fmul_rn(float a, float b) { return hipls_mul_rn(a, b); }
__device__ inline double hipls_dadd_rn(double a, double b) { return hipls_add_rn(a, b); }
__device__ inline double hipls_dsub_rn(double a, double b) { return hipls_add_rn(a, -b); }
__device__ inline double hipls_dmul_rn(double a, double b) { return hipls_mul_rn(a, b); }
__device__ inline float hipls_fsqrt_rn(float a) { return __builtin_sqrtf(a); }
__device__ inline float hipls_frsqrt_rn(float a) { return (float)(1 / sqrt((double)a)); }
__device__ inline float hipls_fmaf_ieee_rn(float a, float b, float c) { return fmaf(a, b, c); }
#elif defined(__CUDACC__)
#define hipls_fadd_rn __fadd_rn
#define hipls_fsub_rn __fsub_rn
#define hipls_fmul_rn __fmul_rn
#define hipls_dadd_rn __dadd_rn
#define hipls_dsub_rn __dsub_rn
#define hipls_dmul_rn __dmul_rn
#define hipls_fsqrt_rn __fsqrt_rn
#define hipls_frsqrt_rn __frsqrt_rn
#define hipls_fmaf_ieee_rn __fmaf_ieee_rn
#endif
