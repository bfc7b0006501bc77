// Overloads for arguments of two types.
#include <cstdio>

__managed__ int ints[] = {-1};
__managed__ float floats[] = {0.05f};
__managed__ long long results[8];

__global__ void probe(const int *n, const float *f, long long *out) {
  out[0] = min(n[0], 5u);
  out[1] = max(n[0], 5u);
  out[2] = min((long long)n[0], 5ull);
  out[3] = max(f[0], 0.1) == 0.1;
  out[4] = sizeof(pow(f[0], 2));
  out[5] = sizeof(max(f[0], 1.0));
  out[6] = abs((long long)n[0] << 40);
  out[7] = min((size_t)3, (size_t)n[0]);
}

int main() {
  probe<<<1, 1>>>(ints, floats, results);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (int i = 0; i < 8; i++) printf(i ? " %lld" : "%lld", results[i]);
  printf("\n");
}
