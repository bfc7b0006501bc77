// Stores a register of 64 bits in a variable, which may be an integer or a pointer.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
template <class T, class V> __device__ inline void hipls_assign(T &variable, V value) {
  variable = (T)(uint64_t)value;
}
#endif
