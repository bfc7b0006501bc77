#pragma once
#include <cub/cub.cuh>
using cub::WarpScan;
#define FIRST_LANES(count) ((1u << (count)) - 1)
template <class Tile> __device__ bool everyone(Tile tile, bool yes) { return !~tile.ballot(yes); }
template <class T> __device__ T blockSum(T value) {
  typedef cub::BlockReduce<T, 128> Reduce;
  __shared__ typename Reduce::TempStorage storage;
  return Reduce(storage).Sum(value);
}
