#include "device/host_device.hip"
#include "device/preferred_overload.hip"
// HIP's operators take a vector and a number of any type, so they match better than the project's,
// which convert the number. These match better still, and call the project's.
// Where the project has none, they do not exist. The last two macros do the same in a namespace.
#if defined(__cplusplus) && (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__))
extern "C++" {
template <typename T, unsigned int N> struct HIP_vector_type;
// HIP's templates do not take this for a vector. `Scope` leads the look-up into its namespace.
template <class V, class Scope> struct hipls_operand {
  const V &vector;
  HIPLS_HOST_DEVICE constexpr operator V &() const { return const_cast<V &>(vector); }
};
template <class Scope> struct hipls_no_operand {};

#define HIPLS_KEY(op) (#op[0] * 256 + #op[1])
template <int Key> struct hipls_operator;
// A template that takes anything at all needs no help, and a global operator gets it only once.
template <int Key, class V, class U, class Scope, bool VectorIsLeft> struct hipls_has_own {
  template <class A> struct takes {
    enum { value = (VectorIsLeft ? sizeof(hipls_operator<Key>::test((A *)0, (U *)0))
                                 : sizeof(hipls_operator<Key>::test((U *)0, (A *)0))) == 1 };
  };
  enum { value = takes<hipls_operand<V, Scope>>::value && !takes<hipls_no_operand<Scope>>::value &&
                 (__is_same(Scope, void) || !takes<hipls_operand<V, void>>::value) };
};
#define HIPLS_IF_OWN(op, V, Number, Scope, vector_is_left, is_on) \
  int = 1 / (is_on && !__is_class(U) && !__is_union(U)), Scope * = nullptr, \
  int = 1 / hipls_has_own<HIPLS_KEY(op), V, Number, Scope, vector_is_left>::value
#define HIPLS_FORWARD(op, parameters, ...) \
  HIPLS_PREFERRED HIPLS_HOST_DEVICE constexpr auto operator op parameters \
      -> decltype(__VA_ARGS__) { return __VA_ARGS__; }
#define HIPLS_BINARY_OF(N, op, Scope, is_first) \
  template <class T, class U, int = 1 / !__is_class(T), class V = HIP_vector_type<T, N>, \
            HIPLS_IF_OWN(op, V, U, Scope, true, is_first)> \
  HIPLS_FORWARD(op, (const HIP_vector_type<T, N> &v, U u), hipls_operand<V, Scope>{v} op u) \
  template <class T, class U, int = 1 / !__is_class(T), class V = HIP_vector_type<T, N>, \
            HIPLS_IF_OWN(op, V, U, Scope, false, is_first)> \
  HIPLS_FORWARD(op, (U u, const HIP_vector_type<T, N> &v), u op hipls_operand<V, Scope>{v})
#define HIPLS_BINARY(...) \
  HIPLS_BINARY_OF(2, __VA_ARGS__) HIPLS_BINARY_OF(3, __VA_ARGS__) HIPLS_BINARY_OF(4, __VA_ARGS__)
// HIP's are members here, and only one for the very type ties with those. GCC cannot break the tie.
// The number goes on as volatile, so that the call does not come back.
#ifdef __clang__
#define HIPLS_ASSIGN_TO(T, N, op, Scope, is_first) \
  template <class U, class V = HIP_vector_type<T, N>, \
            HIPLS_IF_OWN(op, V, const volatile U, Scope, true, is_first && !__is_same(U, volatile U))> \
  HIPLS_FORWARD(op, (HIP_vector_type<T, N> &v, const U &u), hipls_operand<V, Scope>{v} op(const volatile U &) u)
#else
#define HIPLS_ASSIGN_TO(...)
#endif
#define HIPLS_ASSIGN_TO_ANY(T, ...) \
  HIPLS_ASSIGN_TO(T, 2, __VA_ARGS__) HIPLS_ASSIGN_TO(T, 3, __VA_ARGS__) HIPLS_ASSIGN_TO(T, 4, __VA_ARGS__)
#define HIPLS_ASSIGN_TO_BOTH(T, ...) HIPLS_ASSIGN_TO_ANY(T, __VA_ARGS__) HIPLS_ASSIGN_TO_ANY(unsigned T, __VA_ARGS__)
#define HIPLS_ASSIGNMENT(...) \
  HIPLS_ASSIGN_TO_BOTH(char, __VA_ARGS__) HIPLS_ASSIGN_TO_BOTH(short, __VA_ARGS__) \
  HIPLS_ASSIGN_TO_BOTH(int, __VA_ARGS__) HIPLS_ASSIGN_TO_BOTH(long, __VA_ARGS__) \
  HIPLS_ASSIGN_TO_BOTH(long long, __VA_ARGS__) \
  HIPLS_ASSIGN_TO_ANY(float, __VA_ARGS__) HIPLS_ASSIGN_TO_ANY(double, __VA_ARGS__)

#define HIPLS_GLOBAL(FORWARDERS, op) \
  template <> struct hipls_operator<HIPLS_KEY(op)> { \
    template <class A, class B> static HIPLS_HOST_DEVICE auto test(A *a, B *b) -> decltype((void)(*a op *b), 'y'); \
    static HIPLS_HOST_DEVICE long test(...); \
  }; \
  FORWARDERS(op, void, true)
HIPLS_GLOBAL(HIPLS_BINARY, +) HIPLS_GLOBAL(HIPLS_BINARY, -) HIPLS_GLOBAL(HIPLS_BINARY, *)
HIPLS_GLOBAL(HIPLS_BINARY, /) HIPLS_GLOBAL(HIPLS_BINARY, %) HIPLS_GLOBAL(HIPLS_BINARY, ^)
HIPLS_GLOBAL(HIPLS_BINARY, &) HIPLS_GLOBAL(HIPLS_BINARY, |) HIPLS_GLOBAL(HIPLS_BINARY, <<)
HIPLS_GLOBAL(HIPLS_BINARY, >>) HIPLS_GLOBAL(HIPLS_BINARY, ==) HIPLS_GLOBAL(HIPLS_BINARY, !=)
HIPLS_GLOBAL(HIPLS_ASSIGNMENT, +=) HIPLS_GLOBAL(HIPLS_ASSIGNMENT, -=)
HIPLS_GLOBAL(HIPLS_ASSIGNMENT, *=) HIPLS_GLOBAL(HIPLS_ASSIGNMENT, /=)

// Several headers may ask in one namespace. The first leaves a mark, which turns the others off.
template <int Key> struct hipls_marks {
  template <class Scope> static auto find(Scope *scope) -> decltype(hipls_mark(scope, (hipls_operator<Key> *)0));
  static long find(...);
};
#define HIPLS_IN_SCOPE(FORWARDERS, op, id) \
  struct hipls_scope_##id; \
  enum { hipls_is_first_##id = sizeof(hipls_marks<HIPLS_KEY(op)>::find((hipls_scope_##id *)0)) != 1 }; \
  template <class Scope> char hipls_mark(Scope *, hipls_operator<HIPLS_KEY(op)> *); \
  FORWARDERS(op, hipls_scope_##id, hipls_is_first_##id)
#define HIPLS_IN_NEW_SCOPE(...) HIPLS_IN_SCOPE(__VA_ARGS__)
#define HIPLS_OWN_OPERATOR(op) HIPLS_IN_NEW_SCOPE(HIPLS_BINARY, op, __COUNTER__)
#define HIPLS_OWN_ASSIGNMENT(op) HIPLS_IN_NEW_SCOPE(HIPLS_ASSIGNMENT, op, __COUNTER__)
}
#else
#define HIPLS_OWN_OPERATOR(op)
#define HIPLS_OWN_ASSIGNMENT(op)
#endif
