// Instantiates each template of the support pieces, with the types that ports give it.
#include <hip/hip_runtime.h>
#include "all_pieces.h" // first, as a port may put it ahead of the headers of half types
#include <hip/hip_bf16.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>

namespace cg = cooperative_groups;

struct Exchange {
  template <class... Arrays> __device__ void ScatterToBlocked(Arrays &...) {}
};

template <class T> __global__ void memory(T *p) {
  hipls_store(p, hipls_load(p + 1));
  hipls_stcg(p + 2, hipls_ldcg(p + 3));
  hipls_stwt(p + 4, hipls_ldcv(p + 5));
  p[6] = hipls_identity()(p[7]);
  p[8] = hipls_shfl_sync(~0u, p[9], 1);
  p[10] = hipls_shfl_up_sync(~0u, hipls_shfl_down_sync(~0u, hipls_shfl_xor_sync(~0u, p[11], 1), 1), 1);
  auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  p[12] = hipls_cg::shfl_up(tile, hipls_cg::shfl_down(tile, hipls_cg::shfl_xor(tile, p[13], 1), 1), 1);
  hipls_cg::memcpy_async(tile, p, 4, p + 16, 4);
  p[14] = hipls_shuffle_up<16>(hipls_shuffle_down<16>(p[15], 1, 9, hipls_warp_mask<16>(1)), 1, 2, ~0u);
  HIPLS_IN_REVERSE_TURNS(8) { p[hipls_shift_left(1, threadIdx.x)] = p[hipls_shift_right(~0u, threadIdx.x)]; }
  HIPLS_WITHIN_WARP(cg::coalesced_threads()).sync();
  T items[2];
  hipls_load_warp_striped(threadIdx.x, p, items, 40, p[16]);
  hipls_warp_striped_to_blocked(Exchange(), items);
  hipls_blocked_to_warp_striped(Exchange(), items);
  hipls_store_warp_striped(threadIdx.x, p, items);
  hipls_cg::wait(tile);
  hipls_cg::wait_prior<1>(tile);
}
template __global__ void memory(float4 *);
template __global__ void memory(__half *);
template __global__ void memory(__half2 *);
template __global__ void memory(__hip_bfloat16 *);

template <class T> __global__ void ordered(T *p, double *real) {
  p[0] = hipls_then_fence(hipls_cas_min(p + 1, 1)) + hipls_cas_max(p + 2, p[3]);
  reinterpret_cast<hipls_any_alias<T> *>(real)[p[4]] = p[5];
}
template __global__ void ordered(int *, double *);
template __global__ void ordered(unsigned long long *, double *);

template <class Half, class Pair> __global__ void halves(Half *h, Pair *p) {
  h[0] = hipls_atomic_add(h + 1, hipls_htanh(h[2]));
  p[0] = hipls_atomic_add2(p + 1, hipls_h2tanh(hipls_hmax2(p[2], hipls_hmin2(p[3], p[4]))));
  p[1] = hipls_saturate_halves(hipls_hisnan2(hipls_hgt2(p[0], hipls_hne2(p[1], p[2]))));
  h[1] = hipls_hisinf(h[0]) + hipls_hne(h[1], h[2]) + hipls_hbneu2(p[0], p[1]) ? h[3] : h[4];
}
template __global__ void halves(__half *, __half2 *);
template __global__ void halves(__hip_bfloat16 *, __hip_bfloat162 *);

template <class T> __global__ void reals(T *p, int *n) {
  p[0] = hipls_min(p[0], *n) + hipls_max(p[1], 1.0f) + hipls_rsqrt(p[2]);
  p[1] = hipls_add_rn(p[0], hipls_mul_rn(p[1], p[2]));
  p[2] = hipls_add(p[0], p[1], hipls_up) + hipls_mul(p[0], p[1], hipls_down);
  p[3] = hipls_div(p[0], p[1], hipls_up) + hipls_sqrt(p[0], hipls_to_zero);
  p[4] = hipls_fma(p[0], p[1], p[2], hipls_up) + hipls_convert<T>(*n, hipls_down);
  p[5] = hipls_fmax(hipls_sat(p[0]), p[1]) + hipls_is_normal(p[2]);
  *n = hipls_to_integer<int>(p[0]) + hipls_match_all_sync(~0u, p[1], n + 1);
  auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  p[6] = hipls_cg::reduce(tile, p[0], hipls_cg::less<T>()) + hipls_cg::exclusive_scan(tile, p[1]);
  p[7] = hipls_cg::reduce(hipls_cg::labeled_partition(tile, *n), p[0], hipls_cg::greater<T>());
}
template __global__ void reals(float *, int *);
template __global__ void reals(double *, int *);

