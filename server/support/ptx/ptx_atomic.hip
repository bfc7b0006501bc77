// Atomic operations with an order and a scope. Each returns the old value.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
template <int Order, int Scope, class T> __device__ inline T hipls_atomic_cas(T *address, T expected, T value) {
  const int on_failure = Order == __ATOMIC_ACQUIRE || Order == __ATOMIC_ACQ_REL ? __ATOMIC_ACQUIRE : __ATOMIC_RELAXED;
  __hip_atomic_compare_exchange_strong(address, &expected, value, Order, on_failure, Scope);
  return expected;
}
template <int Order, int Scope, class T, class Change> __device__ inline T hipls_atomic_update(T *address, Change change) {
  T old = __hip_atomic_load(address, __ATOMIC_RELAXED, Scope);
  for (T seen; (seen = hipls_atomic_cas<Order, Scope, T>(address, old, change(old))) != old;) old = seen;
  return old;
}
template <int Order, int Scope, class T> __device__ inline T hipls_atomic_inc(T *address, T limit) {
  return hipls_atomic_update<Order, Scope>(address, [=](T old) { return old >= limit ? 0 : old + 1; });
}
template <int Order, int Scope, class T> __device__ inline T hipls_atomic_dec(T *address, T limit) {
  return hipls_atomic_update<Order, Scope>(address, [=](T old) { return old == 0 || old > limit ? limit : old - 1; });
}
#endif
