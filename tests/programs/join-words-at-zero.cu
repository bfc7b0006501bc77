// Joining two words at offset 0 shifts one of them by 32.
#include <cstdio>

__device__ unsigned join(unsigned low, unsigned high, int offset) {
  return low >> offset | high << (32 - offset);
}

__managed__ int ints[] = {0, 8};
__managed__ float floats[] = {0};
__managed__ long long results[2];

__global__ void probe(const int *n, const float *f, long long *out) {
  out[0] = join(0x12345678u, 0x9abcdef0u, n[0]);
  out[1] = join(0x12345678u, 0x9abcdef0u, n[1]);
}

int main() {
  probe<<<1, 1>>>(ints, floats, results);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (int i = 0; i < 2; i++) printf(i ? " %lld" : "%lld", results[i]);
  printf("\n");
}