template <class T> __global__ void integers(T *p) {
  constexpr int order = __ATOMIC_RELAXED, scope = __HIP_MEMORY_SCOPE_AGENT;
  p[0] = hipls_atomic_cas<order, scope>(p, p[1], p[2]) + hipls_atomic_inc<order, scope>(p, p[3]);
  p[1] = hipls_atomic_dec<order, scope>(p, p[3]) + hipls_bfind(p[4]) + hipls_bfe(p[5], 1, 2);
  p[2] = hipls_bfi(p[0], p[1], 1, 2) + hipls_mul_hi(p[2], p[3]) + hipls_clamp<short>(p[4]);
  p[3] = hipls_add_cc(p[0], p[1], 0, hipls_carry_flag()) + hipls_ptx_load<T>(p + 4);
  hipls_assign(p[4], 1);
  hipls_copy<8>(hipls_shared_pointer(p[5]), p);
  auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  p[6] = hipls_cg::reduce(tile, p[0], hipls_cg::bit_and<T>()) + hipls_cg::reduce(tile, p[0], hipls_cg::bit_or<T>());
  p[7] = hipls_cg::reduce(tile, p[0], hipls_cg::bit_xor<T>());
}
template __global__ void integers(unsigned *);
template __global__ void integers(unsigned long long *);

__global__ void words(unsigned *p, float *f, hipSurfaceObject_t surface) {
  constexpr int order = __ATOMIC_RELAXED, scope = __HIP_MEMORY_SCOPE_AGENT;
  p[0] = hipls_atomic_add_f16<order, scope>(p, p[1]) + hipls_atomic_add_bf16<order, scope>(p, p[2]);
  p[1] = hipls_mul24(p[0], p[1]) + hipls_to_fp8<4>(*f) + hipls_reduce_add_sync(~0u, p[2]);
  p[2] = hipls_dp4a(p[0], p[1], p[2]) + hipls_dp4a(char4(), char4(), 0) + hipls_dp2a_lo(p[0], p[1], p[2]);
  p[3] = hipls_simd_sat<signed char>(hipls_op_add, p[0], p[1]) + hipls_simd_sum<short>(hipls_op_absdiff, p[0], p[1]);
  p[4] = hipls_simd<unsigned char>(hipls_op_min, p[0], p[1]) + hipls_extreme<short>(true, p[0], p[1]);
  p[5] = hipls_add_f16x2(p[0], hipls_fma_f16x2(p[1], p[2], p[3])) + hipls_is_global(p) + hipls_lanemask_lt();
  f[0] = hipls_from_fp8<5>(p[0]);
  hipls_nanosleep(p[0]);
  hipls_syncwarp();
#ifndef __HIP_NO_IMAGE_SUPPORT
  f[1] = hipls_surf2Dread<float>(surface, 0, 0) + hipls_surf3Dread<float>(surface, 0, 0, 0);
  f[2] = hipls_surf2DLayeredread<float>(surface, 0, 0, 0);
#endif
}

template <class Half> __global__ void overloads(Half *h) { h[0] = atomicAdd(h + 1, __ldg(h + 2)); }
template __global__ void overloads(__half *);
template __global__ void overloads(__half2 *);
template __global__ void overloads(__hip_bfloat16 *);
template __global__ void overloads(__hip_bfloat162 *);

__host__ __device__ void both_sides(float *f, double *d, char4 *chars, void *address) {
  hipls_sincospi(f[0], f + 1, f + 2);
  d[0] = hipls_rcbrt(d[0]) + hipls_erfinv(d[1]) + hipls_erfcinv(d[2]) + hipls_erfcx(d[3]) + hipls_normcdfinv(d[4]);
  f[3] = hipls_signed(*chars).x + hipls_signed(chars)->y + hipls_signed(f[4]);
  f[4] = *hipls_as_bytes(address) + *hipls_as_bytes(f) + hipls_as_integer(address) + hipls_as_integer(f[5]);
  address = hipls_as_handle(4ull);
  f[5] = hipls_round_to_half_rd(d[0]) + hipls_initial<float2>(f[0]).y + hipls_initial<float2>(float2()).y;
}

