// The conversion intrinsics have fixed results for NaN.
#include <cstdio>

__managed__ int ints[] = {0};
__managed__ float floats[] = {0};
__managed__ long long results[5];

__global__ void probe(const int *n, const float *f, long long *out) {
  float nan = f[0] / f[0];
  out[0] = __float2int_rn(nan);
  out[1] = __float2uint_rz(nan);
  out[2] = __double2int_rz(nan);
  out[3] = __float2ll_rz(nan);
  out[4] = __saturatef(nan) == 0;
}

int main() {
  probe<<<1, 1>>>(ints, floats, results);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (int i = 0; i < 5; i++) printf(i ? " %lld" : "%lld", results[i]);
  printf("\n");
}
