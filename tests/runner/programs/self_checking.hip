// Arithmetic, memory and the host's runtime. Each case checks itself, most against the host's results.
#include "cases.h"

#include <hip/hip_fp16.h>
#include <math.h>

template <class Function> __global__ void call(Function function) { function(); }

// The same function gives the same on both sides.
template <class Function> void expect_as_on_host(Function function) {
  constexpr int count = 256;
  auto *results = zeros<decltype(function(0))>(count);
  call<<<2, count / 2>>>([=] {
    const unsigned self = blockIdx.x * blockDim.x + threadIdx.x;
    results[self] = function(self * 0x9e3779b97f4a7c15);
  });
  finish();
  for (unsigned i = 0; i < count; i++) EXPECT(results[i] == function(i * 0x9e3779b97f4a7c15));
}

CASE(division) {
  expect_as_on_host([](uint64_t x) { return x / (x >> 40 | 1) + (int64_t)x % ((int)x | 1); });
  expect_as_on_host([](uint64_t x) { return (int)x / (short)(x >> 32 | 2) + (unsigned)x % (x >> 50 | 1); });
  expect_as_on_host([](uint64_t x) { return (float)(int)x / (float)(x >> 40 | 1); });
}

CASE(wide_integers) {
  expect_as_on_host([](uint64_t x) {
    const __int128 product = (__int128)(int64_t)x * (int64_t)(x * x) + ((__int128)x << x % 60);
    return (uint64_t)(product >> 57) + (product < (__int128)x << 62);
  });
}

CASE(local_arrays) {
  expect_as_on_host([](uint64_t x) {
    int small[4] = {1, 2, 3, 4}, large[200] = {};
    for (int i = 0; i < 40; i++, x = x * 5 + 1) large[(x >> 32) % 200] += small[x >> 62]++;
    return large[x % 200] + 1000 * small[x % 4];
  });
}

CASE(shifts_wrap) {
  int *values = zeros(3);
  values[0] = 33;
  call<<<1, 1>>>([=] {
    values[1] = 1 << values[0];
    values[2] = 256ull >> (values[0] + 32);
  });
  finish();
  EXPECT(values[1] == 2 && values[2] == 128);
}

CASE(conversions_saturate) {
  float *from = zeros<float>(3);
  int *to = zeros(3);
  from[0] = 1e20f, from[1] = -1e20f, from[2] = NAN;
  call<<<1, 3>>>([=] { to[threadIdx.x] = from[threadIdx.x]; });
  finish();
  EXPECT(to[0] == INT32_MAX && to[1] == INT32_MIN && to[2] == 0);
}

CASE(products_fuse) {
  float *values = zeros<float>(3);
  values[0] = 1 + 0x1p-13f;
  call<<<1, 1>>>([=] { values[1] = values[0] * values[0] - 1; });
  call<<<1, 1>>>([=] {
#pragma clang fp contract(off)
    values[2] = values[0] * values[0] - 1;
  });
  finish();
  EXPECT(values[1] == 0x1p-12f + 0x1p-26f && values[2] == 0x1p-12f);
}

template <class T> __host__ __device__ T mathematics(int which, T x) {
  switch (which) {
  case 0: return sin(x);
  case 1: return cos(x * T(1e30));
  case 2: return exp(x);
  case 3: return log(x);
  case 4: return pow(x, T(2.5));
  case 5: return sqrt(x);
  case 6: return atan2(x, T(-3));
  default: return erf(x / 8);
  }
}

template <class T> void expect_mathematics(T tolerance) {
  T *results = zeros<T>(256);
  call<<<1, 256>>>([=] { results[threadIdx.x] = mathematics(threadIdx.x % 8, T(threadIdx.x + 1) / 16); });
  finish();
  for (int i = 0; i < 256; i++) EXPECT(fabs(results[i] / mathematics(i % 8, T(i + 1) / 16) - 1) < tolerance);
}

CASE(device_library) {
  expect_mathematics(1e-6f);
  expect_mathematics(1e-14);
}

CASE(atomics) {
  int *whole = zeros(3);
  float *sum = zeros<float>(1);
  call<<<3, 100>>>([=] {
    __shared__ unsigned count;
    count = 0;
    __syncthreads();
    atomicInc(&count, 6);
    atomicAdd(whole, threadIdx.x);
    atomicMin(whole + 1, 5 - (int)threadIdx.x);
    atomicAdd(sum, 0.5f);
    __syncthreads();
    whole[2] = count;
  });
  finish();
  EXPECT(whole[0] == 3 * 4950 && whole[1] == -94 && whole[2] == 100 % 7 && *sum == 150);
}

extern __shared__ int dynamic[];
__device__ __noinline__ int *own_slots() {
  __shared__ int slots[64];
  return slots;
}
__device__ __noinline__ int *dynamic_slots() { return dynamic; }
__device__ __noinline__ void put(int *place, int value) { *place = value; }

CASE(address_spaces) {
  int *out = zeros(64);
  call<<<2, 64, 64 * sizeof(int)>>>([=] {
    __shared__ int fixed[64];
    int self = threadIdx.x, local;
    put(fixed + self, self);
    put(own_slots() + self, 100 * self);
    put(dynamic_slots() + self, 10000 * self);
    put(&local, 1000000 * self);
    __syncthreads();
    put(out + self, fixed[63 - self] + own_slots()[63 - self] + dynamic[63 - self] + local);
  });
  finish();
  for (int i = 0; i < 64; i++) EXPECT(out[i] == 10101 * (63 - i) + 1000000 * i);
}

