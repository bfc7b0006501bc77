// Exits with 0 if the repaired calls compute what they do in CUDA, and else with a case's number.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

struct Sums {
  __half halves[2];
  __half2 pair;
  __nv_bfloat16 brain;
  long long bits, before;
  char4 pixel;
  unsigned half_of_least;
  int first;
};

template <class Count> __device__ unsigned halved(Count count) { return min(count, 9u) % 16 / 2; }
__device__ void darken(signed char &level) { level /= 2; }
template <class Vector> __device__ void shade(Vector &texel) { darken(texel.z); }

__global__ void add(Sums *sums, unsigned long long high) {
  atomicAdd(sums->halves + 1, __float2half(0.5f));
  atomicAdd(&sums->pair, __floats2half2_rn(1, -2));
  atomicAdd(&sums->brain, __float2bfloat16(2));
  if (threadIdx.x) return;
  sums->before = atomicXor(&sums->bits, 1);
  shade(sums->pixel);
  sums->half_of_least = halved(-1);
  sums->first = __ffs(high) + __ffs(high + 4);
  sums->halves[0] = htanh(__float2half(-20));
}

int main() {
  Sums sums = {}, *on_gpu;
  sums.bits = -2;
  sums.pixel.z = -100;
  cudaMalloc(&on_gpu, sizeof sums);
  cudaMemcpy(on_gpu, &sums, sizeof sums, cudaMemcpyHostToDevice);
  add<<<1, 64>>>(on_gpu, 1ull << 40);
  cudaMemcpy(&sums, on_gpu, sizeof sums, cudaMemcpyDeviceToHost);
  bool holds[] = {__half2float(sums.halves[0]) == -1 && __half2float(sums.halves[1]) == 32,
                  __low2float(sums.pair) == 64 && __high2float(sums.pair) == -128,
                  __bfloat162float(sums.brain) == 128,
                  sums.before == -2 && sums.bits == -1,
                  sums.pixel.z == -50,
                  sums.half_of_least == 4,
                  sums.first == 3};
  for (int i = 0; i < 7; i++)
    if (!holds[i]) return i + 1;
}
