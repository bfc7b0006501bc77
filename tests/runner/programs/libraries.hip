// hipCUB and rocThrust, against the C++ library.
#include "cases.h"

#include <hipcub/block/block_radix_sort.hpp>
#include <hipcub/block/block_scan.hpp>
#include <hipcub/warp/warp_reduce.hpp>
#include <thrust/device_ptr.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>

#include <algorithm>
#include <numeric>
#include <vector>

static int *random_numbers(int count) {
  int *values = zeros(count);
  for (unsigned i = 0; i < count; i++) values[i] = i * 2654435761U >> 22;
  return values;
}

__global__ void sort_scan_and_sum(int *keys, int *scanned, int *sums) {
  using Sort = hipcub::BlockRadixSort<int, 128, 1>;
  using Scan = hipcub::BlockScan<int, 128>;
  using Reduce = hipcub::WarpReduce<int, 32>;
  __shared__ Sort::TempStorage sorting;
  __shared__ Scan::TempStorage scanning;
  __shared__ Reduce::TempStorage reducing[4];
  int own[] = {keys[threadIdx.x]};
  Sort(sorting).Sort(own);
  keys[threadIdx.x] = own[0];
  Scan(scanning).InclusiveSum(own[0], scanned[threadIdx.x]);
  const int sum = Reduce(reducing[threadIdx.x / 32]).Sum(own[0]);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum;
}
CASE(hipcub) {
  int *keys = random_numbers(128), *scanned = zeros(128), *sums = zeros(4);
  std::vector<int> expected(keys, keys + 128);
  sort_scan_and_sum<<<1, 128>>>(keys, scanned, sums);
  finish();
  std::sort(expected.begin(), expected.end());
  EXPECT(std::equal(expected.begin(), expected.end(), keys));
  for (int i = 0; i < 4; i++) EXPECT(sums[i] == std::accumulate(keys + 32 * i, keys + 32 * i + 32, 0));
  std::partial_sum(expected.begin(), expected.end(), expected.begin());
  EXPECT(std::equal(expected.begin(), expected.end(), scanned));
}

// The scan's blocks wait for the sums of those before them.
CASE(rocthrust) {
  constexpr int count = 100000;
  int *values = random_numbers(count);
  std::vector<int> expected(count);
  std::partial_sum(values, values + count, expected.begin());
  const thrust::device_ptr<int> first(values);
  EXPECT(thrust::reduce(first, first + count) == expected.back());
  thrust::inclusive_scan(first, first + count, first);
  finish();
  EXPECT(std::equal(expected.begin(), expected.end(), values));
}
