// about: a 2D texture is bound over rows padded to 32 bytes; AMD wants 256, and refuses to make it
// warns: tight.res.pitch2D.pitchInBytes = (w * sizeof(float) + 31) / 32 * 32;
// quiet: padded.res.pitch2D.pitchInBytes = pitch;

#include <cuda_runtime.h>

cudaError_t bind(cudaTextureObject_t *texture, float *pixels, int w, int h) {
  cudaResourceDesc tight = {};
  cudaTextureDesc how = {};
  tight.res.pitch2D = {pixels, cudaCreateChannelDesc<float>(), size_t(w), size_t(h), 0};
  tight.resType = cudaResourceTypePitch2D; tight.res.pitch2D.pitchInBytes = (w * sizeof(float) + 31) / 32 * 32; return cudaCreateTextureObject(texture, &tight, &how, nullptr);
}

cudaError_t careful(cudaTextureObject_t *texture, int w, int h) {
  void *pixels;
  size_t pitch;
  cudaMallocPitch(&pixels, &pitch, w * sizeof(float), h);
  cudaResourceDesc padded = {};
  cudaTextureDesc how = {};
  padded.res.pitch2D = {pixels, cudaCreateChannelDesc<float>(), size_t(w), size_t(h), 0};
  padded.resType = cudaResourceTypePitch2D; padded.res.pitch2D.pitchInBytes = pitch;
  return cudaCreateTextureObject(texture, &padded, &how, nullptr);
}
