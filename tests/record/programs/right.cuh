// Programs whose ports are right, though their records are not the same bit for bit.
#pragma once
#include "programs.cuh"

#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <pthread.h>

template <class T> __global__ void atomic_sum(const T *in, T *sum) {
  atomicAdd(sum, in[thread_index()] * in[thread_index()]);
}

PROGRAM(float_atomics) {
  float *sum = zeros<float>(1);
  atomic_sum<<<8, 128>>>(prepared<float>(1024), sum);
  download(sum, 1);
}

PROGRAM(double_atomics) {
  double *sum = zeros<double>(1);
  atomic_sum<<<4, 128>>>(prepared<double>(512), sum);
  download(sum, 1);
}

__global__ void weighted_bins(const float *weights, float *bins) {
  atomicAdd(&bins[thread_index() * 37 % 23], weights[thread_index()]);
}

PROGRAM(cancelling_atomics) {
  float *bins = zeros<float>(23);
  weighted_bins<<<8, 128>>>(prepared<float>(1024), bins);
  finish(bins, 23);
}

__global__ void multiply(const float *__restrict__ a, const float *__restrict__ b, float *c) {
  __shared__ float tile[16][16];
  int row = threadIdx.y, column = threadIdx.x;
  tile[row][column] = a[row * 16 + column];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 16; k++) sum += tile[row][k] * b[k * 16 + column];
  c[row * 16 + column] = sum;
}

PROGRAM(matrix_product) {
  float *c = allocate<float>(256);
  multiply<<<1, dim3(16, 16)>>>(prepared<float>(256), upload<float>(256, wavy), c);
  finish(c, 256);
}

__global__ void add_row_number(float *rows, size_t pitch) {
  ((float *)((char *)rows + blockIdx.x * pitch))[threadIdx.x] += blockIdx.x;
}

PROGRAM(pitched_rows) {
  float *rows, host[6][10];
  size_t pitch;
  for (int i = 0; i < 60; i++) host[i / 10][i % 10] = wavy(i);
  cudaMallocPitch(&rows, &pitch, sizeof host[0], 6);
  cudaMemcpy2D(rows, pitch, host, sizeof host[0], sizeof host[0], 6, cudaMemcpyHostToDevice);
  add_row_number<<<6, 10>>>(rows, pitch);
  add_row_number<<<3, 8>>>((float *)((char *)rows + 2 * pitch) + 2, pitch);
  cudaMemcpy2D(host, sizeof host[0], rows, pitch, sizeof host[0], 6, cudaMemcpyDeviceToHost);
}

__global__ void smooth(const float *in, float *out) {
  int i = thread_index();
  out[i] = 0.3f * in[i - 1] + 0.4f * in[i] + 0.3f * in[i + 1];
}

PROGRAM(stencil_with_halo) {
  float *grids[] = {prepared<float>(130), zeros<float>(130)};
  for (int step = 0; step < 6; step++)
    smooth<<<1, 128>>>(grids[step % 2] + 1, grids[1 - step % 2] + 1);
  download(grids[0], 130);
}

__constant__ float coefficients[3];
static __device__ float energy;
namespace {
__device__ float *remembered;
__global__ void polynomial() {
  float x = remembered[thread_index()];
  remembered[thread_index()] = (coefficients[0] * x + coefficients[1]) * x + coefficients[2];
  atomicAdd(&energy, x * x);
}
} // namespace

PROGRAM(symbols) {
  float host[] = {0.1f, 0.2f, 0.3f};
  cudaMemcpyToSymbol(coefficients, host, sizeof host); // before any launch has loaded the module
  float *data = prepared<float>(128);
  cudaMemcpyToSymbol(remembered, &data, sizeof data);
  polynomial<<<1, 128>>>();
  cudaMemcpyFromSymbol(host, energy, sizeof(float));
}

__managed__ int rounds;
__global__ void relax(float *data) { data[thread_index()] /= 3 + rounds; }

PROGRAM(managed_memory) {
  float *data;
  cudaMemset(&rounds, 0, sizeof rounds);
  cudaMallocManaged(&data, 200 * sizeof *data);
  for (rounds = 0; rounds < 3; rounds++) {
    for (int i = 0; i < 128; i++) data[i] = rounds ? data[i] + 1 : wavy(i);
    relax<<<1, 128>>>(data);
    cudaDeviceSynchronize();
  }
}

