// Functions on pairs of half or bfloat16 values, element by element.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
template <class Pair> __device__ inline Pair hipls_hmax2(Pair a, Pair b) { return Pair(__hmax(a.x, b.x), __hmax(a.y, b.y)); }
template <class Pair> __device__ inline Pair hipls_hmin2(Pair a, Pair b) { return Pair(__hmin(a.x, b.x), __hmin(a.y, b.y)); }
template <class Half> __device__ inline Half hipls_htanh(Half a) { return Half(tanhf((float)a)); }
template <class Pair> __device__ inline Pair hipls_h2tanh(Pair a) { return Pair(hipls_htanh(a.x), hipls_htanh(a.y)); }
#elif defined(__CUDACC__)
#define hipls_hmax2 __hmax2
#define hipls_hmin2 __hmin2
#define hipls_htanh htanh
#define hipls_h2tanh h2tanh
#endif
