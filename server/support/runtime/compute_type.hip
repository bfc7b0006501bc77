// The compute type that cuBLAS takes a data type to mean. As a macro, it needs no header here.
#define hipls_compute_type(type)                                          \
  ((type) == HIP_R_16F                          ? HIPBLAS_COMPUTE_16F     \
   : (type) == HIP_R_64F || (type) == HIP_C_64F ? HIPBLAS_COMPUTE_64F     \
   : (type) == HIP_R_32I                        ? HIPBLAS_COMPUTE_32I     \
                                                : HIPBLAS_COMPUTE_32F)
