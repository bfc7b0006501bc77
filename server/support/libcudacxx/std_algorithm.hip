#include "libcudacxx/std_base.hip"
// Common algorithms, which std offers to kernels only from C++20 on.
#if defined(HIPLS_OWN_STD)
namespace hipls_types {
struct less {
  template <class One, class Two> constexpr bool operator()(const One &a, const Two &b) const { return a < b; }
};
} // namespace hipls_types
namespace hipls_std {
template <class Out, class T> HIPLS_CONSTEXPR void fill(Out at, Out end, const T &value) {
  for (; at != end; ++at) *at = value;
}
template <class Out, class T> HIPLS_CONSTEXPR void iota(Out at, Out end, T value) {
  for (; at != end; ++at, ++value) *at = value;
}
template <class Out, class Size, class T> HIPLS_CONSTEXPR Out fill_n(Out at, Size count, const T &value) {
  for (; count > 0; --count, ++at) *at = value;
  return at;
}
template <class In, class Out> HIPLS_CONSTEXPR Out copy(In at, In end, Out to) {
  for (; at != end; ++at, ++to) *to = *at;
  return to;
}
template <class In, class Size, class Out> HIPLS_CONSTEXPR Out copy_n(In at, Size count, Out to) {
  for (; count > 0; --count, ++at, ++to) *to = *at;
  return to;
}
template <class In, class T> HIPLS_CONSTEXPR In find(In at, In end, const T &value) {
  while (at != end && !(*at == value)) ++at;
  return at;
}
template <class In, class T> HIPLS_CONSTEXPR T accumulate(In at, In end, T sum) {
  for (; at != end; ++at) sum = sum + *at;
  return sum;
}
template <class In, class T, class Add> HIPLS_CONSTEXPR T accumulate(In at, In end, T sum, Add add) {
  for (; at != end; ++at) sum = add(sum, *at);
  return sum;
}
template <class In, class T, class Less = hipls_types::less>
HIPLS_CONSTEXPR In lower_bound(In first, In end, const T &value, Less less = Less()) {
  while (first != end) {
    In middle = first + (end - first) / 2;
    if (less(*middle, value))
      first = middle + 1;
    else
      end = middle;
  }
  return first;
}
template <class In, class T, class Less = hipls_types::less>
HIPLS_CONSTEXPR In upper_bound(In first, In end, const T &value, Less less = Less()) {
  while (first != end) {
    In middle = first + (end - first) / 2;
    if (less(value, *middle))
      end = middle;
    else
      first = middle + 1;
  }
  return first;
}
} // namespace hipls_std
#elif defined(HIPLS_NVIDIA_STD)
#if __has_include(<cuda/std/algorithm>)
#include <cuda/std/algorithm>
#endif
#if __has_include(<cuda/std/numeric>)
#include <cuda/std/numeric>
#endif
#endif
