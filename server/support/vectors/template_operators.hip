#include "device/host_device.hip"
#include "device/preferred_overload.hip"
// HIP's operators for a vector type beat a template that takes any type. Each macro declares one
// that beats HIP's, and calls the template above it, if that takes the type `V`. The last arguments
// are the template's first, where U is the number's type. None of HIP's templates accepts them.
#if defined(__cplusplus) && (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__))
extern "C++" {
template <int> struct hipls_unused {};
template <class Result, class Parameter> struct hipls_if_found { typedef Parameter type; };
template <int Id, class Parameter> struct hipls_if_found<hipls_unused<Id>, Parameter> { typedef hipls_unused<Id> type; };
}

// Preferred twice, it also wins against those that serve operators which are no templates.
#define HIPLS_WITH_NUMBER(op, parameters, ...) \
  template <int = 0, class U, int = 1 / !__is_class(U), hipls_unused<__COUNTER__> * = nullptr> \
  HIPLS_PREFERRED HIPLS_PREFERRED HIPLS_HOST_DEVICE constexpr auto operator op parameters \
      -> decltype(__VA_ARGS__) { return __VA_ARGS__; }
#define HIPLS_VECTOR_AND_NUMBER(op, V, ...) HIPLS_WITH_NUMBER(op, (V v, U u), operator op<__VA_ARGS__>(v, u))
#define HIPLS_NUMBER_AND_VECTOR(op, V, ...) HIPLS_WITH_NUMBER(op, (U u, V v), operator op<__VA_ARGS__>(u, v))

// Some of HIP's are no templates, so this may be none.
#define HIPLS_WITH_VECTOR(id, op, Left, V) \
  template <class U> HIPLS_HOST_DEVICE auto hipls_call_##id(U &a, U &b, int) \
      -> decltype(operator op<U>(a, b)) { return operator op<U>(a, b); } \
  template <class U> HIPLS_HOST_DEVICE hipls_unused<id> hipls_call_##id(U &, U &, long) { return {}; } \
  typedef decltype(hipls_call_##id<V>(*(V *)0, *(V *)0, 0)) hipls_result_##id; \
  HIPLS_PREFERRED HIPLS_HOST_DEVICE inline hipls_result_##id operator op( \
      hipls_if_found<hipls_result_##id, Left>::type a, hipls_if_found<hipls_result_##id, V>::type b) { \
    return hipls_call_##id<V>((V &)a, (V &)b, 0); \
  }
#define HIPLS_WITH_NEW_VECTOR(...) HIPLS_WITH_VECTOR(__VA_ARGS__)
#define HIPLS_TWO_VECTORS(op, Left, V) HIPLS_WITH_NEW_VECTOR(__COUNTER__, op, Left, V)
#else
#define HIPLS_VECTOR_AND_NUMBER(...)
#define HIPLS_NUMBER_AND_VECTOR(...)
#define HIPLS_TWO_VECTORS(...)
#endif
