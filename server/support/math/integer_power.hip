// As in CUDA and in C++, a float to the power of an int is a double. HIP's device code gives a float.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
extern "C++" {
__device__ inline double (pow)(float base, int exponent) __attribute__((enable_if(true, ""))) {
  return (pow)((double)base, exponent);
}
namespace std { using ::pow; }
}
#endif
