// CUDA's FP8 formats in a kernel. gfx942 has instructions only for other formats.
#include <cuda_fp8.h>
#include <stdio.h>
__global__ void narrow(float x) {
  __nv_fp8_e4m3 fine(x);
  __nv_fp8_e5m2 wide(x * 1000);
  printf("%d %g %d %g %d\n", fine.__x, float(fine), wide.__x, float(wide), __nv_cvt_float_to_fp8(x * 1000, __NV_SATFINITE, __NV_E4M3));
}
int main() {
  narrow<<<1, 1>>>(3.3f);
  return cudaDeviceSynchronize() != cudaSuccess;
}
