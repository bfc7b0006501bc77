// about: a loop bound hangs on the equality of approximate quotients, which round otherwise on AMD
// warns: if (__fdividef(box - from, step) == leave)
// quiet: shade[threadIdx.x] = __fdividef(

#include <cuda_runtime.h>

__global__ void march(float *sum, float from, float step, float box, unsigned first, unsigned cells) {
  float leave = (box - from) / step;
  unsigned last = first - 1;
  if (__fdividef(box - from, step) == leave) last = cells;
  for (unsigned i = 0; i < last - first; i++) sum[threadIdx.x] += step;
}

__global__ void dim(float *shade, float by) { shade[threadIdx.x] = __fdividef(shade[threadIdx.x], by); }
