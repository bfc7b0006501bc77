#include "ptx/ptx_atomic.hip"
#include "ptx/ptx_bf16.hip"
// Adds one bfloat16 number, or a pair, atomically.
#if defined(__HIP__)
template <int Order, int Scope, class Bits> __device__ inline Bits hipls_atomic_add_bf16(Bits *address, Bits value) {
  return hipls_atomic_update<Order, Scope>(address, [=](unsigned old) {
    const unsigned low = hipls_to_bf16(hipls_from_bf16(old) + hipls_from_bf16(value));
    const unsigned high = hipls_to_bf16(hipls_from_bf16(old >> 16) + hipls_from_bf16(value >> 16));
    return (Bits)(low | high << 16);
  });
}
#endif
