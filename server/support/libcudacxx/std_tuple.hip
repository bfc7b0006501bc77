#include "libcudacxx/std_utility.hip"
// std::tuple, with assignments that a kernel can call.
#if defined(HIPLS_OWN_STD)
namespace hipls_types {
template <class... T> struct tuple : std::tuple<T...> {
  tuple() = default;
  tuple(const tuple &) = default;
  tuple(tuple &&) = default;
  // Clang takes inherited constructors for host functions, so these two stand for them.
  template <size_t Count = sizeof...(T), typename std::enable_if<Count != 0, int>::type = 0>
  constexpr tuple(const T &...values) : std::tuple<T...>(values...) {}
  template <class First, class... More,
            class = typename std::enable_if<(sizeof...(More) != 0 ||
                                             !std::is_same<typename std::decay<First>::type, tuple>::value) &&
                                            std::is_constructible<std::tuple<T...>, First, More...>::value>::type>
  constexpr tuple(First &&first, More &&...more)
      : std::tuple<T...>(static_cast<First &&>(first), static_cast<More &&>(more)...) {}
  template <class One, class Two,
            class = typename std::enable_if<std::is_constructible<std::tuple<T...>, One, Two>::value>::type>
  constexpr tuple(const pair<One, Two> &other) : std::tuple<T...>(other.first, other.second) {}
  HIPLS_CONSTEXPR tuple &operator=(const tuple &other) { return assign<0>(other); }
  HIPLS_CONSTEXPR tuple &operator=(tuple &&other) { return assign<0>(static_cast<tuple &&>(other)); }
  template <class Other, class = typename std::enable_if<
                             !std::is_same<typename std::decay<Other>::type, tuple>::value &&
                             std::tuple_size<typename std::decay<Other>::type>::value == sizeof...(T)>::type>
  HIPLS_CONSTEXPR tuple &operator=(Other &&other) {
    return assign<0>(static_cast<Other &&>(other));
  }

private:
  template <size_t Index, class Other>
  HIPLS_CONSTEXPR typename std::enable_if<Index == sizeof...(T), tuple &>::type assign(Other &&) {
    return *this;
  }
  template <size_t Index, class Other>
  HIPLS_CONSTEXPR typename std::enable_if<Index != sizeof...(T), tuple &>::type assign(Other &&other) {
    std::get<Index>(*this) = get<Index>(static_cast<Other &&>(other));
    return assign<Index + 1>(static_cast<Other &&>(other));
  }
};
#if defined(__cpp_deduction_guides)
template <class... T> tuple(T...) -> tuple<T...>;
#endif
template <class... T> constexpr tuple<T...> own_tuple(std::tuple<T...> &&made) {
  return static_cast<std::tuple<T...> &&>(made);
}
template <class... T> constexpr std::tuple<T...> std_tuple(const std::tuple<T...> &given) { return given; }
template <class One, class Two> constexpr std::tuple<One, Two> std_tuple(const pair<One, Two> &given) {
  return tuple<One, Two>(given);
}
} // namespace hipls_types
namespace std {
template <class... T> struct tuple_size<hipls_types::tuple<T...>> : integral_constant<size_t, sizeof...(T)> {};
template <size_t Index, class... T>
struct tuple_element<Index, hipls_types::tuple<T...>> : tuple_element<Index, tuple<T...>> {};
} // namespace std
namespace hipls_std {
using hipls_types::tuple;
template <class... T> constexpr tuple<T &...> tie(T &...variables) { return std::tuple<T &...>(variables...); }
template <class... T> constexpr tuple<T &&...> forward_as_tuple(T &&...values) {
  return std::tuple<T &&...>(static_cast<T &&>(values)...);
}
template <class... T>
constexpr auto make_tuple(T &&...values)
    -> decltype(hipls_types::own_tuple(std::make_tuple(static_cast<T &&>(values)...))) {
  return hipls_types::own_tuple(std::make_tuple(static_cast<T &&>(values)...));
}
template <class... T>
constexpr auto tuple_cat(const T &...parts)
    -> decltype(hipls_types::own_tuple(std::tuple_cat(hipls_types::std_tuple(parts)...))) {
  return std::tuple_cat(hipls_types::std_tuple(parts)...);
}
#if __cplusplus >= 201402L
template <class Function, class Tuple, size_t... Index>
constexpr decltype(auto) apply_each(Function &&function, Tuple &&values, std::index_sequence<Index...>) {
  return static_cast<Function &&>(function)(get<Index>(static_cast<Tuple &&>(values))...);
}
template <class Function, class Tuple> constexpr decltype(auto) apply(Function &&function, Tuple &&values) {
  return hipls_std::apply_each(static_cast<Function &&>(function), static_cast<Tuple &&>(values),
                               std::make_index_sequence<std::tuple_size<std::decay_t<Tuple>>::value>());
}
#endif
} // namespace hipls_std
#elif defined(HIPLS_NVIDIA_STD)
#include <cuda/std/tuple>
#endif
