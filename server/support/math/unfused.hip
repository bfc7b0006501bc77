// A sum and a product that are each rounded, and never fused into a multiply-add.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
template <class T> __device__ inline T hipls_add_rn(T a, T b) {
#pragma clang fp contract(off)
  return a + b;
}
template <class T> __device__ inline T hipls_mul_rn(T a, T b) {
#pragma clang fp contract(off)
  return a * b;
}
#endif
