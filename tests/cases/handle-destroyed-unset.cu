// about: a destructor destroys a handle that may never have been made; in HIP it is a pointer, and is followed
// warns: cudaTextureObject_t texture; ~Picture()
// quiet: cudaEvent_t done = nullptr;

#include <cuda_runtime.h>

struct Picture {
  Picture() {}
  cudaError_t bind(const cudaResourceDesc &where, const cudaTextureDesc &how) { return cudaCreateTextureObject(&texture, &where, &how, nullptr); }
  cudaTextureObject_t texture; ~Picture() { cudaDestroyTextureObject(texture); }
};

struct Fence {
  Fence() = default;
  Fence(const Fence &) = delete;
  cudaEvent_t done = nullptr; ~Fence() { if (done) cudaEventDestroy(done); }
};

void preview() { Picture unused; Fence idle; }
