#include "ptx/ptx_memory.hip"
// cp.async, done at once: copies `filled` bytes, and makes the rest zero.
#if defined(__HIP__)
template <int Size, class Address> __device__ inline void hipls_copy(void *to, Address from, unsigned filled = Size) {
  hipls_vector<unsigned char, Size> bytes = {};
  if (filled == Size)
    bytes = hipls_ptx_load<hipls_vector<unsigned char, Size>>(from);
  else
    for (unsigned i = 0; i < Size; i++) bytes.at[i] = i < filled ? ((const unsigned char *)from)[i] : 0;
  hipls_ptx_store(to, bytes);
}
#endif
