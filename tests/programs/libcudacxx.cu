// libcu++'s containers, complex numbers and atomics in kernels: directly, by a macro and by `using namespace`.
#include <cuda_runtime.h>
#include <algorithm>
#include <cstdio>
#include <cuda/atomic>
#include <cuda/functional>
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/complex>
#include <cuda/std/limits>
#include <cuda/std/span>
#include <cuda/std/tuple>
#include <cuda/std/type_traits>
#include <cuda/std/utility>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define STD cuda::std
#define CHECK(...) if (!(__VA_ARGS__)) printf("line %d\n", __LINE__)

__device__ cuda::std::tuple<int, float> split(float x) { return cuda::std::make_tuple((int)x, x - (int)x); }
template <class T> __device__ float least() { return (float)cuda::std::numeric_limits<T>::lowest(); }

__device__ void containers() {
  int whole;
  float rest;
  cuda::std::tie(whole, rest) = split(2.5f);
  CHECK(whole == 2 && rest == 0.5f);
  auto [a, b] = split(7.25f);
  auto both = cuda::std::tuple_cat(split(1), cuda::std::make_pair(a, b));
  both = {4, 0.5f, cuda::std::get<2>(both), 1.0f};
  CHECK(cuda::std::apply([](int p, float q, int r, float s) { return p + q + r + s; }, both) == 12.5f);
  cuda::std::pair<int, int> low{1, 9}, high = cuda::std::make_pair(2, 0);
  cuda::std::swap(low, high);
  cuda::std::tie(whole, cuda::std::ignore) = low;
  CHECK(high < low && whole == 2 && cuda::std::get<1>(high) == 9 && split(1) < split(1.5f));
  cuda::std::array<int, 4> all, copy{};
  all.fill(3);
  cuda::std::span<int> tail = cuda::std::span<int>(all).subspan(2);
  tail[1] = cuda::std::exchange(copy[0], 5);
  CHECK(all == cuda::std::array<int, 4>{3, 3, 3, 0} && tail.size() == 2 && cuda::std::get<0>(copy) == 5);
  CHECK(cuda::std::bit_cast<unsigned>(1.0f) == 0x3f800000 && cuda::std::countl_zero((unsigned char)1) == 7);
  CHECK(cuda::std::bit_ceil(5u) == 8 && cuda::std::rotr(1u, 1) == 0x80000000 && cuda::std::popcount(~0ull) == 64);
  CHECK(least<__half>() == -65504 && least<__nv_bfloat16>() < -3.38e38f && least<short>() == -32768);
  CHECK((float)cuda::std::numeric_limits<__half>::epsilon() == 1 / 1024.0f && cuda::maximum<>()(2, 3.5) == 3.5);
  using namespace cuda::std;
  pair<int, float> opened = make_pair(1, 2.0f);
  CHECK(is_same_v<decltype(opened.second), float> && min(get<0>(opened), 4) == 1);
}

template <class T> __host__ __device__ bool near(STD::complex<T> z, double re, double im) {
  return STD::abs(z - STD::complex<T>(re, im)) < T(1e-5) * STD::sqrt(T(re * re + im * im));
}

template <class T> __host__ __device__ void numbers(STD::complex<T> z) {
  static_assert(alignof(STD::complex<T>) == 2 * sizeof(T), "a load takes both parts");
  CHECK(near(z * z / (z + T(1)), -4.1, 3.8) && near(T(2) / (z * T(1e30)) * T(1e30), -0.24, -0.32));
  CHECK(near(cuda::std::sqrt(z), 1, 2) && near(sqrt(conj(z)), 1, -2) && near(STD::log(z), 1.6094379, 2.2142974));
  CHECK(near(STD::exp(z), -0.03254300, -0.03767898) && near(STD::pow(z, T(2)), -7, -24));
  CHECK(near(STD::sin(z), -3.853738, -27.016813) && near(STD::cos(z), -27.034946, 3.851153));
  CHECK(near(STD::tan(z), 0.000187346, 0.999355987) && near(STD::tanh(z), -1.0007095, 0.00490826));
  CHECK(near(STD::asin(z), -0.6339839, 2.3055090) && near(STD::acos(z), 2.2047802, -2.3055090));
  CHECK(near(STD::atan(z), -1.4483070, 0.1589972) && near(STD::asinh(z), -2.2999140, 0.9176169));
  CHECK(near(STD::acosh(z), 2.3055090, 2.2047802) && near(STD::atanh(z), -0.1175009, 1.4099210));
  CHECK(near(STD::polar(STD::abs(z), STD::arg(z)), -3, 4) && STD::norm(z) == 25);
}

struct alignas(8) Best { int value, at; };
struct Totals {
  cuda::atomic<int, cuda::thread_scope_device> count;
  cuda::std::atomic<unsigned long long> bits;
  cuda::atomic<Best> best;
  cuda::atomic<float *> cursor;
  float sum;
  int most, least;
};

template <cuda::thread_scope Scope> __device__ void bump(cuda::atomic<int, Scope> &counter) { ++counter; }

__global__ void tally(Totals *totals) {
  __shared__ cuda::atomic<int, cuda::thread_scope_block> here;
  const int id = blockIdx.x * blockDim.x + threadIdx.x, value = id * 37 % 101;
  if (id == 0) containers(), numbers<float>({-3, 4}), numbers<double>({-3, 4});
  if (threadIdx.x == 0) here = 0;
  __syncthreads();
  bump(here);
  __syncthreads();
  if (threadIdx.x == 0) totals->count += here.load(cuda::memory_order_acquire);
  totals->bits.fetch_or(1ull << id % 40, cuda::std::memory_order_relaxed);
  totals->cursor++;
  cuda::atomic_ref<float, cuda::thread_scope_device>(totals->sum).fetch_sub(0.5f);
  cuda::atomic_ref<int>(totals->most).fetch_max(value);
  cuda::atomic_ref<int>(totals->least).fetch_min(-value);
  Best seen = totals->best;
  while (id < 101 && seen.value < value && !totals->best.compare_exchange_weak(seen, {value, id})) {}
  cuda::atomic_thread_fence(cuda::memory_order_release, cuda::thread_scope_device);
}

int main() {
  numbers<double>({-3, 4});
  cuda::std::pair<int, int> sorted[] = {{2, 1}, {1, 5}, {1, 2}};
  std::sort(sorted, sorted + 3);
  CHECK(sorted[0].second == 2);
  Totals *totals;
  cudaMallocManaged(&totals, sizeof *totals);
  cudaMemset(totals, 0, sizeof *totals);
  cudaDeviceSynchronize();
  totals->cursor = &totals->sum;
  tally<<<2, 96>>>(totals);
  cudaDeviceSynchronize();
  printf("%d %llx %d %d %g %d %d\n", totals->count.load(), totals->bits.load(), totals->best.load().at,
         (int)(totals->cursor.load() - &totals->sum), totals->sum, totals->most, totals->least);
}
