// The project's operators in a namespace that two headers open, in a macro, and through aliases.
#include "pixels.cuh"
#include "waves.cuh"
#include <stdio.h>
enum { TWO = 2 };
__host__ __device__ int countRight() {
  using namespace image;
  uchar2 pixel = make_uchar2(200, 100);
  Wave z = {3, 4}, turned = z, halved = z;
  z -= 1;
  turned *= Wave{0, 1};
  halved /= 2;
  return ((pixel * (short)2).x == 400) + ((pixel + pixel.y).x == 300) + ((z * TWO).y == 4) + (z.y == 4) +
         (Wave{5, 0} == 5) + (turned.x == -4) + (halved.x == 3 && halved.y == 2);
}
__device__ int onDevice;
__global__ void count() { onDevice = countRight(); }
int main() {
  int got = 0;
  count<<<1, 1>>>();
  cudaMemcpyFromSymbol(&got, onDevice, sizeof got);
  printf("%d %d\n", countRight(), got);
  return !(countRight() == 7 && got == 7);
}
