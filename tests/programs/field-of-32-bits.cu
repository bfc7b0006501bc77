// A shift by the whole width gives 0 on an NVIDIA GPU.
#include <cstdio>

__device__ unsigned low_bits(unsigned word, int count) { return word & ((1u << count) - 1); }

__managed__ int ints[] = {32, 8};
__managed__ float floats[] = {0};
__managed__ long long results[2];

__global__ void probe(const int *n, const float *f, long long *out) {
  out[0] = low_bits(0xdeadbeefu, n[0]);
  out[1] = low_bits(0xdeadbeefu, n[1]);
}

int main() {
  probe<<<1, 1>>>(ints, floats, results);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (int i = 0; i < 2; i++) printf(i ? " %lld" : "%lld", results[i]);
  printf("\n");
}
