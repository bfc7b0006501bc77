#include "device/host_device.hip"
// Reads and makes half and bfloat16 values by their bits. So it may come before their headers,
// whose functions ROCm 6 hides from a later look-up, and it needs none of their conversions.
#if defined(__HIP__)
struct __half;
struct __half2;
struct __hip_bfloat16;
struct __hip_bfloat162;
template <class T> struct hipls_halves {
  static const bool is_bfloat = __is_same(T, __hip_bfloat16) || __is_same(T, __hip_bfloat162);
  static_assert(is_bfloat || __is_same(T, __half) || __is_same(T, __half2), "for half, bfloat16 and their pairs");
  static const int count = __is_same(T, __half2) || __is_same(T, __hip_bfloat162) ? 2 : 1;
  static HIPLS_HOST_DEVICE float at(const T &from, int index) {
    unsigned short bits;
    __builtin_memcpy(&bits, (const char *)__builtin_addressof(from) + 2 * index, 2);
    return is_bfloat ? __builtin_bit_cast(float, (unsigned)bits << 16) : (float)__builtin_bit_cast(_Float16, bits);
  }
  // `change` gets the elements of `a` and `b` as floats, and gives one that T can hold.
  template <class Change> static HIPLS_HOST_DEVICE T each(T a, const T &b, Change change) {
    for (int i = 0; i < count; i++) {
      float value = change(at(a, i), at(b, i));
      unsigned short bits = is_bfloat ? __builtin_bit_cast(unsigned, value) >> 16 : __builtin_bit_cast(unsigned short, (_Float16)value);
      __builtin_memcpy((char *)__builtin_addressof(a) + 2 * i, &bits, 2);
    }
    return a;
  }
  template <class Test> static HIPLS_HOST_DEVICE bool all(const T &a, const T &b, Test test) {
    return test(at(a, 0), at(b, 0)) && test(at(a, count - 1), at(b, count - 1));
  }
};
#endif
