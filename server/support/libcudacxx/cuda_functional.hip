#include "libcudacxx/std_base.hip"
// Small functions of the namespace cuda.
#if defined(HIPLS_OWN_STD)
namespace hipls_cuda {
template <class T = void> struct maximum {
  constexpr T operator()(const T &a, const T &b) const { return a < b ? b : a; }
};
template <class T = void> struct minimum {
  constexpr T operator()(const T &a, const T &b) const { return a < b ? a : b; }
};
template <> struct maximum<void> {
  template <class One, class Two>
  constexpr typename std::common_type<One, Two>::type operator()(const One &a, const Two &b) const {
    return a < b ? b : a;
  }
};
template <> struct minimum<void> {
  template <class One, class Two>
  constexpr typename std::common_type<One, Two>::type operator()(const One &a, const Two &b) const {
    return a < b ? a : b;
  }
};
template <class One, class Two> constexpr typename std::common_type<One, Two>::type ceil_div(One a, Two b) {
  return a / b + (a % b != 0);
}
template <class One, class Two> constexpr typename std::common_type<One, Two>::type round_up(One a, Two b) {
  return hipls_cuda::ceil_div(a, b) * b;
}
template <class One, class Two> constexpr typename std::common_type<One, Two>::type round_down(One a, Two b) {
  return a / b * b;
}
// Clang sees a device lambda's result from the host too.
template <class Result, class Function> constexpr Function proclaim_return_type(Function function) { return function; }
} // namespace hipls_cuda
#elif defined(HIPLS_NVIDIA_STD)
#include <cuda/cmath>
#include <cuda/functional>
#endif
