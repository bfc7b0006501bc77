#include "math/simd.hip"
// CUDA's SIMD intrinsics, each for two halves and for four bytes. S and U are the lanes' types.
#if defined(__HIP__)
#define HIPLS_SIMD_FOR(name, parameters, arguments, bits, value) \
  __device__ inline unsigned hipls_##name parameters { \
    typedef int##bits##_t S __attribute__((unused)); \
    typedef uint##bits##_t U __attribute__((unused)); \
    return value; \
  }
#elif defined(__CUDACC__)
#define HIPLS_SIMD_FOR(name, parameters, arguments, bits, value) \
  __device__ inline unsigned hipls_##name parameters { return __##name arguments; }
#else
#define HIPLS_SIMD_FOR(name, parameters, arguments, bits, value)
#endif
#define HIPLS_SIMD_UNARY(name, value) \
  HIPLS_SIMD_FOR(name##2, (unsigned a), (a), 16, value) HIPLS_SIMD_FOR(name##4, (unsigned a), (a), 8, value)
#define HIPLS_SIMD(name, value) \
  HIPLS_SIMD_FOR(name##2, (unsigned a, unsigned b), (a, b), 16, value) \
  HIPLS_SIMD_FOR(name##4, (unsigned a, unsigned b), (a, b), 8, value)
#define HIPLS_SIMD_TEST(name, T, op) \
  HIPLS_SIMD(vset##name, hipls_simd<T>(op, a, b)) HIPLS_SIMD(vcmp##name, hipls_simd<T>(op, a, b) * (U)-1)
HIPLS_SIMD_UNARY(vabs, hipls_simd<S>(hipls_op_absdiff, a, 0))
HIPLS_SIMD_UNARY(vabsss, hipls_simd_sat<S>(hipls_op_absdiff, a, 0))
HIPLS_SIMD_UNARY(vneg, hipls_simd<S>(hipls_op_sub, 0, a))
HIPLS_SIMD_UNARY(vnegss, hipls_simd_sat<S>(hipls_op_sub, 0, a))
HIPLS_SIMD(vadd, hipls_simd<U>(hipls_op_add, a, b))
HIPLS_SIMD(vaddss, hipls_simd_sat<S>(hipls_op_add, a, b))
HIPLS_SIMD(vaddus, hipls_simd_sat<U>(hipls_op_add, a, b))
HIPLS_SIMD(vsub, hipls_simd<U>(hipls_op_sub, a, b))
HIPLS_SIMD(vsubss, hipls_simd_sat<S>(hipls_op_sub, a, b))
HIPLS_SIMD(vsubus, hipls_simd_sat<U>(hipls_op_sub, a, b))
HIPLS_SIMD(vabsdiffs, hipls_simd<S>(hipls_op_absdiff, a, b))
HIPLS_SIMD(vabsdiffu, hipls_simd<U>(hipls_op_absdiff, a, b))
HIPLS_SIMD(vsads, hipls_simd_sum<S>(hipls_op_absdiff, a, b))
HIPLS_SIMD(vsadu, hipls_simd_sum<U>(hipls_op_absdiff, a, b))
HIPLS_SIMD(vavgs, hipls_simd<S>(hipls_op_avrg, a, b))
HIPLS_SIMD(vavgu, hipls_simd<U>(hipls_op_avrg, a, b))
HIPLS_SIMD(vmins, hipls_simd<S>(hipls_op_min, a, b))
HIPLS_SIMD(vminu, hipls_simd<U>(hipls_op_min, a, b))
HIPLS_SIMD(vmaxs, hipls_simd<S>(hipls_op_max, a, b))
HIPLS_SIMD(vmaxu, hipls_simd<U>(hipls_op_max, a, b))
HIPLS_SIMD(vhaddu, hipls_simd<U>(hipls_op_halve, a, b))
HIPLS_SIMD_TEST(eq, U, hipls_op_eq)
HIPLS_SIMD_TEST(ne, U, hipls_op_ne)
HIPLS_SIMD_TEST(lts, S, hipls_op_lt)
HIPLS_SIMD_TEST(ltu, U, hipls_op_lt)
HIPLS_SIMD_TEST(les, S, hipls_op_le)
HIPLS_SIMD_TEST(leu, U, hipls_op_le)
HIPLS_SIMD_TEST(gts, S, hipls_op_gt)
HIPLS_SIMD_TEST(gtu, U, hipls_op_gt)
HIPLS_SIMD_TEST(ges, S, hipls_op_ge)
HIPLS_SIMD_TEST(geu, U, hipls_op_ge)
#undef HIPLS_SIMD_TEST
#undef HIPLS_SIMD
#undef HIPLS_SIMD_UNARY
#undef HIPLS_SIMD_FOR
