#include "libcudacxx/std_utility.hip"
// An array whose every member a kernel can call.
#if defined(HIPLS_OWN_STD)
#include <iterator>
namespace hipls_types {
template <class T, size_t Count> struct array {
  typedef T value_type, &reference, *pointer, *iterator;
  typedef const T &const_reference, *const_pointer, *const_iterator;
  typedef size_t size_type;
  typedef ptrdiff_t difference_type;
  T elements[Count ? Count : 1];
  constexpr size_t size() const { return Count; }
  constexpr size_t max_size() const { return Count; }
  constexpr bool empty() const { return Count == 0; }
#define HIPLS_ACCESSOR(Result, call, value)                                                                            \
  HIPLS_CONSTEXPR T Result call { return value; }                                                                      \
  constexpr const T Result call const { return value; }
  HIPLS_ACCESSOR(&, operator[](size_t i), elements[i])
  HIPLS_ACCESSOR(&, at(size_t i), elements[i < Count ? i : (__builtin_trap(), 0)])
  HIPLS_ACCESSOR(&, front(), elements[0])
  HIPLS_ACCESSOR(&, back(), elements[Count - 1])
  HIPLS_ACCESSOR(*, data(), elements)
  HIPLS_ACCESSOR(*, begin(), elements)
  HIPLS_ACCESSOR(*, end(), elements + Count)
#undef HIPLS_ACCESSOR
  constexpr const T *cbegin() const { return begin(); }
  constexpr const T *cend() const { return end(); }
  HIPLS_CONSTEXPR std::reverse_iterator<T *> rbegin() { return std::reverse_iterator<T *>(end()); }
  HIPLS_CONSTEXPR std::reverse_iterator<T *> rend() { return std::reverse_iterator<T *>(begin()); }
  constexpr std::reverse_iterator<const T *> rbegin() const { return std::reverse_iterator<const T *>(end()); }
  constexpr std::reverse_iterator<const T *> rend() const { return std::reverse_iterator<const T *>(begin()); }
  HIPLS_CONSTEXPR void fill(const T &value) {
    for (T &element : *this) element = value;
  }
  HIPLS_CONSTEXPR void swap(array &other) { hipls_std::swap(elements, other.elements); }
  friend HIPLS_CONSTEXPR bool operator==(const array &a, const array &b) {
    for (size_t i = 0; i != Count; i++)
      if (!(a[i] == b[i])) return false;
    return true;
  }
  friend HIPLS_CONSTEXPR bool operator<(const array &a, const array &b) {
    for (size_t i = 0; i != Count; i++)
      if (a[i] < b[i] || b[i] < a[i]) return a[i] < b[i];
    return false;
  }
  friend HIPLS_CONSTEXPR bool operator!=(const array &a, const array &b) { return !(a == b); }
  friend HIPLS_CONSTEXPR bool operator>(const array &a, const array &b) { return b < a; }
  friend HIPLS_CONSTEXPR bool operator<=(const array &a, const array &b) { return !(b < a); }
  friend HIPLS_CONSTEXPR bool operator>=(const array &a, const array &b) { return !(a < b); }
};
#if defined(__cpp_deduction_guides)
template <class T, class... More> array(T, More...) -> array<T, 1 + sizeof...(More)>;
#endif
template <size_t Index, class T, size_t Count> constexpr T &get(array<T, Count> &all) { return all.elements[Index]; }
template <size_t Index, class T, size_t Count> constexpr const T &get(const array<T, Count> &all) { return all[Index]; }
template <size_t Index, class T, size_t Count> constexpr T &&get(array<T, Count> &&all) {
  return static_cast<T &&>(all.elements[Index]);
}
} // namespace hipls_types
namespace std {
template <class T, size_t Count> struct tuple_size<hipls_types::array<T, Count>> : integral_constant<size_t, Count> {};
template <size_t Index, class T, size_t Count> struct tuple_element<Index, hipls_types::array<T, Count>> {
  typedef T type;
};
} // namespace std
namespace hipls_std {
using hipls_types::array;
using hipls_types::get;
} // namespace hipls_std
#elif defined(HIPLS_NVIDIA_STD)
#include <cuda/std/array>
#endif