PROGRAM(three_dimensions) {
  float host[3][4][10];
  for (int i = 0; i < 120; i++) host[i / 40][i / 10 % 4][i % 10] = wavy(i);
  cudaPitchedPtr slices;
  cudaExtent extent = make_cudaExtent(sizeof host[0][0], 4, 3);
  cudaMalloc3D(&slices, extent);
  cudaMemcpy2D(slices.ptr, slices.pitch, host, extent.width, extent.width, 12, cudaMemcpyDefault);
  cudaMemset2D(slices.ptr, slices.pitch, 0, 8, 5);
  add_row_number<<<12, 10>>>((float *)slices.ptr, slices.pitch);
}

PROGRAM(pinned_memory) {
  float *pinned, *out = allocate<float>(128);
  cudaMallocHost(&pinned, 256 * sizeof *pinned);
  for (int i = 0; i < 128; i++) pinned[i] = wavy(i);
  scale<<<1, 128>>>(pinned, 1.7f, 128);
  differences<<<1, 128>>>(pinned, out, 128);
  cudaMemcpy(pinned + 128, out, 128 * sizeof *out, cudaMemcpyDefault);
  cudaMemcpy(pinned, pinned + 128, 128 * sizeof *out, cudaMemcpyHostToHost);
}

// The port serves its streams in the other order, as a loop that polls them might.
PROGRAM(streams_in_any_order) {
  cudaStream_t streams[3];
  float *parts[3];
  for (int i = 0; i < 3; i++) {
    cudaStreamCreate(&streams[i]);
    parts[i] = upload<float>(64, [=](int at) { return wavy(at + i); });
  }
  for (int i : {FAULT(0, 2), 1, FAULT(2, 0)}) {
    float host[64];
    scale<<<1, 64, 0, streams[i]>>>(parts[i], 1.1f, 64);
    relax<<<1, 64, 0, streams[i]>>>(parts[i]);
    cudaMemcpyAsync(host, parts[i], sizeof host, cudaMemcpyDeviceToHost, streams[i]);
    cudaStreamSynchronize(streams[i]);
  }
}

static void *take_tasks(void *next) {
  for (int task; (task = __atomic_fetch_add((int *)next, 1, __ATOMIC_RELAXED)) < 9;) {
    float *data = upload<float>(64, [=](int i) { return wavy(i + task); });
    scale<<<1, 64>>>(data, 1.3f, 64);
    finish(data, 64);
    cudaFree(data);
  }
  return nullptr;
}

PROGRAM(threads_share_tasks) {
  pthread_t threads[3];
  int next = 0;
  for (pthread_t &thread : threads) pthread_create(&thread, nullptr, take_tasks, &next);
  for (pthread_t thread : threads) pthread_join(thread, nullptr);
}

struct Particle {
  double position, speed;
  float mass;
  int hits;
  Particle *neighbour;
};

__global__ void move(Particle *particles) {
  Particle &own = particles[thread_index()];
  own.speed += sin(own.position) * own.neighbour->position;
  own.mass = own.mass * __expf(own.position);
  own.hits++;
}

PROGRAM(structs_with_pointers) {
  Particle host[64], *particles = allocate<Particle>(64);
  for (int i = 0; i < 64; i++) host[i] = {wavy(i), wavy(i + 9), 1.1f, i, particles + (i + 1) % 64};
  cudaMemcpy(particles, host, sizeof host, cudaMemcpyHostToDevice);
  move<<<1, 64>>>(particles);
  download(particles, 64);
}

namespace shapes {
template <int Width, class Vector> __global__ void lengths(const Vector *in, __half *out) {
  Vector v = in[thread_index()];
  out[thread_index()] = __float2half(sqrtf(v.x * v.x + v.y * v.y + v.z * v.z) + 0 * Width);
}
} // namespace shapes

PROGRAM(templates) {
  __half *out = allocate<__half>(33);
  shapes::lengths<FAULT(32, 64)><<<1, 33>>>((float4 *)prepared<float>(132), out);
  download(out, 33);
}

__global__ void logarithms(float *data) {
  data[thread_index()] = logf(truncf(data[thread_index()] / 100));
}

PROGRAM(nan_and_infinity) {
  float *data = prepared<float>(128);
  logarithms<<<1, 128>>>(data);
  finish(data, 128);
}

__global__ void every_third(char *bytes, int *numbers) {
  bytes[3 * threadIdx.x] = threadIdx.x;
  numbers[3 * threadIdx.x] = threadIdx.x;
}

