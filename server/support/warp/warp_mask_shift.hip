// Shifts as NVIDIA's GPUs make them: a count of 32 or more leaves no bit. AMD's take the count modulo 32.
#if defined(__HIP__) || defined(__CUDACC__)
template <class T> __attribute__((host, device)) constexpr auto hipls_shift_left(T bits, unsigned count) -> decltype(+bits) {
  return count < 8 * sizeof(+bits) ? bits << count : 0;
}
template <class T> __attribute__((host, device)) constexpr auto hipls_shift_right(T bits, unsigned count) -> decltype(+bits) {
  return count < 8 * sizeof(+bits) ? bits >> count : bits >> (8 * sizeof(+bits) - 1) >> 1;
}
#else
#define hipls_shift_left(bits, count) ((bits) << (count))
#define hipls_shift_right(bits, count) ((bits) >> (count))
#endif
