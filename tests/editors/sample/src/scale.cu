#include "check.cuh"

__global__ void scale(float *values, float factor) { values[threadIdx.x] *= factor; }

void scale_all(float *values, int count, cudaStream_t stream) {
  scale<<<1, count, 0, stream>>>(values, 2.0f);
  check(cudaStreamSynchronize(stream));
}
