// atomicMin and atomicMax as loops of atomicCAS, which also reaches memory on the far side of PCIe.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
template <class T, class Value> __device__ inline T hipls_cas_min(T *address, Value value) {
  T old = __hip_atomic_load(address, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT), wanted = value;
  while (wanted < old && !__hip_atomic_compare_exchange_strong(address, &old, wanted, __ATOMIC_RELAXED, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)) {}
  return old;
}
template <class T, class Value> __device__ inline T hipls_cas_max(T *address, Value value) {
  T old = __hip_atomic_load(address, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT), wanted = value;
  while (wanted > old && !__hip_atomic_compare_exchange_strong(address, &old, wanted, __ATOMIC_RELAXED, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)) {}
  return old;
}
#elif defined(__CUDACC__)
#define hipls_cas_min atomicMin
#define hipls_cas_max atomicMax
#endif
