#pragma once
__device__ inline int team() { return threadIdx.x >> 5; }
__device__ inline int seat() { return threadIdx.x & 31; }
template <class T> __device__ void await(volatile T *flag) { while (*flag == 0) {} }
template <class T> __device__ void announce(volatile T *flag) { __threadfence_block(); *flag = 1; }
template <class T> __device__ T across(T value) { return __shfl_xor_sync(0xffffffff, value, 16); }
__device__ inline void meet() { __syncthreads(); }
