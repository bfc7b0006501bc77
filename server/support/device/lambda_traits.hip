// nvcc's questions about a lambda's execution space. Clang cannot answer them, so these take every
// type for a __device__ lambda.
#if defined(__NVCC__)
#define HIPLS_IS_DEVICE_LAMBDA __nv_is_extended_device_lambda_closure_type
#define HIPLS_IS_HOST_DEVICE_LAMBDA __nv_is_extended_host_device_lambda_closure_type
#define HIPLS_LAMBDA_KEEPS_RETURN_TYPE __nv_is_extended_device_lambda_with_preserved_return_type
#else
#define HIPLS_IS_DEVICE_LAMBDA(...) (sizeof(__VA_ARGS__) > 0)
#define HIPLS_IS_HOST_DEVICE_LAMBDA(...) (sizeof(__VA_ARGS__) == 0)
#define HIPLS_LAMBDA_KEEPS_RETURN_TYPE(...) (sizeof(__VA_ARGS__) > 0)
#endif
