// cuda::barrier, cuda::pipeline and cuda::memcpy_async, in the forms that NVIDIA's guide shows.
#include <cuda_runtime.h>
#include <cooperative_groups.h>
#include <cstdio>
#include <cuda/barrier>
#include <cuda/pipeline>

namespace cg = cooperative_groups;
using Barrier = cuda::barrier<cuda::thread_scope_block>;
enum { THREADS = 192, ROUNDS = 5 };
static_assert(sizeof(Barrier) == 8, "projects lay out shared memory by hand");

// Each round reads what another wavefront wrote. The last wavefront leaves half way.
__global__ void split_phases(const int *in, int *out) {
  __shared__ Barrier bar;
  __shared__ int tile[THREADS];
  auto block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&bar, THREADS);
  block.sync();
  for (int round = 0; round < ROUNDS; round++) {
    if (round == 3 && threadIdx.x >= 128) return bar.arrive_and_drop();
    if (round < 3) cuda::memcpy_async(block, tile, in + round * THREADS, sizeof tile, bar);
    else cuda::memcpy_async(tile + threadIdx.x, in + round * THREADS + threadIdx.x, sizeof(int), bar);
    Barrier::arrival_token token = bar.arrive();
    out[threadIdx.x] *= 3;
    bar.wait(cuda::std::move(token));
    out[threadIdx.x] += tile[THREADS - 1 - threadIdx.x];
    bar.arrive_and_wait();
  }
}

// A barrier for each column of the block, with a function that runs once in each phase.
__global__ void columns(const int *in, int *out) {
  __shared__ int sums[3], totals[3];
  const int column = threadIdx.x % 3;
  auto finish = [column] { totals[column] = totals[column] * 2 + sums[column]; };
  using Finishing = cuda::barrier<cuda::thread_scope_block, decltype(finish)>;
  __shared__ alignas(Finishing) char storage[3][sizeof(Finishing)];
  Finishing *bar = (Finishing *)storage[column];
  if (threadIdx.x < 3) sums[column] = totals[column] = 0, new (bar) Finishing(THREADS / 3, finish);
  __syncthreads();
  for (int round = 0; round < ROUNDS; round++) {
    atomicAdd(sums + column, in[round * THREADS + threadIdx.x]);
    bar->arrive_and_wait();
    out[threadIdx.x] += totals[column];
  }
}

__global__ void own_pipeline(const int *in, int *out) {
  __shared__ int4 tile[2][THREADS / 4];
  auto pipe = cuda::make_pipeline();
  for (int round = 0; round < ROUNDS; round++) {
    pipe.producer_acquire();
    if (threadIdx.x < THREADS / 4)
      cuda::memcpy_async(&tile[round % 2][threadIdx.x], (const int4 *)(in + round * THREADS) + threadIdx.x,
                         cuda::aligned_size_t<16>(16), pipe);
    pipe.producer_commit();
    cuda::pipeline_consumer_wait_prior<0>(pipe);
    __syncthreads();
    out[threadIdx.x] = out[threadIdx.x] * 3 + tile[round % 2][threadIdx.x % 48].y;
    pipe.consumer_release();
  }
}

__global__ void shared_pipeline(const int *in, int *out) {
  __shared__ int tile[2][THREADS];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  auto block = cg::this_thread_block();
  auto pipe = cuda::make_pipeline(block, &state);
  for (int round = 0, fetched = 0; round < ROUNDS; round++) {
    for (; fetched < ROUNDS && fetched < round + 2; fetched++) {
      pipe.producer_acquire();
      cuda::memcpy_async(block, tile[fetched % 2], in + fetched * THREADS, sizeof tile[0], pipe);
      pipe.producer_commit();
    }
    pipe.consumer_wait();
    out[threadIdx.x] = out[threadIdx.x] * 3 + tile[round % 2][THREADS - 1 - threadIdx.x];
    pipe.consumer_release();
  }
}

// The producers are one whole wavefront of 64 lanes.
__global__ void roles(const int *in, int *out) {
  __shared__ int tile[2][THREADS];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const bool produces = threadIdx.x >= 128;
  auto pipe = cuda::make_pipeline(cg::this_thread_block(), &state,
                                  produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer);
  for (int round = 0; round < ROUNDS; round++)
    if (produces) {
      pipe.producer_acquire();
      cuda::memcpy_async(tile[round % 2] + threadIdx.x % 64 * 3, in + round * THREADS + threadIdx.x % 64 * 3, 12, pipe);
      pipe.producer_commit();
    } else {
      pipe.consumer_wait();
      out[threadIdx.x] = out[threadIdx.x] * 3 + tile[round % 2][THREADS - 1 - threadIdx.x];
      pipe.consumer_release();
    }
}

int main() {
  int *in, *out;
  cudaMallocManaged(&in, sizeof(int) * THREADS * ROUNDS);
  cudaMallocManaged(&out, sizeof(int) * THREADS);
  for (int i = 0; i < THREADS * ROUNDS; i++) in[i] = i * i % 97;
  for (auto kernel : {split_phases, columns, own_pipeline, shared_pipeline, roles}) {
    for (int i = 0; i < THREADS; i++) out[i] = 0;
    kernel<<<1, THREADS>>>(in, out);
    cudaDeviceSynchronize();
    unsigned hash = 0;
    for (int i = 0; i < THREADS; i++) hash = hash * 31 + out[i];
    printf("%08x%c", hash, kernel == roles ? '\n' : ' ');
  }
}
