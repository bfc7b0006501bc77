// about: cuBLAS multiplies 8-bit integers into floats; rocBLAS has no such combination, and returns an error
// warns: a, CUDA_R_8I, n, b, CUDA_R_8I, n, &zero, c, CUDA_R_32F
// quiet: a, CUDA_R_8I, n, b, CUDA_R_8I, n, &none, d, CUDA_R_32I

#include <cublas_v2.h>

cublasStatus_t toFloat(cublasHandle_t h, int n, const signed char *a, const signed char *b, float *c) {
  float one = 1, zero = 0;
  return cublasGemmEx(h, CUBLAS_OP_T, CUBLAS_OP_N, n, n, n, &one, a, CUDA_R_8I, n, b, CUDA_R_8I, n, &zero, c, CUDA_R_32F, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}

cublasStatus_t toInt(cublasHandle_t h, int n, const signed char *a, const signed char *b, int *d) {
  int once = 1, none = 0;
  return cublasGemmEx(h, CUBLAS_OP_T, CUBLAS_OP_N, n, n, n, &once, a, CUDA_R_8I, n, b, CUDA_R_8I, n, &none, d, CUDA_R_32I, n, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT);
}
