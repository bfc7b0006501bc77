// A dot product, once with a kernel of its own and once with cuBLAS.
#include <cublas_v2.h>
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

#define CHECK(call)                                     \
  if (cudaError_t error = (call)) {                     \
    fprintf(stderr, "%s\n", cudaGetErrorString(error)); \
    exit(1);                                            \
  }

__device__ unsigned lane_id() {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

__global__ void dot(const float *x, const float *y, int count, float *sum) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float part = i < count ? x[i] * y[i] : 0;
  for (int offset = 16; offset > 0; offset /= 2)
    part += __shfl_down_sync(0xffffffff, part, offset);
  if (lane_id() == 0) atomicAdd(sum, part);
}

int main() {
  cudaDeviceProp device;
  CHECK(cudaGetDeviceProperties(&device, 0));
  int threads = device.major >= 8 ? 512 : 256;

  const int count = 4096;
  float *x, *sum, expected;
  CHECK(cudaMallocManaged(&x, count * sizeof(float)));
  CHECK(cudaMallocManaged(&sum, sizeof(float)));
  for (int i = 0; i < count; i++) x[i] = i % 4;
  *sum = 0;
  dot<<<count / threads, threads>>>(x, x, count, sum);
  CHECK(cudaDeviceSynchronize());

  cublasHandle_t blas;
  cublasCreate(&blas);
  cublasSdot(blas, count, x, 1, x, 1, &expected);
  printf("%g, and cuBLAS says %g\n", *sum, expected);
  return *sum != expected;
}
