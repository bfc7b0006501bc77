// `__host__ __device__`, with no need for HIP's headers.
#if defined(__HIP__) || defined(__CUDACC__)
#define HIPLS_HOST_DEVICE __attribute__((host, device))
#else
#define HIPLS_HOST_DEVICE
#endif
