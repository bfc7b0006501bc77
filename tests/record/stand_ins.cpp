// The runner has no hipBLAS. Like AMD's, this one launches none of NVIDIA's kernels.
#include <hipblas/hipblas.h>

hipblasStatus_t hipblasCreate(hipblasHandle_t *) { return HIPBLAS_STATUS_SUCCESS; }

hipblasStatus_t hipblasSgemm(hipblasHandle_t, hipblasOperation_t, hipblasOperation_t, int m, int n,
                             int k, const float *alpha, const float *a, int lda, const float *b,
                             int ldb, const float *, float *c, int ldc) {
  for (int row = 0; row < m; row++)
    for (int column = 0; column < n; column++) {
      double sum = 0;
      for (int i = 0; i < k; i++) sum += double(a[i * lda + row]) * b[column * ldb + i];
      c[column * ldc + row] = *alpha * sum;
    }
  return HIPBLAS_STATUS_SUCCESS;
}
