// Conversions and pairs of bfloat16.
#include <cstdio>
#include <cuda_bf16.h>

__managed__ int ints[] = {259};
__managed__ float floats[] = {1.01171875f, 7.75f, 0};
__managed__ long long results[7];

__global__ void probe(const int *n, const float *f, long long *out) {
  __nv_bfloat162 pair = __floats2bfloat162_rn(1, f[1]);
  out[0] = __bfloat16_as_ushort(__float2bfloat16(f[0]));
  out[1] = __bfloat16_as_ushort(__nv_bfloat16(n[0]));
  out[2] = (int)__float2bfloat16(f[1]);
  out[3] = __bfloat162float(__high2bfloat16(pair));
  out[4] = __bfloat162float(__low2bfloat16(__lowhigh2highlow(pair)));
  out[5] = __hisinf(__float2bfloat16(-f[1] / f[2]));
  out[6] = __bfloat162float(__habs(__float2bfloat16(-f[1])));
}

int main() {
  probe<<<1, 1>>>(ints, floats, results);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (int i = 0; i < 7; i++) printf(i ? " %lld" : "%lld", results[i]);
  printf("\n");
}
