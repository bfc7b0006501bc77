// Compares the support pieces for cooperative groups and small atomics with CUDA's own functions.
// It needs an NVIDIA GPU, so CI does not run it:
//
//   nvcc -std=c++17 -arch=native -I server/support tests/gaps/check_on_gpu.cu && ./a.out
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "groups/group_algorithms.hip"
#include "groups/group_copy.hip"
#include "groups/group_partition.hip"
#include "device/small_atomics.hip"

namespace cg = cooperative_groups;

__managed__ unsigned checks, failures;

#define EXPECT(condition)                                                          \
  do {                                                                             \
    atomicAdd(&checks, 1);                                                         \
    if (!(condition) && atomicAdd(&failures, 1) < 10) printf("%s\n", #condition); \
  } while (0)

__device__ unsigned noise(unsigned seed) {
  seed *= 2654435761u;
  return (seed ^ seed >> 15) * 2246822519u >> 8;
}

template <class Group, class T> __device__ void compareAlgorithms(const Group &group, T value) {
  EXPECT(hipls_cg::reduce(group, value, hipls_cg::plus<T>()) == cg::reduce(group, value, cg::plus<T>()));
  EXPECT(hipls_cg::reduce(group, value, hipls_cg::less<T>()) == cg::reduce(group, value, cg::less<T>()));
  EXPECT(hipls_cg::reduce(group, value, hipls_cg::greater<T>()) == cg::reduce(group, value, cg::greater<T>()));
  EXPECT(hipls_cg::inclusive_scan(group, value) == cg::inclusive_scan(group, value));
  EXPECT(hipls_cg::exclusive_scan(group, value) == cg::exclusive_scan(group, value));
}

__global__ void groups(const char *source) {
  auto block = cg::this_thread_block();
  unsigned value = noise(blockIdx.x * blockDim.x + threadIdx.x);
  auto warp = cg::tiled_partition<32>(block);
  compareAlgorithms(warp, (int)(value % 1000));
  compareAlgorithms(warp, value / 7.0f);
  compareAlgorithms(cg::tiled_partition<8>(block), value / 7.0);

  auto theirs = cg::labeled_partition(warp, value % 5);
  auto ours = hipls_cg::labeled_partition(warp, value % 5);
  EXPECT(ours.size() == theirs.size() && ours.thread_rank() == theirs.thread_rank());
  compareAlgorithms(theirs, (long long)value << 20);

  __shared__ char near[256];
  size_t size = 255 - blockIdx.x % 4;
  hipls_cg::memcpy_async(block, near, source, size);
  hipls_cg::wait(block);
  EXPECT(threadIdx.x >= size || near[threadIdx.x] == source[threadIdx.x]);
}

// Small whole numbers, so that the order of the additions does not matter.
__global__ void atomics() {
  __shared__ __half halves[2][4];
  __shared__ __nv_bfloat162 pairs[2];
  if (threadIdx.x < 8) halves[threadIdx.x / 4][threadIdx.x % 4] = 0;
  if (threadIdx.x < 2) pairs[threadIdx.x] = __float2bfloat162_rn(0);
  __syncthreads();
  unsigned value = noise(blockIdx.x * blockDim.x + threadIdx.x);
  atomicAdd(&halves[0][value % 4], __half(value % 3));
  hipls_atomic_add(&halves[1][value % 4], __half(value % 3));
  atomicAdd(&pairs[0], __floats2bfloat162_rn(value % 2, 1));
  hipls_atomic_add2(&pairs[1], __floats2bfloat162_rn(value % 2, 1));
  __syncthreads();
  EXPECT(halves[0][value % 4] == halves[1][value % 4]);
  EXPECT(pairs[0].x == pairs[1].x && pairs[0].y == pairs[1].y);
}

int main() {
  char *source;
  if (cudaMallocManaged(&source, 256) != cudaSuccess) return puts("no GPU"), 2;
  for (int i = 0; i < 256; i++) source[i] = (char)(i * 37);
  groups<<<64, 256>>>(source);
  atomics<<<64, 128>>>();
  if (cudaDeviceSynchronize() != cudaSuccess) return puts("a kernel failed"), 2;
  printf("%u of %u comparisons differ\n", failures, checks);
  return failures != 0 || checks == 0;
}
