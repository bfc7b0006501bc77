// The few calls of hipBLAS and hipRAND that the examples make. The host can reach device memory.
#include <hipblas/hipblas.h>
#include <hiprand/hiprand.h>

#include <math.h>
#include <stdlib.h>

hipblasStatus_t hipblasCreate(hipblasHandle_t *) { return HIPBLAS_STATUS_SUCCESS; }
hipblasStatus_t hipblasDestroy(hipblasHandle_t) { return HIPBLAS_STATUS_SUCCESS; }

hipblasStatus_t hipblasSasum(hipblasHandle_t, int count, const float *x, int step, float *sum) {
  *sum = 0;
  for (int i = 0; i < count; i++) *sum += fabsf(x[i * step]);
  return HIPBLAS_STATUS_SUCCESS;
}

hipblasStatus_t hipblasSdot(hipblasHandle_t, int count, const float *x, int x_step, const float *y,
                            int y_step, float *sum) {
  *sum = 0;
  for (int i = 0; i < count; i++) *sum += x[i * x_step] * y[i * y_step];
  return HIPBLAS_STATUS_SUCCESS;
}

hiprandStatus_t hiprandCreateGenerator(hiprandGenerator_t *, hiprandRngType_t) {
  return HIPRAND_STATUS_SUCCESS;
}
hiprandStatus_t hiprandDestroyGenerator(hiprandGenerator_t) { return HIPRAND_STATUS_SUCCESS; }

hiprandStatus_t hiprandGenerateUniform(hiprandGenerator_t, float *numbers, size_t count) {
  for (size_t i = 0; i < count; i++) numbers[i] = static_cast<float>(1 - drand48());
  return HIPRAND_STATUS_SUCCESS;
}
