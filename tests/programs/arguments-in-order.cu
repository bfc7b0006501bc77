// GCC, which compiles the host code under nvcc, evaluates arguments from the right.
#include <cstdio>
static int seed = 1;
static float next() { return seed = seed * 7 % 101; }
__global__ void first(float3 point, float *out) { *out = point.x; }

int main() {
  float *out;
  cudaMallocManaged(&out, sizeof *out);
  first<<<1, 1>>>(make_float3(next(), next(), next()), out);
  cudaDeviceSynchronize();
  printf("%g\n", *out);
}
