#include "groups/group_shuffles.hip"
// Reductions and scans over a tile or a coalesced group, for values of any trivial type.
#if defined(__HIP__) || defined(__CUDACC__)
namespace hipls_cg {
template <class T> struct plus { __device__ T operator()(T a, T b) const { return a + b; } };
template <class T> struct less { __device__ T operator()(T a, T b) const { return b < a ? b : a; } };
template <class T> struct greater { __device__ T operator()(T a, T b) const { return a < b ? b : a; } };
template <class T> struct bit_and { __device__ T operator()(T a, T b) const { return a & b; } };
template <class T> struct bit_or { __device__ T operator()(T a, T b) const { return a | b; } };
template <class T> struct bit_xor { __device__ T operator()(T a, T b) const { return a ^ b; } };

template <class Group, class T, class Op = plus<T>>
__device__ T inclusive_scan(const Group &group, T value, Op op = Op()) {
  unsigned rank = group.thread_rank();
  for (unsigned step = 1; step < group.size(); step *= 2) {
    T earlier = hipls_cg::shfl(group, value, rank >= step ? rank - step : rank);
    if (rank >= step) value = op(value, earlier);
  }
  return value;
}
template <class Group, class T, class Op = plus<T>>
__device__ T exclusive_scan(const Group &group, T value, Op op = Op()) {
  unsigned rank = group.thread_rank();
  value = hipls_cg::shfl(group, hipls_cg::inclusive_scan(group, value, op), rank ? rank - 1 : 0);
  return rank ? value : T();
}
template <class Group, class T, class Op> __device__ T reduce(const Group &group, T value, Op op) {
  unsigned size = group.size();
  if (size & (size - 1)) return hipls_cg::shfl(group, hipls_cg::inclusive_scan(group, value, op), size - 1);
  for (unsigned bit = size / 2; bit > 0; bit /= 2)
    value = op(value, hipls_cg::shfl(group, value, group.thread_rank() ^ bit));
  return value;
}
} // namespace hipls_cg
#endif
