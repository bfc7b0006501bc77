// CUB loads items striped over each warp.
#include <cstdio>
#include <cub/block/block_load.cuh>

__managed__ int ints[] = {0};
__managed__ float floats[] = {0};
__managed__ long long results[2];

__global__ void probe(const int *n, const float *f, long long *out) {
  __shared__ int cells[128];
  cells[threadIdx.x] = threadIdx.x, cells[threadIdx.x + 64] = threadIdx.x + 64;
  __syncthreads();
  int items[2];
  cub::LoadDirectWarpStriped(threadIdx.x, cells, items);
  if (threadIdx.x == 40) out[0] = items[0], out[1] = items[1];
}

int main() {
  probe<<<1, 64>>>(ints, floats, results);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (int i = 0; i < 2; i++) printf(i ? " %lld" : "%lld", results[i]);
  printf("\n");
}
