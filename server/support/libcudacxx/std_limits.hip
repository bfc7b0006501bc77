#include "libcudacxx/std_base.hip"
// numeric_limits, also for half and bfloat16, for which std's would give 0.
#if defined(HIPLS_OWN_STD)
#include <limits>
struct __half;
struct __hip_bfloat16;
namespace hipls_types {
template <class T, int Fraction> struct narrow_limits : std::numeric_limits<float> {
  static constexpr int digits = Fraction + 1, digits10 = Fraction * 3 / 10, max_digits10 = 2 + digits * 3 / 10;
  static constexpr int max_exponent = 1 << (14 - Fraction), min_exponent = 3 - max_exponent;
  static constexpr int max_exponent10 = max_exponent * 3 / 10, min_exponent10 = (min_exponent - 1) * 3 / 10;
  static HIPLS_BOTH T min() { return with_bits(unit); }
  static HIPLS_BOTH T max() { return with_bits(endless - 1); }
  static HIPLS_BOTH T lowest() { return with_bits(0x8000 + endless - 1); }
  static HIPLS_BOTH T epsilon() { return with_bits((max_exponent - 1 - Fraction) * unit); }
  static HIPLS_BOTH T round_error() { return with_bits((max_exponent - 2) * unit); }
  static HIPLS_BOTH T infinity() { return with_bits(endless); }
  static HIPLS_BOTH T quiet_NaN() { return with_bits(endless + unit / 2); }
  static HIPLS_BOTH T signaling_NaN() { return with_bits(endless + unit / 4); }
  static HIPLS_BOTH T denorm_min() { return with_bits(1); }

private:
  static constexpr int unit = 1 << Fraction, endless = 0x8000 - unit;
  static HIPLS_BOTH T with_bits(unsigned short bits) {
    T value;
    __builtin_memcpy((void *)&value, &bits, sizeof bits);
    return value;
  }
};
template <class T, class Plain> struct limits_of {
  typedef std::numeric_limits<T> type;
};
template <class T> struct limits_of<T, __half> {
  typedef narrow_limits<__half, 10> type;
};
template <class T> struct limits_of<T, __hip_bfloat16> {
  typedef narrow_limits<__hip_bfloat16, 7> type;
};
} // namespace hipls_types
namespace hipls_std {
template <class T> struct numeric_limits : hipls_types::limits_of<T, typename std::remove_cv<T>::type>::type {};
} // namespace hipls_std
#elif defined(HIPLS_NVIDIA_STD)
#include <cuda/std/limits>
#endif
