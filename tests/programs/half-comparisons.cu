// Comparisons of half and bfloat16 values and their pairs agree with those of floats, NaN included.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math.h>
#include <stdio.h>
__device__ float values[] = {-INFINITY, -1, 0, 0.5f, 2, NAN};
#define CHECK(claim) if (!(claim)) printf("%s for %g %g %g %g\n", #claim, a, b, c, d)
#define DIFFER(x, y) (x < y || x > y)
template <class Half, class Pair> __device__ void compare(float a, float b, float c, float d) {
  Half x(a), y(c);
  Pair p(x, Half(b)), q(y, Half(d));
  CHECK((x <= y) == (a <= c) && (x >= y) == (a >= c) && __hne(x, y) == DIFFER(a, c));
  CHECK((p < q) == (a < c && b < d) && (p > q) == (a > c && b > d));
  CHECK((p <= q) == (a <= c && b <= d) && (p >= q) == (a >= c && b >= d));
  CHECK((p != q) == (a != c && b != d) && __hbneu2(p, q) == (a != c && b != d));
  CHECK(__hbne2(p, q) == (DIFFER(a, c) && DIFFER(b, d)) && __hbequ2(p, q) == (!DIFFER(a, c) && !DIFFER(b, d)));
  CHECK(__hbgeu2(p, q) == !(a < c || b < d) && __hbgtu2(p, q) == !(a <= c || b <= d));
  CHECK(__hbleu2(p, q) == !(a > c || b > d) && __hbltu2(p, q) == !(a >= c || b >= d));
  CHECK(__low2float(__hgt2(p, q)) == (a > c) && __high2float(__hgt2(p, q)) == (b > d));
  CHECK(__high2float(__hne2(p, q)) == DIFFER(b, d) && __high2float(__hisnan2(p)) == (b != b));
  CHECK(__hisinf(x) == (a == INFINITY) - (a == -INFINITY));
}
__global__ void compareAll() {
  for (float a : values)
    for (float b : values)
      for (float c : values)
        for (float d : values) {
          compare<__half, __half2>(a, b, c, d);
          compare<__nv_bfloat16, __nv_bfloat162>(a, b, c, d);
        }
  printf("done\n");
}
int main() {
  compareAll<<<1, 1>>>();
  return cudaDeviceSynchronize() != cudaSuccess;
}
