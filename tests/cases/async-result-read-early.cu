// about: the host reads the target of an asynchronous copy with no wait; CUDA waits by itself for pageable memory
// warns: cudaMemcpyAsync(&found, counter
// quiet: cudaMemcpyAsync(&kept, counter

#include <cuda_runtime.h>

int matches(const int *counter, cudaStream_t stream) {
  int found = 0;
  cudaMemcpyAsync(&found, counter, sizeof found, cudaMemcpyDeviceToHost, stream); return found;
}

int careful(const int *counter, cudaStream_t stream) {
  int kept = 0;
  cudaMemcpyAsync(&kept, counter, sizeof kept, cudaMemcpyDeviceToHost, stream);
  cudaStreamSynchronize(stream);
  return kept;
}