__global__ void others(long long *wide, float4 *sums, unsigned *n) {
  __shared__ hipls_uninitialized<dim3> kept;
  both_sides(&sums->x, nullptr, nullptr, nullptr);
  sincos(sums->x, &sums->y, &sums->z);
  sums[1] = atomicAdd(sums, sums[2]);
  wide[0] = atomicXor(wide, min(wide[1], n[0])) + max(wide[2], kept.value.x);
}

__global__ void standard_library(int *n, float *f) {
  using namespace hipls_std;
  pair<int, float> both = make_pair(n[0], f[0]);
  array<int, 4> all = {};
  tuple<int, float, int, float> four = tuple_cat(make_tuple(n[1], f[1]), both);
  tie(n[2], f[2]) = forward_as_tuple(get<0>(four), get<1>(both));
  hipls_std::swap(n[3], all[0]);
  n[4] = exchange(n[5], span<int>(all)[1]) + to_underlying(hipMemcpyDefault) + bit_cast<int>(f[3]);
#if __cplusplus >= 201402L
  f[4] = hipls_std::apply([](int a, float b) { return a + b; }, both);
#endif
  const unsigned bits = n[6];
  n[6] = countl_one(bits) + countr_one(bits) + has_single_bit(bits) + bit_floor(bits) + bit_ceil(bits) + rotr(bits, 1);
  fill(n, n + 2, 1), iota(n, n + 2, 1), fill_n(n, 2, 1), copy(n, n + 2, f), copy_n(n, 2, f);
  n[7] = accumulate(find(n, n + 4, 1), lower_bound(n, upper_bound(n, n + 4, 2), 1), 0);
  n[8] = hipls_cuda::round_up(n[8], 4) + hipls_cuda::round_down(n[9], 4);
  f[5] = hipls_cuda::proclaim_return_type<float>(hipls_cuda::minimum<>())(f[5], 1.0f);
  const complex<float> z(f[6], __half2float(numeric_limits<__half>::max()));
  f[6] = real(pow(z, 2)) + imag(conj(z)) + norm(proj(z));
}

__global__ void waits(float *f) {
  __shared__ hipls_cuda::barrier<hipls_cuda::thread_scope_block> bar;
  __shared__ hipls_cuda::pipeline_shared_state<hipls_cuda::thread_scope_block, 2> state;
  auto own = hipls_cuda::make_pipeline();
  auto shared = hipls_cuda::make_pipeline(cg::this_thread_block(), &state, hipls_cuda::pipeline_role::producer);
  hipls_cuda::memcpy_async(f, f + 4, hipls_cuda::aligned_size_t<16>(16), shared);
  hipls_cuda::pipeline_producer_commit(own, bar);
  hipls_cuda::pipeline_consumer_wait_prior<0>(own);
  bar.arrive_and_wait();
  hipls_cuda::atomic_ref<float>(f[0]).fetch_max(hipls_cuda::atomic_ref<float>(f[1]) += 1);
}

template <class T, class Sum, int Side, int Depth, class Memory> __device__ void tile(Memory *factors, Sum *sums) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, Side, Side, Depth, T, row_major> a;
  fragment<matrix_b, Side, Side, Depth, T, col_major> b;
  fragment<accumulator, Side, Side, Depth, Sum> c;
  fill_fragment(c, 0), load_matrix_sync(a, factors, 128), load_matrix_sync(b, factors, 128);
  if constexpr (Depth == 128) bmma_sync(c, a, b, c); else mma_sync(c, a, b, c);
  store_matrix_sync(sums, c, 16, mem_row_major);
}

__global__ void tensor_cores(__half *h, __hip_bfloat16 *b, float *f, int *n) {
  using namespace hipls_tensor;
  tile<__half, float, 16, 16>(h, f), tile<__hip_bfloat16, float, 16, 16>(b, f);
  tile<nvcuda::wmma::experimental::precision::b1, int, 8, 128>(n, n);
  const auto factors = ldmatrix<2, true>(n);
  stmatrix<4, false>(n, quad_mma<true, false, f16, f16>(factors.at, factors.at, {0, 0, 0, 0}).at);
}

float legacy_blas(float *x) {
  hipls_blas_call(hipblasStrsm)('l', 'u', 't', 'n', 1, 1, 2, x, 1, x, 1);
  return hipls_blas_result(hipblasSnrm2)(4, x, 1);
}
