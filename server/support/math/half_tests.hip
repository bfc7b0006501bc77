#include "math/half_values.hip"
// Tests of half and bfloat16 values, with CUDA's results for a NaN and for each element of a pair.
#if defined(__HIP__)
// One of two operands may be a plain number.
template <class A, class B, bool = __is_class(A)> struct hipls_half_operand { typedef A type; };
template <class A, class B> struct hipls_half_operand<A, B, false> { typedef B type; };
#define HIPLS_TEST(Result, name, over, test) \
  template <class A, class B, class T = typename hipls_half_operand<A, B>::type> \
  HIPLS_HOST_DEVICE inline Result hipls_##name(A a, B b) { \
    return hipls_halves<T>::over(a, b, [](float x, float y) { return test; }); \
  }
HIPLS_TEST(bool, hne, all, x < y || x > y)
HIPLS_TEST(bool, hbne2, all, x < y || x > y)
HIPLS_TEST(bool, hbneu2, all, x != y)
HIPLS_TEST(bool, hbequ2, all, !(x < y || x > y))
HIPLS_TEST(bool, hbgeu2, all, !(x < y))
HIPLS_TEST(bool, hbgtu2, all, !(x <= y))
HIPLS_TEST(bool, hbleu2, all, !(x > y))
HIPLS_TEST(bool, hbltu2, all, !(x >= y))
HIPLS_TEST(T, hne2, each, x < y || x > y)
HIPLS_TEST(T, hgt2, each, x > y)
#undef HIPLS_TEST
template <class T> HIPLS_HOST_DEVICE inline T hipls_hisnan2(T a) {
  return hipls_halves<T>::each(a, a, [](float x, float) { return x != x; });
}
template <class T> HIPLS_HOST_DEVICE inline int hipls_hisinf(T a) {
  float x = hipls_halves<T>::at(a, 0);
  return __builtin_isinf(x) ? (x < 0 ? -1 : 1) : 0;
}
#elif defined(__CUDACC__)
#define hipls_hne __hne
#define hipls_hbne2 __hbne2
#define hipls_hbneu2 __hbneu2
#define hipls_hbequ2 __hbequ2
#define hipls_hbgeu2 __hbgeu2
#define hipls_hbgtu2 __hbgtu2
#define hipls_hbleu2 __hbleu2
#define hipls_hbltu2 __hbltu2
#define hipls_hne2 __hne2
#define hipls_hgt2 __hgt2
#define hipls_hisnan2 __hisnan2
#define hipls_hisinf __hisinf
#endif
