__device__ int value();
__global__ void fill(int *p) { *p = value(); }
void launch() { fill<<<1, 1>>>(nullptr); }
