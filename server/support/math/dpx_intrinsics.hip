// CUDA's intrinsics for dynamic programming, on one number or on two halves. They work on the host too.
#if defined(__HIP__) || (defined(__HIP_PLATFORM_AMD__) && defined(__cplusplus))
#include <hip/hip_runtime.h>
template <class Lane> __host__ __device__ inline unsigned hipls_extreme(bool is_max, unsigned a, unsigned b) {
  unsigned result = 0;
  for (unsigned at = 0; at < 32; at += 8 * sizeof(Lane))
    result |= (((Lane)(a >> at) > (Lane)(b >> at)) == is_max ? a : b) & (~0u >> (32 - 8 * sizeof(Lane)) << at);
  return result;
}
#define HIPLS_DPX(T, name, parameters, arguments, value) \
  __host__ __device__ inline T hipls_##name parameters { return value; }
#elif defined(__CUDACC__) && __CUDACC_VER_MAJOR__ >= 12
#define HIPLS_DPX(T, name, parameters, arguments, value) \
  __host__ __device__ inline T hipls_##name parameters { return __##name arguments; }
#else
#define HIPLS_DPX(T, name, parameters, arguments, value)
#endif
#define HIPLS_DPX_SUM(Lane) \
  (sizeof(Lane) == 4 ? (unsigned)a + b : (((unsigned)a + b) & 0xffff) | ((a & 0xffff0000) + (b & 0xffff0000)))
#define HIPLS_DPX_PLAIN(op, is_max, type, T, Lane) \
  HIPLS_DPX(T, vi##op##3_##type, (T a, T b, T c), (a, b, c), \
            hipls_extreme<Lane>(is_max, hipls_extreme<Lane>(is_max, a, b), c)) \
  HIPLS_DPX(T, viadd##op##_##type, (T a, T b, T c), (a, b, c), hipls_extreme<Lane>(is_max, HIPLS_DPX_SUM(Lane), c))
#define HIPLS_DPX_RELU(op, is_max, type, T, Lane) \
  HIPLS_DPX_PLAIN(op, is_max, type, T, Lane) \
  HIPLS_DPX(T, vi##op##_##type##_relu, (T a, T b), (a, b), \
            hipls_extreme<Lane>(true, hipls_extreme<Lane>(is_max, a, b), 0)) \
  HIPLS_DPX(T, vi##op##3_##type##_relu, (T a, T b, T c), (a, b, c), \
            hipls_extreme<Lane>(true, hipls_vi##op##3_##type(a, b, c), 0)) \
  HIPLS_DPX(T, viadd##op##_##type##_relu, (T a, T b, T c), (a, b, c), \
            hipls_extreme<Lane>(true, hipls_viadd##op##_##type(a, b, c), 0))
#define HIPLS_DPX_WHICH(op, is_max, wins, sign, T, Half) \
  HIPLS_DPX(T, vib##op##_##sign##32, (T a, T b, bool *is_a), (a, b, is_a), (*is_a = a wins b) ? a : b) \
  HIPLS_DPX(unsigned, vib##op##_##sign##16x2, (unsigned a, unsigned b, bool *high, bool *low), (a, b, high, low), \
            (*high = (Half)(a >> 16) wins (Half)(b >> 16), *low = (Half)a wins (Half)b, \
             hipls_extreme<Half>(is_max, a, b)))
#define HIPLS_DPX_ALL(op, is_max, wins) \
  HIPLS_DPX_RELU(op, is_max, s32, int, int) \
  HIPLS_DPX_RELU(op, is_max, s16x2, unsigned, short) \
  HIPLS_DPX_PLAIN(op, is_max, u32, unsigned, unsigned) \
  HIPLS_DPX_PLAIN(op, is_max, u16x2, unsigned, unsigned short) \
  HIPLS_DPX_WHICH(op, is_max, wins, s, int, short) \
  HIPLS_DPX_WHICH(op, is_max, wins, u, unsigned, unsigned short)
HIPLS_DPX_ALL(max, true, >=)
HIPLS_DPX_ALL(min, false, <=)
#undef HIPLS_DPX_ALL
#undef HIPLS_DPX_WHICH
#undef HIPLS_DPX_RELU
#undef HIPLS_DPX_PLAIN
#undef HIPLS_DPX_SUM
#undef HIPLS_DPX
