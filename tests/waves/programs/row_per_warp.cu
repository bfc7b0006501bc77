// The kernel follows warpSize, but the host counts 32 threads to a row.
#include <buffer.h>

__global__ void row_maximum(const float *in, float *out, int columns) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize;
  float best = 0;
  for (int column = threadIdx.x % warpSize; column < columns; column += warpSize)
    best = fmaxf(best, in[row * columns + column]);
  for (int step = warpSize / 2; step > 0; step /= 2)
    best = fmaxf(best, __shfl_xor_sync(0xffffffff, best, step));
  out[row] = best;
}

int main() {
  const int rows = 8, columns = 70;
  Buffer<float> in(rows * columns, 4000, 1, 0.25f), out(rows);
  row_maximum<<<rows * 32 / 128, 128>>>(in, out, columns);
  out.print();
}
