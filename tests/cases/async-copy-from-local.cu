// about: an asynchronous copy reads a local vector that dies first; CUDA stages pageable memory at once, HIP may not
// warns: cudaMemcpy2DAsync(planes[p]
// quiet: cudaMemcpyAsync(to, ramp.data()

#include <cuda_runtime.h>
#include <vector>

void paint(unsigned char **planes, int count, size_t pitch, int w, int h, cudaStream_t stream) {
  for (int p = 0; p < count; p++) {
    std::vector<unsigned char> flat(w * h, p);
    cudaMemcpy2DAsync(planes[p], pitch, flat.data(), w, w, h, cudaMemcpyHostToDevice, stream);
  }
}

void careful(float *to, cudaStream_t stream) {
  std::vector<float> ramp(64, 1.0f);
  cudaMemcpyAsync(to, ramp.data(), 256, cudaMemcpyHostToDevice, stream);
  cudaStreamSynchronize(stream);
}
