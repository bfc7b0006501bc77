// Warps that take different paths, lanes that have left, and a block that ends inside a warp.
#include <buffer.h>

__global__ void diverge(const int *in, unsigned *out, int count) {
  int self = threadIdx.y * blockDim.x + threadIdx.x;
  unsigned present = __ballot_sync(__activemask(), self < count);
  if (self >= count) return;
  unsigned result = present;
  int value = in[self];
  if (self / warpSize % 2) {
    result += __shfl_sync(present, value, 3);
  } else {
    while (__any_sync(present, value > 0)) {
      value -= 7;
      result++;
    }
  }
  unsigned odd = __ballot_sync(present, in[self] & 1);
  if (in[self] & 1) result ^= __shfl_sync(odd, in[self], __ffs(odd) - 1);
  out[self] = result + __all_sync(present, self != 40);
}

int main() {
  Buffer<int> in(120, 200);
  Buffer<unsigned> out(120);
  diverge<<<1, dim3(12, 10)>>>(in, out, 110);
  out.print();
}
