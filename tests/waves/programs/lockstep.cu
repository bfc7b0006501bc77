// Lanes that pass values through shared memory: with volatile, and with __syncwarp.
#include <buffer.h>

__device__ void fold(volatile int *sums, int lane) {
  if (lane < 16) sums[lane] += sums[lane + 16];
  if (lane < 8) sums[lane] += sums[lane + 8];
  if (lane < 4) sums[lane] += sums[lane + 4];
  if (lane < 2) sums[lane] += sums[lane + 2];
  if (lane < 1) sums[lane] += sums[lane + 1];
}

__global__ void warp_sums(const int *in, int *out) {
  __shared__ int sums[128];
  int lane = threadIdx.x % warpSize;
  int *own = sums + (threadIdx.x - lane);
  own[lane] = in[threadIdx.x];
  __syncwarp();
  fold(own, lane);
  __syncwarp(0xffffffff);
  if (lane == 1) out[threadIdx.x / 32] = own[0];
}

int main() {
  Buffer<int> in(128, 100), out(4);
  warp_sums<<<1, 128>>>(in, out);
  out.print();
}
