// Each program has one fault, of a kind of its own, if PLANT_FAULTS is defined.
#pragma once
#include "programs.cuh"

#include <cuda_fp16.h>

__global__ void group_sums(const int *in, int *sums) {
  int value = in[thread_index()];
  for (int step = FAULT(32, __builtin_amdgcn_wavefrontsize()) / 2; step > 0; step /= 2)
    value += FAULT(__shfl_xor_sync(0xffffffff, value, step),
                   __builtin_amdgcn_ds_bpermute(4 * (__lane_id() ^ step), value));
  if (threadIdx.x % 32 == 0) sums[thread_index() / 32] = value;
}

PROGRAM(warp_width) {
  int *sums = allocate<int>(8);
  group_sums<<<2, 128>>>(prepared<int>(256), sums);
  finish(sums, 8);
}

__global__ void reverse_block(float *data) {
  __shared__ float tile[256];
  tile[threadIdx.x] = data[threadIdx.x];
  FAULT(__syncthreads(), );
  data[threadIdx.x] = tile[255 - threadIdx.x];
}

PROGRAM(missing_barrier) {
  float *data = prepared<float>(256);
  reverse_block<<<1, 256>>>(data);
  finish(data, 256);
}

__global__ void roots(double *data) {
  double x = fabs(data[thread_index()]);
  data[thread_index()] = FAULT(sqrt(x), sqrtf(x));
}

PROGRAM(lost_precision) {
  double *data = prepared<double>(128);
  roots<<<1, 128>>>(data);
  finish(data, 128);
}

__global__ void clamp_above(float *data, float limit) {
  float x = data[thread_index()];
  data[thread_index()] = FAULT(fminf(x, limit), x > limit ? limit : x);
}

PROGRAM(nan_survives) {
  float *data = upload<float>(128, [](int i) { return i == 77 ? NAN : float(wavy(i)); });
  scale<<<1, 128>>>(data, 2.0f, 128);
  clamp_above<<<1, 128>>>(data, 1);
  finish(data, 128);
}

struct Image {
  int width, height;
  const float *in;
  float *out;
};

__global__ void flip(Image image) {
  int x = threadIdx.x, y = blockIdx.x;
  image.out[y * image.width + x] = image.in[(FAULT(image.height - 1 - y, y)) * image.width + x];
}

PROGRAM(pointer_in_struct) {
  Image image = {16, 8, prepared<float>(128), allocate<float>(128)};
  flip<<<8, 16>>>(image);
  finish(image.out, 128);
}

__device__ unsigned positives;

__global__ void count_positives(const int *in) {
  if (in[thread_index()] > 0) FAULT(atomicAdd, atomicExch)(&positives, 1);
}

__global__ void add_count(int *data) { data[thread_index()] += positives; }

PROGRAM(device_variable) {
  int *data = prepared<int>(128);
  count_positives<<<1, 128>>>(data);
  add_count<<<1, 128>>>(data);
  finish(data, 128);
}

__global__ void row_totals(const float *in, float *totals) {
  FAULT(totals[threadIdx.x] = 0, );
  for (int i = 0; i < 8; i++) totals[threadIdx.x] += in[threadIdx.x * 8 + i];
}

PROGRAM(unwritten_memory) {
  float *totals = allocate<float>(16);
  row_totals<<<1, 16>>>(prepared<float>(128), totals);
  finish(totals, 16);
}

template <class Pair> __global__ void advance(Pair *points, int step) {
  Pair &point = points[thread_index()];
  point.x += 1;
  point.y += 1 << (FAULT(step, step % 4));
}

PROGRAM(late_launch) {
  float2 *points;
  cudaMallocManaged(&points, 64 * sizeof *points);
  for (int i = 0; i < 64; i++) points[i] = make_float2(i, wavy(i));
  for (int step = 0; step < 7; step++) {
    advance<<<1, 64>>>(points, step);
    scale<<<1, 128>>>(&points->x, 0.5f, 128);
  }
  cudaDeviceSynchronize();
}

__global__ void ramp(float *out, int count) {
  for (int i = thread_index(); i < count; i += gridDim.x * blockDim.x)
    out[i] = i % 16 + FAULT(0, (i == 120001));
}

