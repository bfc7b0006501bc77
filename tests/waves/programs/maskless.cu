// The forms from before Volta, which HIP accepts as they are.
#include <buffer.h>

__global__ void first_large(const int *in, int *out) {
  int value = in[threadIdx.x];
  unsigned large = __ballot(value > 95);
  int first = __any(value > 95) ? __shfl(value, __ffs(large) - 1) : -1;
  out[threadIdx.x / 32] = first;
}

int main() {
  Buffer<int> in(256, 100), out(8);
  first_large<<<1, 256>>>(in, out);
  out.print();
}
