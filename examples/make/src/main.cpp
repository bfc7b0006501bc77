// Estimates pi from random points that cuRAND makes.
#include "count.h"

#include <curand.h>
#include <stdio.h>
#include <stdlib.h>

static void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  fprintf(stderr, "%s\n", cudaGetErrorString(error));
  exit(1);
}

int main() {
  const int count = 1 << 22;
  float *points;
  unsigned *device_hits;
  check(cudaMalloc(&points, 2 * sizeof(float) * count));
  check(cudaMalloc(&device_hits, sizeof(unsigned)));
  check(cudaMemset(device_hits, 0, sizeof(unsigned)));

  curandGenerator_t generator;
  if (curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT) != CURAND_STATUS_SUCCESS ||
      curandGenerateUniform(generator, points, 2 * (size_t)count) != CURAND_STATUS_SUCCESS)
    return 1;
  curandDestroyGenerator(generator);

  unsigned hits;
  check(count_hits(points, count, device_hits));
  check(cudaMemcpy(&hits, device_hits, sizeof hits, cudaMemcpyDeviceToHost));
  check(cudaFree(points));
  check(cudaFree(device_hits));
  double pi = 4.0 * hits / count;
  printf("pi is about %.2f\n", pi);
  return pi > 3.13 && pi < 3.15 ? 0 : 1;
}
