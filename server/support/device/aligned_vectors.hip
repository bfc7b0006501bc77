// The vectors of 32 bytes with CUDA's alignment of 16, so that a struct keeps its layout.
#if defined(__cplusplus) && (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__))
#include <hip/hip_vector_types.h>
typedef double4 hipls_double4 __attribute__((aligned(16)));
typedef long4 hipls_long4 __attribute__((aligned(16)));
typedef ulong4 hipls_ulong4 __attribute__((aligned(16)));
typedef longlong4 hipls_longlong4 __attribute__((aligned(16)));
typedef ulonglong4 hipls_ulonglong4 __attribute__((aligned(16)));
#else
#define hipls_double4 double4
#define hipls_long4 long4
#define hipls_ulong4 ulong4
#define hipls_longlong4 longlong4
#define hipls_ulonglong4 ulonglong4
#endif
