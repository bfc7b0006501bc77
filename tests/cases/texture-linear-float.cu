// about: gfx90a refuses a texture that filters float elements linearly
// warns: smooth.filterMode = cudaFilterModeLinear;
// quiet: blocky.filterMode = cudaFilterModePoint;

#include <cuda_runtime.h>

cudaError_t volume(cudaTextureObject_t *texture, cudaTextureObject_t *raw, cudaExtent size) {
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc where = {};
  where.resType = cudaResourceTypeArray;
  cudaMalloc3DArray(&where.res.array.array, &format, size);
  cudaTextureDesc smooth = {}, blocky = {};
  blocky.filterMode = cudaFilterModePoint; cudaCreateTextureObject(raw, &where, &blocky, nullptr);
  smooth.addressMode[0] = smooth.addressMode[1] = smooth.addressMode[2] = cudaAddressModeBorder;
  smooth.readMode = cudaReadModeElementType; smooth.filterMode = cudaFilterModeLinear; return cudaCreateTextureObject(texture, &where, &smooth, nullptr);
}
