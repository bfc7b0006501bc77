// The fast intrinsics at the edges of their ranges.
#include <cstdio>

__managed__ int ints[] = {0};
__managed__ float floats[] = {1e38f, -2, 0};
__managed__ long long results[5];

__global__ void probe(const int *n, const float *f, long long *out) {
  out[0] = __fdividef(f[0], f[0]) == 0;
  out[1] = isnan(__powf(f[1], 2));
  out[2] = __expf(-200) == 0;
  out[3] = isinf(__logf(f[2]));
  out[4] = rsqrtf(f[2]) > 1e30f;
}

int main() {
  probe<<<1, 1>>>(ints, floats, results);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (int i = 0; i < 5; i++) printf(i ? " %lld" : "%lld", results[i]);
  printf("\n");
}
