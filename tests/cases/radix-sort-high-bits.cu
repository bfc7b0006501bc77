// about: rocPRIM loses keys when a radix sort starts above bit 0 and ends at the key's full width
// warns: SortKeys(room, bytes, in, out, n, 32, 64)
// quiet: SortKeys(room, bytes, in, out, n, 0, 40)

#include <cub/device/device_radix_sort.cuh>

using Key = unsigned long long;

cudaError_t byNode(void *room, size_t &bytes, const Key *in, Key *out, int n) { return cub::DeviceRadixSort::SortKeys(room, bytes, in, out, n, 32, 64); }

cudaError_t byCell(void *room, size_t &bytes, const Key *in, Key *out, int n) { return cub::DeviceRadixSort::SortKeys(room, bytes, in, out, n, 0, 40); }
