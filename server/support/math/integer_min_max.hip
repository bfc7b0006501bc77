// CUDA's min and max for one integer type each.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
__host__ __device__ inline unsigned hipls_umin(unsigned a, unsigned b) { return a < b ? a : b; }
__host__ __device__ inline unsigned hipls_umax(unsigned a, unsigned b) { return a > b ? a : b; }
__host__ __device__ inline long long hipls_llmin(long long a, long long b) { return a < b ? a : b; }
__host__ __device__ inline long long hipls_llmax(long long a, long long b) { return a > b ? a : b; }
__host__ __device__ inline unsigned long long hipls_ullmin(unsigned long long a, unsigned long long b) { return a < b ? a : b; }
__host__ __device__ inline unsigned long long hipls_ullmax(unsigned long long a, unsigned long long b) { return a > b ? a : b; }
#elif defined(__CUDACC__)
#define hipls_umin umin
#define hipls_umax umax
#define hipls_llmin llmin
#define hipls_llmax llmax
#define hipls_ullmin ullmin
#define hipls_ullmax ullmax
#endif
