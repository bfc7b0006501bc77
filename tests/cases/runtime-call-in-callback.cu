// about: a stream's host callback frees device memory, which deadlocks ROCm
// warns: static void CUDART_CB retire(void *block)
// quiet: static void CUDART_CB tick(void *count)

#include <cuda_runtime.h>

static void CUDART_CB tick(void *count) { ++*static_cast<int *>(count); }

static void CUDART_CB retire(void *block) { cudaFree(block); } cudaError_t freeLater(cudaStream_t s, void *block) { return cudaLaunchHostFunc(s, retire, block); }

cudaError_t countLater(cudaStream_t s, int *count) { return cudaLaunchHostFunc(s, tick, count); }
