// Device addresses, texture and surface objects and FFT plans are integers in CUDA, and pointers in
// HIP. These convert them in templates and macros, and leave values of other types as they are.
#if defined(__cplusplus) && (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__))
#include <hip/hip_runtime.h>
struct hipfftHandle_t;
template <class T> __host__ __device__ constexpr T &&hipls_as_bytes(T &&other) { return (T &&)other; }
__host__ __device__ inline char *&hipls_as_bytes(void *&address) { return (char *&)address; }
__host__ __device__ inline char *hipls_as_bytes(void *&&address) { return (char *)address; }
__host__ __device__ inline char *hipls_as_bytes(void *const &address) { return (char *)address; }

template <class T> __host__ __device__ constexpr const T &hipls_as_integer(const T &other) { return other; }
__host__ __device__ inline unsigned long long hipls_as_integer(void *address) { return (unsigned long long)address; }
__host__ __device__ inline unsigned long long hipls_as_integer(char *address) { return (unsigned long long)address; }
__host__ __device__ inline unsigned long long hipls_as_integer(hipTextureObject_t texture) { return (unsigned long long)texture; }
__host__ __device__ inline unsigned long long hipls_as_integer(hipSurfaceObject_t surface) { return (unsigned long long)surface; }
inline long long hipls_as_integer(hipfftHandle_t *plan) { return (long long)plan; }

template <class T> struct hipls_handle_value {
  T value;
  template <class To> __host__ __device__ constexpr operator To() const { return (To)value; }
};
template <class T> __host__ __device__ constexpr hipls_handle_value<T> hipls_as_handle(T value) { return {value}; }
#else
#define hipls_as_bytes(...) (__VA_ARGS__)
#define hipls_as_integer(...) (__VA_ARGS__)
#define hipls_as_handle(...) (__VA_ARGS__)
#endif