PROGRAM(partly_written) {
  cudaFree(prepared<int>(1000)); // leaves its bytes behind
  char *bytes = allocate<char>(333);
  int *numbers = allocate<int>(1000);
  every_third<<<1, 64>>>(bytes, numbers);
  download(bytes, 333);
  download(numbers, 1000);
}

// The pool's size, and the place of each part, differ as a library's workspace would make them.
PROGRAM(pool) {
  char *pool = allocate<char>(FAULT(8192, 9216));
  float *in = (float *)(pool + FAULT(512, 1024)), *out = in + 256;
  int *counts = (int *)(out + 256);
  cudaMemcpy(in, prepared<float>(128), 128 * sizeof *in, cudaMemcpyDeviceToDevice);
  every_third<<<1, 16>>>(pool, counts);
  smooth<<<1, 126>>>(in + 1, out);
  download(out, 126);
}

__global__ void partial_sums(const float *in, float *sums, int count) {
  float sum = 0;
  for (int i = blockIdx.x; i < count; i += gridDim.x) sum += in[i] * in[i];
  sums[blockIdx.x] = sum;
}

template <class Action> __global__ void apply(float *total, const float *parts, Action action) {
  action(total, parts[thread_index()]);
}

PROGRAM(grid_follows_the_gpu) {
  int units;
  cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0);
  float *sums = zeros<float>(units), *total = zeros<float>(1);
  partial_sums<<<units, 1>>>(prepared<float>(512), sums, 512);
  auto add_up = [] __device__(float *total, float part) { atomicAdd(total, part); };
  apply<<<1, units>>>(total, sums, add_up);
  download(total, 1);
}

extern "C" __global__ void approximate(float *data) {
  data[thread_index()] = __sinf(data[thread_index()]) + __fdividef(1, 3 + data[thread_index()]);
}

PROGRAM(c_linkage_and_fast_math) {
  float *data = upload<float>(128, wavy);
  approximate<<<1, 128>>>(data);
  download(data, 128);
}

struct Weighing {
  char tag;
  float *out;
  double weight;
  const float *in;
};

__global__ void weigh(Weighing job) { job.out[thread_index()] = job.in[thread_index()] * job.weight; }

PROGRAM(stream_ordered_memory) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  for (int round = 0; round < 2; round++) {
    float *in = prepared<float>(128), *out;
    cudaMallocAsync(&out, 160 * sizeof *out, stream);
    weigh<<<1, 128, 0, stream>>>({'w', out, 0.3, in});
    cudaStreamSynchronize(stream);
    cudaFreeAsync(out, stream);
  }
}

PROGRAM(device_reset) {
  for (int round = 0; round < 2; round++) {
    finish(prepared<float>(128), 128);
    cudaDeviceReset();
  }
}

PROGRAM(library_calls) {
  float *a = prepared<float>(256), *c = allocate<float>(256), one = 1, zero = 0;
  cublasHandle_t handle;
  cublasCreate(&handle);
  cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 16, 16, 16, &one, a, 16, a, 16, &zero, c, 16);
  finish(c, 256);
}

__global__ void cosines(float *out, int count) {
  for (int i = thread_index(); i < count; i += gridDim.x * blockDim.x) out[i] = __cosf(i % 7);
}

PROGRAM(larger_than_the_sample) {
  float *out = allocate<float>(100001);
  cosines<<<4, 256>>>(out, 100001);
  download(out, 100001);
}

// NVIDIA's GPU and the host must make the same summaries. The port's reals are a little off.
template <class T> __global__ void count_up(T *out, int count, double factor) {
  for (int i = threadIdx.x; i < count; i += blockDim.x) out[i] = T(i % 5 * FAULT(1, factor));
}

template <class T> struct Boxed {
  T value;
  __device__ Boxed(double value) : value(value) {}
};

template <class T> void count_up_to(double factor) {
  int count = 100000 / sizeof(T) + 1;
  T *out = allocate<T>(count + 8);
  count_up<<<1, 256>>>(out, count, factor);
  count_up<<<1, 256>>>(out + 1, count, factor);
}

PROGRAM(summaries_of_each_type) {
  count_up_to<char>(1);
  count_up_to<int>(1);
  count_up_to<__half>(1.001);
  count_up_to<double>(1 + 1e-12);
  count_up_to<Boxed<float>>(1 + 1e-6);
  count_up_to<Boxed<double>>(1 + 1e-8);
}
