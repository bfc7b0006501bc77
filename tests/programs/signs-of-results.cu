// Intrinsics whose result has the other sign in HIP, also in a macro and a template.
#include <stdio.h>
#define BALANCE(bits) (2 * __popcll(bits) - 64)
template <class T> __device__ auto ones(T bits) { return __popc(bits); }
__device__ unsigned input = 7;
__device__ int right;
__global__ void count() {
  long long product = __umul24(input << 13, input << 13);
  int share = -9;
  share /= __popc(input);
  right = (BALANCE(input) < 0) + (ones(input) - 4 < 0) + (product > 0) + (share == -3) + (-1 < __popc(input)) +
          (min(__popc(input), -1) == -1) + (__fns(input, 0, 5) > 0);
}
int main() {
  int got = 0;
  count<<<1, 1>>>();
  cudaMemcpyFromSymbol(&got, right, sizeof got);
  printf("%d\n", got);
  return got != 7;
}
