// about: a device scan's storage is carved from a buffer at a 4-byte offset; CUB aligns it, rocPRIM does not
// warns: ExclusiveSum(pool + n * sizeof(int)
// quiet: ExclusiveSum(own, bytes

#include <cub/device/device_scan.cuh>

cudaError_t offsets(char *pool, size_t bytes, const int *flags, int n) {
  return cub::DeviceScan::ExclusiveSum(pool + n * sizeof(int), bytes, flags, reinterpret_cast<int *>(pool), n);
}

cudaError_t careful(size_t bytes, const int *flags, int *out, int n) {
  void *own;
  cudaMalloc(&own, bytes);
  return cub::DeviceScan::ExclusiveSum(own, bytes, flags, out, n);
}
