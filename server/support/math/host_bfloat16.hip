// bfloat16 for host files that GCC compiles, as ROCm's header needs Clang. The names and layouts are ROCm's.
#if defined(__cplusplus) && defined(__HIP_PLATFORM_AMD__) && !defined(__HIP__)
#include <hip/hip_version.h>
#if !defined(__clang__) || HIP_VERSION_MAJOR < 7
#define _HIP_INCLUDE_HIP_AMD_DETAIL_HIP_BF16_H_
#include <hip/hip_vector_types.h>
#include <climits>
#include <cmath>
#include <cstring>
#include <type_traits>
typedef struct alignas(2) { unsigned short x; } __hip_bfloat16_raw;
typedef struct alignas(4) { unsigned short x, y; } __hip_bfloat162_raw;
struct alignas(2) __hip_bfloat16 {
  __hip_bfloat16() = default;
  constexpr __hip_bfloat16(const __hip_bfloat16_raw &raw) : __x(raw.x) {}
  template <class T, class = typename std::enable_if<std::is_arithmetic<T>::value>::type> __hip_bfloat16(T number) {
    const float near = (float)number;
    unsigned bits;
    std::memcpy(&bits, &near, sizeof bits);
    // A float that is inexact is made odd, so that the second rounding cannot meet a false tie.
    if ((long double)near != (long double)number && std::isfinite(near) && !(bits & 1))
      bits += std::fabs((long double)number) > std::fabs((long double)near) ? 1 : -1;
    __x = (unsigned short)(std::isnan(near) ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
  }
  operator __hip_bfloat16_raw() const { return __hip_bfloat16_raw{__x}; }
  operator float() const {
    const unsigned bits = (unsigned)__x << 16;
    float number;
    std::memcpy(&number, &bits, sizeof number);
    return number;
  }

protected:
  unsigned short __x;
};
struct alignas(4) __hip_bfloat162 {
  __hip_bfloat16 x, y;
  __hip_bfloat162() = default;
  // As in ROCm, the copy is not trivial. That decides how a call passes the pair.
  __hip_bfloat162(const __hip_bfloat162 &other) : x(other.x), y(other.y) {}
  __hip_bfloat162 &operator=(const __hip_bfloat162 &) = default;
  constexpr __hip_bfloat162(const __hip_bfloat16 &low, const __hip_bfloat16 &high) : x(low), y(high) {}
  __hip_bfloat162(const __hip_bfloat162_raw &raw) : x(__hip_bfloat16_raw{raw.x}), y(__hip_bfloat16_raw{raw.y}) {}
  operator __hip_bfloat162_raw() const { return __hip_bfloat162_raw{__hip_bfloat16_raw(x).x, __hip_bfloat16_raw(y).x}; }
  operator float2() const { return make_float2(x, y); }
};
#define HIPLS_BFLOAT16_OPERATOR(sign, name)                                                                   \
  static inline __hip_bfloat16 name(__hip_bfloat16 a, __hip_bfloat16 b) { return (float)a sign (float)b; }    \
  static inline __hip_bfloat16 operator sign(__hip_bfloat16 a, __hip_bfloat16 b) { return name(a, b); }       \
  static inline __hip_bfloat16 &operator sign##=(__hip_bfloat16 &a, __hip_bfloat16 b) { return a = name(a, b); }
HIPLS_BFLOAT16_OPERATOR(+, __hadd)
HIPLS_BFLOAT16_OPERATOR(-, __hsub)
HIPLS_BFLOAT16_OPERATOR(*, __hmul)
HIPLS_BFLOAT16_OPERATOR(/, __hdiv)
#undef HIPLS_BFLOAT16_OPERATOR
static inline __hip_bfloat16 operator-(__hip_bfloat16 a) { return -(float)a; }
static inline __hip_bfloat16 __float2bfloat16(float a) { return a; }
static inline __hip_bfloat16 __double2bfloat16(double a) { return a; }
static inline float __bfloat162float(__hip_bfloat16 a) { return a; }
static inline __hip_bfloat16 __ushort_as_bfloat16(unsigned short bits) { return __hip_bfloat16_raw{bits}; }
static inline __hip_bfloat16 __short_as_bfloat16(short bits) { return __ushort_as_bfloat16((unsigned short)bits); }
static inline unsigned short __bfloat16_as_ushort(__hip_bfloat16 a) { return __hip_bfloat16_raw(a).x; }
static inline short __bfloat16_as_short(__hip_bfloat16 a) { return (short)__bfloat16_as_ushort(a); }
static inline __hip_bfloat162 __halves2bfloat162(__hip_bfloat16 low, __hip_bfloat16 high) { return {low, high}; }
static inline __hip_bfloat162 __bfloat162bfloat162(__hip_bfloat16 a) { return {a, a}; }
static inline __hip_bfloat162 __float22bfloat162_rn(float2 a) { return {(float)a.x, (float)a.y}; }
static inline float2 __bfloat1622float2(__hip_bfloat162 a) { return a; }
static inline __hip_bfloat16 __low2bfloat16(__hip_bfloat162 a) { return a.x; }
static inline __hip_bfloat16 __high2bfloat16(__hip_bfloat162 a) { return a.y; }
static inline float __low2float(__hip_bfloat162 a) { return a.x; }
static inline float __high2float(__hip_bfloat162 a) { return a.y; }
#endif
#endif
