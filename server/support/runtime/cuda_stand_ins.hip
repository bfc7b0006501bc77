// The NVIDIA GPU and CUDA release whose code paths AMD takes.
#if defined(__CUDA_ARCH__)
#define HIPLS_CUDA_ARCH __CUDA_ARCH__
#elif defined(__HIP_DEVICE_COMPILE__)
#define HIPLS_CUDA_ARCH 800
#else
#define HIPLS_CUDA_ARCH 0
#endif
#if defined(CUDART_VERSION)
#define HIPLS_CUDA_VERSION CUDART_VERSION
#else
#define HIPLS_CUDA_VERSION 12060
#endif
