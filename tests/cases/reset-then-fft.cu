// about: after a device reset hipFFT's cached state is dead, and the next plan fails
// warns: cudaDeviceReset(); cufftPlan1d(&second

#include <cuda_runtime.h>
#include <cufft.h>

void twoStages(cufftComplex *(*load)(int), int n) {
  cufftHandle first, second;
  cufftComplex *data = load(0);
  cufftPlan1d(&first, n, CUFFT_C2C, 1);
  cufftExecC2C(first, data, data, CUFFT_FORWARD);
  cufftDestroy(first);
  cudaDeviceReset(); cufftPlan1d(&second, n, CUFFT_C2C, 1);
  data = load(1);
  cufftExecC2C(second, data, data, CUFFT_INVERSE);
}
