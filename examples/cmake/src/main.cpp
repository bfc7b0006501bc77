// Lets heat spread from one cell, and checks with cuBLAS that none is lost.
#include "stencil.h"

#include <cublas_v2.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <utility>

static void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
  std::exit(1);
}

int main() {
  const int count = 4096;
  const float heat = 1000;
  float *from, *to;
  check(cudaMalloc(&from, count * sizeof(float)));
  check(cudaMalloc(&to, count * sizeof(float)));
  check(cudaMemset(from, 0, count * sizeof(float)));
  check(cudaMemcpy(from, &heat, sizeof heat, cudaMemcpyHostToDevice));
  for (int i = 0; i < 100; i++) {
    check(diffuse(from, to, count, nullptr));
    std::swap(from, to);
  }

  cublasHandle_t blas;
  float total = 0;
  if (cublasCreate(&blas) != CUBLAS_STATUS_SUCCESS ||
      cublasSasum(blas, count, from, 1, &total) != CUBLAS_STATUS_SUCCESS)
    return 1;
  cublasDestroy(blas);
  check(cudaFree(from));
  check(cudaFree(to));
  std::printf("total heat %.1f\n", total);
  return std::fabs(total - heat) < 0.1f ? 0 : 1;
}
