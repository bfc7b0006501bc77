__device__ int value() { return 1; }
