// Loads and stores that, like PTX's, may alias anything. An address is a pointer or an integer.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
template <class T, int Count> struct alignas(sizeof(T) * Count) hipls_vector { T at[Count]; };
template <class T, class Address> __device__ inline T hipls_ptx_load(Address address) {
  T value;
  __builtin_memcpy(&value, __builtin_assume_aligned((const void *)address, sizeof(T)), sizeof(T));
  return value;
}
template <class T, class Address> __device__ inline void hipls_ptx_store(Address address, T value) {
  __builtin_memcpy(__builtin_assume_aligned((void *)address, sizeof(T)), &value, sizeof(T));
}
#endif
