#include "libcudacxx/std_base.hip"
// The parts of <utility>, <functional> and <type_traits> that std offers to kernels only from C++20 on.
#if defined(HIPLS_OWN_STD)
#include <tuple>
#include <utility>
namespace hipls_types {
template <class First, class Second> struct pair {
  typedef First first_type;
  typedef Second second_type;
  First first;
  Second second;
  constexpr pair() : first(), second() {}
  constexpr pair(const First &a, const Second &b) : first(a), second(b) {}
  template <class One, class Two,
            class = typename std::enable_if<std::is_constructible<First, One>::value &&
                                            std::is_constructible<Second, Two>::value>::type>
  constexpr pair(One &&a, Two &&b) : first(static_cast<One &&>(a)), second(static_cast<Two &&>(b)) {}
  template <class One, class Two>
  constexpr pair(const pair<One, Two> &other) : first(other.first), second(other.second) {}
  template <class One, class Two>
  constexpr pair(const std::pair<One, Two> &other) : first(other.first), second(other.second) {}
  constexpr operator std::pair<First, Second>() const { return {first, second}; }
  HIPLS_CONSTEXPR void swap(pair &other) {
    pair kept = static_cast<pair &&>(other);
    other = static_cast<pair &&>(*this);
    *this = static_cast<pair &&>(kept);
  }
  friend constexpr bool operator==(const pair &a, const pair &b) { return a.first == b.first && a.second == b.second; }
  friend constexpr bool operator<(const pair &a, const pair &b) {
    return a.first < b.first || (!(b.first < a.first) && a.second < b.second);
  }
  friend constexpr bool operator!=(const pair &a, const pair &b) { return !(a == b); }
  friend constexpr bool operator>(const pair &a, const pair &b) { return b < a; }
  friend constexpr bool operator<=(const pair &a, const pair &b) { return !(b < a); }
  friend constexpr bool operator>=(const pair &a, const pair &b) { return !(a < b); }
};
#if defined(__cpp_deduction_guides)
template <class One, class Two> pair(One, Two) -> pair<One, Two>;
#endif
template <size_t Index, class One, class Two>
constexpr typename std::tuple_element<Index, std::pair<One, Two>>::type &get(pair<One, Two> &both) {
  return std::get<Index>(std::tuple<One &, Two &>(both.first, both.second));
}
template <size_t Index, class One, class Two>
constexpr const typename std::tuple_element<Index, std::pair<One, Two>>::type &get(const pair<One, Two> &both) {
  return get<Index>(const_cast<pair<One, Two> &>(both));
}
template <size_t Index, class One, class Two>
constexpr typename std::tuple_element<Index, std::pair<One, Two>>::type &&get(pair<One, Two> &&both) {
  return static_cast<typename std::tuple_element<Index, std::pair<One, Two>>::type &&>(get<Index>(both));
}
struct identity {
  template <class T> constexpr T &&operator()(T &&value) const { return static_cast<T &&>(value); }
};
} // namespace hipls_types
namespace std {
template <class One, class Two> struct tuple_size<hipls_types::pair<One, Two>> : integral_constant<size_t, 2> {};
template <size_t Index, class One, class Two>
struct tuple_element<Index, hipls_types::pair<One, Two>> : tuple_element<Index, pair<One, Two>> {};
} // namespace std
namespace hipls_std {
using hipls_types::get;
using hipls_types::identity;
using hipls_types::pair;
using std::get;
template <class One, class Two, class Made = decltype(std::make_pair(std::declval<One>(), std::declval<Two>()))>
constexpr pair<typename Made::first_type, typename Made::second_type> make_pair(One &&a, Two &&b) {
  return {static_cast<One &&>(a), static_cast<Two &&>(b)};
}
template <class T, class Given = T> HIPLS_CONSTEXPR T exchange(T &variable, Given &&value) {
  T old = static_cast<T &&>(variable);
  variable = static_cast<Given &&>(value);
  return old;
}
template <class T> HIPLS_CONSTEXPR void swap(T &a, T &b) { b = hipls_std::exchange(a, static_cast<T &&>(b)); }
template <class T, size_t Count> HIPLS_CONSTEXPR void swap(T (&a)[Count], T (&b)[Count]) {
  for (size_t i = 0; i < Count; i++) hipls_std::swap(a[i], b[i]);
}
template <class T> constexpr typename std::underlying_type<T>::type to_underlying(T value) {
  return static_cast<typename std::underlying_type<T>::type>(value);
}
[[noreturn]] HIPLS_BOTH void unreachable() { __builtin_unreachable(); }
template <class T> struct type_identity {
  typedef T type;
};
template <class T> struct remove_cvref : std::remove_cv<typename std::remove_reference<T>::type> {};
template <class T> using type_identity_t = typename type_identity<T>::type;
template <class T> using remove_cvref_t = typename remove_cvref<T>::type;
} // namespace hipls_std
#elif defined(HIPLS_NVIDIA_STD)
#include <cuda/std/functional>
#include <cuda/std/utility>
#endif
