// Many small programs in one executable, as compiling takes longer than running.
#pragma once

#include <cstdio>
#include <cstring>
#include <cuda_runtime.h>
#include <initializer_list>

struct Program {
  const char *name;
  void (*run)();
  Program *next = all;
  static inline Program *all;
  Program(const char *name, void (*run)()) : name(name), run(run) { all = this; }
};

#define PROGRAM(name)                                                                              \
  static void run_##name();                                                                        \
  static Program program_##name(#name, run_##name);                                                \
  static void run_##name()

// The original is built without the faults, and the port with them.
#ifdef PLANT_FAULTS
#define FAULT(right, wrong) wrong
#else
#define FAULT(right, wrong) right
#endif

__device__ inline int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

// From -1 to 1, with all digits in use.
inline double wavy(int i) { return (i * 7919 % 2003 - 1001) / 1003.0; }

template <class T> T *allocate(int count) {
  T *data;
  cudaMalloc(&data, count * sizeof(T));
  return data;
}

template <class T, class Make> T *upload(int count, Make make) {
  T *host = new T[count](), *data = allocate<T>(count);
  for (int i = 0; i < count; i++) host[i] = make(i);
  cudaMemcpy(data, host, count * sizeof(T), cudaMemcpyHostToDevice);
  delete[] host;
  return data;
}

template <class T> T *zeros(int count) {
  T *data = allocate<T>(count);
  cudaMemset(data, 0, count * sizeof(T));
  return data;
}

template <class T> void download(const T *data, int count) {
  char *host = new char[count * sizeof(T)];
  cudaMemcpy(host, data, count * sizeof(T), cudaMemcpyDeviceToHost);
  delete[] host;
}

// Kernels that many of the programs launch before and after their own.
template <class T> __global__ void scale(T *data, T factor, int count) {
  if (int i = thread_index(); i < count) data[i] *= factor;
}

template <class T> __global__ void differences(const T *in, T *out, int count) {
  if (int i = thread_index(); i < count) out[i] = in[i] - in[(i + 1) % count];
}

template <class T> T *prepared(int count) {
  T *data = upload<T>(count, [](int i) { return T(wavy(i) * 100); });
  scale<<<(count + 127) / 128, 128>>>(data, T(3), count);
  return data;
}

template <class T> void finish(const T *data, int count) {
  T *out = allocate<T>(count);
  differences<<<(count + 127) / 128, 128>>>(data, out, count);
  download(out, count);
}
