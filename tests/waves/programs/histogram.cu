// Lanes with the same key elect a leader, which adds for all of them.
#include <buffer.h>

__global__ void histogram(const int *keys, const int *weights, int *counts, int *sums) {
  int key = keys[threadIdx.x];
  unsigned peers = __match_any_sync(0xffffffff, key);
  int weight = __reduce_add_sync(peers, weights[threadIdx.x]);
  if (threadIdx.x % 32 != __ffs(peers) - 1) return;
  atomicAdd(&counts[key], __popc(peers));
  atomicAdd(&sums[key], weight);
}

int main() {
  Buffer<int> keys(128, 8), weights(128, 50, 2), counts(8), sums(8);
  histogram<<<1, 128>>>(keys, weights, counts, sums);
  counts.print();
  sums.print();
}