__global__ void pick(const float *in, float *out) { out[threadIdx.x] = in[threadIdx.x * 1001]; }

PROGRAM(one_element_of_many) {
  float *data = allocate<float>(1 << 17), *picked = prepared<float>(128);
  ramp<<<4, 256>>>(data, 1 << 17);
  pick<<<1, 128>>>(data, picked);
  finish(picked, 128);
}

__global__ void gather(const int *in, int *out) {
  out[threadIdx.x] = in[size_t(threadIdx.x) << FAULT(0, 30)];
}

PROGRAM(memory_fault) {
  int *out = allocate<int>(128);
  gather<<<1, 128>>>(prepared<int>(128), out);
  finish(out, 128);
}

__global__ void negate(int *data) { data[thread_index()] = -data[thread_index()]; }

PROGRAM(refused_launch) {
  int *data = prepared<int>(2048);
  negate<<<FAULT(2, 1), FAULT(1024, 2048)>>>(data);
  finish(data, 2048);
}

__global__ void wait_for_flag(volatile int *flag) {
  if (threadIdx.x == 0) *flag = FAULT(1, 2);
  __syncthreads();
  while (*flag != 1) {
  }
}

PROGRAM(endless_wait) {
  int *data = prepared<int>(128);
  wait_for_flag<<<1, 32>>>(data);
  finish(data, 128);
}

__global__ void to_half(const float *in, __half *out) {
  out[thread_index()] = __float2half(FAULT(in[thread_index()], truncf(in[thread_index()])) / 256);
}

PROGRAM(second_stream) {
  cudaStream_t streams[2];
  float *inputs[] = {prepared<float>(128), upload<float>(128, wavy)};
  __half *out = allocate<__half>(256);
  for (cudaStream_t &stream : streams) cudaStreamCreate(&stream);
  scale<<<1, 128, 0, streams[0]>>>(inputs[0], 2.0f, 128);
  to_half<<<1, 128, 0, streams[1]>>>(inputs[1], out + 128);
  cudaDeviceSynchronize();
  download(out, 256);
}

__global__ void clear_rows(float **rows) { rows[blockIdx.x][FAULT(0, 1) + threadIdx.x] = 0; }

PROGRAM(pointer_table) {
  float *rows[] = {prepared<float>(64), prepared<float>(64)};
  clear_rows<<<2, 32>>>(upload<float *>(2, [&](int i) { return rows[i]; }));
  finish(rows[1], 64);
}

__global__ void fill_halo(float *inner) { inner[FAULT(-1, -2)] = inner[0]; }

PROGRAM(before_the_pointer) {
  float *data = prepared<float>(128);
  fill_halo<<<1, 1>>>(data + 64);
  finish(data, 128);
}

// In the rest, the fault is the host's.

PROGRAM(host_data) {
  float *other = prepared<float>(128);
  finish(upload<float>(128, [](int i) { return wavy(i) + FAULT(0, (i == 5)); }), 128);
  download(other, 128);
}

// The next launch uses only the part that is right, so it does not excuse the other shape.
PROGRAM(grid_too_small) {
  int *data = prepared<int>(256);
  negate<<<FAULT(2, 1), 128>>>(data);
  finish(data, 64);
  download(data, 256);
}

PROGRAM(host_argument) {
  float *data = upload<float>(128, wavy);
  scale<<<1, 128>>>(data, 2.0f, FAULT(128, 100));
  finish(data, 128);
}

PROGRAM(missing_call) {
  int *data = prepared<int>(128);
  FAULT(download(data, 64), );
  finish(data, 128);
}

PROGRAM(other_kernel) {
  int *data = prepared<int>(128);
  FAULT(negate, add_count)<<<1, 128>>>(data);
  finish(data, 128);
}

// No fault: only a second record of the original shows that the order is noise.
__global__ void append(int *list, int *length) {
  if (threadIdx.x == 0) list[atomicAdd(length, 1)] = blockIdx.x;
}

PROGRAM(order_of_atomics) {
  int *list = allocate<int>(512);
  append<<<512, 32>>>(list, zeros<int>(1));
  finish(list, 512);
}
