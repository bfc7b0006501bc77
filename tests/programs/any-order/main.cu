// Warp sizes in a host file, in plain headers and in a kernel, which must agree in any order of fixes.
#include "totals.cuh"
__global__ void count(int *cells) {
  addWarp(cells, cells + 1, 1);
  if (threadIdx.x / warpSize == 3) atomicAdd(cells + 2, 1);
}
int main() {
  int cells[3], *d;
  cudaMalloc(&d, sizeof cells);
  cudaMemset(d, 0, sizeof cells);
  count<<<1, threadsFor(4)>>>(d);
  cudaMemcpy(cells, d, sizeof cells, cudaMemcpyDeviceToHost);
  printf("%d %d\n", cells[1], cells[2]);
  return cells[1] != 15 || cells[2] != 32;
}
