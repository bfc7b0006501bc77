// Searches for a bit, where there is none.
#include <cstdio>

__managed__ int ints[] = {0, -1, 5, 0x9a47};
__managed__ float floats[] = {0};
__managed__ long long results[8];

__global__ void probe(const int *n, const float *f, long long *out) {
  out[0] = __clz(n[0]);
  out[1] = __clzll(n[0]);
  out[2] = __ffs(n[0]);
  out[3] = __ffs(n[0]) - 1 < 0;
  out[4] = __clz(n[1]) - 5 < 0;
  out[5] = __fns(0xf0f0, 0, n[2]);
  out[6] = __fns(n[0], 0, 1);
  out[7] = __byte_perm(0x83828180, 0x87868584, n[3]);
}

int main() {
  probe<<<1, 1>>>(ints, floats, results);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (int i = 0; i < 8; i++) printf(i ? " %lld" : "%lld", results[i]);
  printf("\n");
}
