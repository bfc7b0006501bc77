// One warp computes one 16x16 tile of a half GEMM.
#include <cuda_runtime.h>
#include <mma.h>
#include <cstdio>
using namespace nvcuda;

__global__ void gemm(const half *a, const half *b, float *c, int n, int depth) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize * 16, column = blockIdx.y * 16;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> right;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  wmma::fill_fragment(sum, 0.0f);
#pragma unroll 1
  for (int k = 0; k < depth; k += 16) {
    wmma::load_matrix_sync(left, a + row * depth + k, depth);
    wmma::load_matrix_sync(right, b + column * depth + k, depth);
    wmma::mma_sync(sum, left, right, sum);
  }
  wmma::store_matrix_sync(c + row * n + column, sum, n, wmma::mem_row_major);
}

// Three warps multiply subnormal halves, and each prints one of its sums.
int main() {
  half *a, *b;
  float *c;
  cudaMallocManaged(&a, 48 * 32 * sizeof *a);
  cudaMallocManaged(&b, 16 * 32 * sizeof *b);
  cudaMallocManaged(&c, 48 * 16 * sizeof *c);
  for (int i = 0; i < 48 * 32; i++) a[i] = 0x1p-20f, b[i / 3] = 0x1p15f;
  gemm<<<1, 96>>>(a, b, c, 16, 32);
  cudaDeviceSynchronize();
  printf("%g %g %g", c[0], c[256], c[512]);
}
