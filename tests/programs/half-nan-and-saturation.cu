// Half-precision functions at NaN and at the ends of their range.
#include <cstdio>
#include <cuda_fp16.h>

__managed__ int ints[] = {0};
__managed__ float floats[] = {0, 1};
__managed__ long long results[9];

__global__ void probe(const int *n, const float *f, long long *out) {
  __half nan = __float2half(f[0] / f[0]), one = __float2half(f[1]);
  out[0] = __half2float(__hmax(nan, one));
  out[1] = __hisnan(__hmax_nan(nan, one));
  out[2] = __hne(nan, one);
  out[3] = __hneu(nan, one);
  out[4] = __half2float(__hadd_sat(one, one));
  out[5] = __half2float(__hmul_sat(nan, one)) == 0;
  out[6] = __hisinf(__float2half(-1e9f * f[1]));
  out[7] = __hbeq2(__half2half2(one), __halves2half2(one, nan));
  out[8] = __hbne2(__half2half2(one), __halves2half2(one, __hneg(one)));
}

int main() {
  probe<<<1, 1>>>(ints, floats, results);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (int i = 0; i < 9; i++) printf(i ? " %lld" : "%lld", results[i]);
  printf("\n");
}
