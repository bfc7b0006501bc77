// about: rocFFT may overwrite the input of an out-of-place real transform, which cuFFT keeps
// warns: cufftExecR2C(plan, image, spectrum);
// quiet: cufftExecC2C(plan, wave, wave

#include <cuda_runtime.h>
#include <cufft.h>

__global__ void subtractMean(float *image, const cufftComplex *spectrum, int n) { image[threadIdx.x] -= spectrum[0].x / n; }

void centre(cufftHandle plan, float *image, cufftComplex *spectrum, int n) {
  cufftExecR2C(plan, image, spectrum); subtractMean<<<1, n>>>(image, spectrum, n);
}

void turn(cufftHandle plan, cufftComplex *wave) { cufftExecC2C(plan, wave, wave, CUFFT_FORWARD); }
