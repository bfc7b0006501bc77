// For the programs: device memory that is filled the same way everywhere, and prints itself.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#ifdef __HIPCC__
#define GPU_API(name) hip##name
#else
#define GPU_API(name) cuda##name
#endif

#ifdef __NVCC__        // the forms from before Volta, which later GPUs lack
#include <cuda_fp16.h> // it overloads them
#define __shfl(...) __shfl_sync(0xffffffff, __VA_ARGS__)
#define __ballot(yes) __ballot_sync(0xffffffff, yes)
#define __any(yes) __any_sync(0xffffffff, yes)
#endif

template <class T> struct Buffer {
  T *data;
  int count;

  // Whole numbers from 0 to `limit - 1`, times `scale`.
  explicit Buffer(int count, unsigned limit = 1, unsigned seed = 1, T scale = 1) : count(count) {
    T *values = static_cast<T *>(malloc(count * sizeof(T)));
    for (int i = 0; i < count; i++) {
      seed = seed * 1664525U + 1013904223U;
      values[i] = static_cast<T>((seed >> 8) % limit) * scale;
    }
    if (GPU_API(Malloc)(&data, count * sizeof(T)) ||
        GPU_API(Memcpy)(data, values, count * sizeof(T), GPU_API(MemcpyHostToDevice)))
      abort();
    free(values);
  }

  operator T *() const { return data; }

  void print() const {
    T *values = static_cast<T *>(malloc(count * sizeof(T)));
    if (GPU_API(Memcpy)(values, data, count * sizeof(T), GPU_API(MemcpyDeviceToHost))) abort();
    for (int i = 0; i < count; i++)
      printf("%.10g%c", static_cast<double>(values[i]), i % 8 == 7 || i + 1 == count ? '\n' : ' ');
    free(values);
  }
};
