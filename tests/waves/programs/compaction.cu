// A ballot in 32 bits, counted below the lane; its highest bit picks a leader.
#include <buffer.h>

__global__ void compact(const int *in, int *out) {
  __shared__ int counts[32];
  int lane = threadIdx.x & 31;
  int warp = threadIdx.x / 32;
  bool stays = in[threadIdx.x] % 3 == 0;
  unsigned staying = __ballot_sync(0xffffffff, stays);
  unsigned below = (1u << lane) - 1;
  if (lane == (staying ? 31 - __clz(staying) : 0)) counts[warp] = __popc(staying);
  __syncthreads();
  int start = 0;
  for (int earlier = 0; earlier < warp; earlier++) start += counts[earlier];
  if (stays) out[start + __popc(staying & below)] = in[threadIdx.x];
}

int main() {
  Buffer<int> in(128, 1000), out(128);
  compact<<<1, 128>>>(in, out);
  out.print();
}
