// A reduction from 16, partial sums in shared[32], and a broadcast from lane 0.
#include <buffer.h>

#define WARP_SIZE 32

__device__ int warp_sum(int value) {
  for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(0xffffffff, value, step);
  return __shfl_sync(0xffffffff, value, 0);
}

__global__ void block_sum(const int *in, int *out) {
  __shared__ int partial[32];
  int lane = threadIdx.x % WARP_SIZE;
  int warp = threadIdx.x >> 5;
  int sum = warp_sum(in[blockIdx.x * blockDim.x + threadIdx.x]);
  if (lane == 0) partial[warp] = sum;
  __syncthreads();
  sum = warp_sum(lane < blockDim.x / WARP_SIZE ? partial[lane] : 0);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

int main() {
  Buffer<int> in(3 * 256, 100), out(3);
  block_sum<<<3, 256>>>(in, out);
  out.print();
}
