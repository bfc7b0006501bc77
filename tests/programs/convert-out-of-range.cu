// The conversion intrinsics saturate.
#include <cstdio>

__managed__ int ints[] = {0};
__managed__ float floats[] = {1e10f, -2.5f};
__managed__ long long results[8];

__global__ void probe(const int *n, const float *f, long long *out) {
  out[0] = __float2int_rn(f[0]);
  out[1] = __float2uint_rz(f[1]);
  out[2] = __float2int_rd(f[1]);
  out[3] = __float2ll_rn(f[0] * f[0] * f[0]);
  out[4] = __double2int_rn(-f[0]);
  out[5] = __double2uint_ru(f[1]);
  out[6] = __float2ull_rz(f[1]);
  out[7] = __float2uint_rn(f[0]);
}

int main() {
  probe<<<1, 1>>>(ints, floats, results);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (int i = 0; i < 8; i++) printf(i ? " %lld" : "%lld", results[i]);
  printf("\n");
}
