// hipls_cuda and hipls_std stand for libcu++'s namespaces cuda and cuda::std. Under nvcc they are those.
// Types live in hipls_types, so that an unqualified call never finds hipls_std's functions beside std's.
#if defined(__cplusplus) && !defined(__HIP__) && (defined(__CUDACC__) || defined(__HIP_PLATFORM_NVIDIA__))
#define HIPLS_NVIDIA_STD
#include <cuda/std/type_traits>
namespace hipls_cuda = ::cuda;
namespace hipls_std = ::cuda::std;
#elif defined(__cplusplus)
#define HIPLS_OWN_STD
#include <cstddef>
#include <type_traits>
#if defined(__HIP__)
#define HIPLS_BOTH __attribute__((host, device)) inline
#else
#define HIPLS_BOTH inline
#endif
#if __cplusplus >= 201402L
#define HIPLS_CONSTEXPR HIPLS_BOTH constexpr
#else
#define HIPLS_CONSTEXPR HIPLS_BOTH
#endif
namespace hipls_cuda {
}
namespace hipls_std {
}
#endif