CASE(fresh_memory_is_dirty) {
  int *fresh, *seen = zeros(4);
  EXPECT(hipMalloc(&fresh, 4) == hipSuccess);
  call<<<2, 1, 4>>>([=] {
    seen[blockIdx.x] = *fresh;
    seen[2 + blockIdx.x] = dynamic[0];
    dynamic[0] = 0;
  });
  finish();
  EXPECT(seen[0] && seen[1] && seen[2] && seen[3]);
}

CASE(device_heap) {
  int *sum = zeros(1);
  call<<<2, 70>>>([=] {
    volatile int *own = new int[threadIdx.x + 1];
    own[threadIdx.x] = threadIdx.x;
    __syncthreads();
    atomicAdd(sum, own[threadIdx.x]);
    delete[] own;
  });
  finish();
  EXPECT(*sum == 69 * 70);
}

CASE(shapes_and_arguments) {
  struct Mixed {
    char letter;
    double numbers[20];
  } mixed{'a', {1, 2, 3}};
  int *out = zeros(24 * 30);
  call<<<dim3(2, 3, 4), dim3(5, 3, 2)>>>([=] {
    const int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    const int self = ((block * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    out[self] += mixed.letter + mixed.numbers[self % 3];
  });
  finish();
  for (int i = 0; i < 24 * 30; i++) EXPECT(out[i] == 'a' + 1 + i % 3);
}

__constant__ int table[4] = {1, 2, 3, 4};
static __device__ int total = 100;
__managed__ int both_sides = 1000;

CASE(symbols) {
  int value = 30;
  EXPECT(hipMemcpyToSymbol(table, &value, 4, 8) == hipSuccess);
  both_sides *= 2;
  call<<<1, 1>>>([] { total += table[0] + table[2] + both_sides++; });
  finish();
  EXPECT(hipMemcpyFromSymbol(&value, total, 4) == hipSuccess && value == 2131 && both_sides == 2001);
  EXPECT(hipMemcpyToSymbol(table, &value, 4, 16) == hipErrorInvalidValue);
  EXPECT(hipMemcpyToSymbol(value, &value, 4) == hipErrorInvalidSymbol);
}

CASE(streams_and_events) {
  hipStream_t stream;
  hipEvent_t start, stop;
  float elapsed = 0;
  int rows[2][3] = {{1, 2, 3}, {4, 5, 6}}, *pitched;
  size_t pitch;
  EXPECT(!hipStreamCreate(&stream) && !hipEventCreate(&start) && !hipEventCreate(&stop));
  EXPECT(!hipMallocPitch(&pitched, &pitch, 12, 2) && !hipHostRegister(rows, sizeof rows, 0));
  EXPECT(!hipEventRecord(start, stream));
  EXPECT(!hipMemcpy2DAsync(pitched, pitch, rows, 12, 12, 2, hipMemcpyHostToDevice, stream));
  call<<<1, 1, 0, stream>>>([=, first = rows[0]] { *first = pitched[pitch / 4 + 1]; });
  EXPECT(!hipLaunchHostFunc(stream, [](void *first) { ++*static_cast<int *>(first); }, rows));
  EXPECT(!hipEventRecord(stop, stream) && !hipEventSynchronize(stop));
  EXPECT(!hipEventElapsedTime(&elapsed, start, stop) && elapsed > 0 && rows[0][0] == 6);
  EXPECT(!hipStreamDestroy(stream) && hipStreamSynchronize(stream) != hipSuccess);
}

__global__ __launch_bounds__(64) void bounded(int *out) { *out = 1; }

CASE(errors) {
  int *out = zeros(1), host[2];
  bounded<<<0, 1>>>(out);
  EXPECT(hipPeekAtLastError() == hipErrorInvalidConfiguration);
  EXPECT(hipGetLastError() == hipErrorInvalidConfiguration && hipGetLastError() == hipSuccess);
  bounded<<<1, 65>>>(out);
  EXPECT(hipGetLastError() != hipSuccess);
  bounded<<<1, 1, 65537>>>(out);
  EXPECT(hipGetLastError() != hipSuccess && *out == 0);
  EXPECT(hipMemcpy(host, out, sizeof host, hipMemcpyDeviceToHost) == hipErrorInvalidValue);
  EXPECT(hipFree(host) == hipErrorInvalidValue && hipSetDevice(1) == hipErrorInvalidDevice);
  EXPECT(hipMalloc(&out, SIZE_MAX) == hipErrorOutOfMemory);
  EXPECT(hipProfilerStart() == hipErrorNotSupported);
  EXPECT(hipDeviceSetLimit(hipLimitPrintfFifoSize, 1 << 20) == hipErrorUnsupportedLimit);
}

CASE(printing) {
  call<<<1, 2>>>([] {
    printf("%d %5.2f %s %c %llx %*d%% %s\n", -(int)threadIdx.x, 1.5f, "a text that fills more than one packet of seven words, which is 56 bytes",
           'x', 1ull << 40, 3, 7, threadIdx.x ? "one" : "");
  });
  finish();
}
