// Conversions of halves keep their rounding mode on both sides, and rare values get CUDA's results.
#include <cuComplex.h>
#include <cuda_fp16.h>
#include <math.h>
#include <stdio.h>
#define UP(value) __half2short_ru(value)
__host__ __device__ void convert(float x, int n) {
  printf("%g %g %g %g %g ", __half2float(__int2half_ru(n)), __half2float(__short2half_rd(-n)),
         __half2float(__ull2half_rz(n * 100)), __half2float(__float2half_ru(n)), __half2float(__float2half_rz(n + 2)));
  cuFloatComplex large = make_cuFloatComplex(x * 1e30f, 0);
  printf("%g %g %g\n", cuCabsf(large), cuCdivf(large, large).x, cuCabs(make_cuDoubleComplex(3e200, 4e200)));
}
__global__ void onDevice(float x, int n, float missing) {
  __half h = __float2half(x);
  printf("%d %d %d %u %lld %d ", __half2int_rn(h), __half2int_rd(-h), UP(h), __half2uint_rn(-h), __half2ll_ru(h),
         __half2short_rn(__float2half(x * 20000)));
  convert(x, n);
  __half2 pair = __floats2half2_rn(missing, x);
  printf("%g %g %g\n", __saturatef(missing), __half2float(__hadd_sat(pair.x, pair.y)), __low2float(__hmul2_sat(pair, pair)));
}
int main() {
  convert(2.75f, 2049);
  onDevice<<<1, 1>>>(2.75f, 2049, NAN);
  return cudaDeviceSynchronize() != cudaSuccess;
}
