// A scan whose last lane is 31, through a macro and a helper.
#include <buffer.h>

#define FULL_MASK 0xffffffffu
#define FROM_BELOW(value, step) __shfl_up_sync(FULL_MASK, value, step)

__device__ int lane_id() { return threadIdx.x & 0x1f; }

__global__ void prefix_sum(int *values) {
  __shared__ int totals[32];
  int warp = threadIdx.x / warpSize;
  int sum = values[threadIdx.x];
  for (int step = 1; step < warpSize; step *= 2) {
    int below = FROM_BELOW(sum, step);
    if (lane_id() >= step) sum += below;
  }
  if (lane_id() == 31) totals[warp] = sum;
  __syncthreads();
  for (int earlier = 0; earlier < warp; earlier++) sum += totals[earlier];
  values[threadIdx.x] = sum;
}

int main() {
  Buffer<int> values(192, 10);
  prefix_sum<<<1, 192>>>(values);
  values.print();
}
