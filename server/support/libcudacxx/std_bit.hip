#include "libcudacxx/std_base.hip"
// <bit>, which std has only from C++20 on. It serves unsigned integers of up to 64 bits.
#if defined(HIPLS_OWN_STD)
namespace hipls_std {
template <class To, class From> HIPLS_CONSTEXPR To bit_cast(const From &value) { return __builtin_bit_cast(To, value); }
template <class T> constexpr int popcount(T x) {
  static_assert(sizeof(T) <= 8, "this integer is too wide");
  return __builtin_popcountll(x);
}
template <class T> constexpr int bit_width(T x) { return hipls_std::popcount(x) ? 64 - __builtin_clzll(x) : 0; }
template <class T> constexpr int countl_zero(T x) { return int(8 * sizeof x) - hipls_std::bit_width(x); }
template <class T> constexpr int countr_zero(T x) {
  return hipls_std::popcount(x) ? __builtin_ctzll(x) : int(8 * sizeof x);
}
template <class T> constexpr int countl_one(T x) { return hipls_std::countl_zero(T(~x)); }
template <class T> constexpr int countr_one(T x) { return hipls_std::countr_zero(T(~x)); }
template <class T> constexpr bool has_single_bit(T x) { return hipls_std::popcount(x) == 1; }
template <class T> constexpr T bit_floor(T x) { return x ? T(T(1) << (hipls_std::bit_width(x) - 1)) : x; }
template <class T> constexpr T bit_ceil(T x) { return T(T(1) << hipls_std::bit_width(T(x ? x - 1 : 0))); }
template <class T> constexpr T rotl(T x, int count) {
  return T(x << (unsigned(count) % (8 * sizeof x)) | x >> (-unsigned(count) % (8 * sizeof x)));
}
template <class T> constexpr T rotr(T x, int count) { return hipls_std::rotl(x, -(count % int(8 * sizeof x))); }
} // namespace hipls_std
#elif defined(HIPLS_NVIDIA_STD)
#include <cuda/std/bit>
#endif
