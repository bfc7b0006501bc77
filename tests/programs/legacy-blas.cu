// cublas.h takes letters and scalars by value, returns results, and keeps the last error.
#include <cstdio>
#include <cublas.h>

#ifdef __HIP_PLATFORM_AMD__
// The runner has no hipBLAS, so these stand in for it. Its host can read device memory.
#include <hipblas/hipblas.h>
hipblasStatus_t hipblasCreate(hipblasHandle_t *handle) {
  *handle = handle;
  return HIPBLAS_STATUS_SUCCESS;
}
hipblasStatus_t hipblasDestroy(hipblasHandle_t) { return HIPBLAS_STATUS_SUCCESS; }
hipblasStatus_t hipblasSgemv(hipblasHandle_t handle, hipblasOperation_t operation, int m, int n,
                             const float *alpha, const float *a, int lda, const float *x, int,
                             const float *beta, float *y, int) {
  if (!handle || (operation != HIPBLAS_OP_N && operation != HIPBLAS_OP_T))
    return HIPBLAS_STATUS_INVALID_VALUE;
  for (int i = 0; i < m; i++) {
    y[i] *= *beta;
    for (int j = 0; j < n; j++)
      y[i] += *alpha * x[j] * (operation == HIPBLAS_OP_N ? a[i + j * lda] : a[j + i * lda]);
  }
  return HIPBLAS_STATUS_SUCCESS;
}
hipblasStatus_t hipblasSdot(hipblasHandle_t, int n, const float *x, int, const float *y, int,
                            float *result) {
  for (*result = 0; n--;) *result += x[n] * y[n];
  return HIPBLAS_STATUS_SUCCESS;
}
#endif

int main() {
  float host[] = {1, 2, 3, 4, 1, 10, 5, 5}, *a;
  cublasInit();
  cublasAlloc(8, sizeof(float), (void **)&a);
  cudaMemcpy(a, host, sizeof host, cudaMemcpyHostToDevice);
  cublasSgemv('T', 2, 2, 2.0, a, 2, a + 4, 1, 0, a + 6, 1);
  float sum = cublasSdot(2, a + 6, 1, a + 4, 1);
  bool was_right = cublasGetError() == CUBLAS_STATUS_SUCCESS;
  cublasSgemv('?', 2, 2, 2.0, a, 2, a + 4, 1, 0, a + 6, 1);
  bool has_failed = cublasGetError() != CUBLAS_STATUS_SUCCESS;
  printf("%g %d %d\n", sum, was_right, has_failed);
  cublasFree(a);
  cublasShutdown();
  return !(sum == 902 && was_right && has_failed);
}
