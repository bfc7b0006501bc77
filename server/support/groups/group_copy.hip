// A group's copy into shared memory. Each thread does its share at once, so a wait is a barrier.
#if defined(__HIP__) || defined(__CUDACC__)
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
namespace hipls_cg {
template <class Group> __device__ void memcpy_async(const Group &group, void *to, const void *from, size_t size) {
  bool in_words = ((size_t)to | (size_t)from | size) % 4 == 0;
  for (size_t i = group.thread_rank(); i < (in_words ? size / 4 : size); i += group.size())
    if (in_words)
      memcpy((int *)to + i, (const int *)from + i, 4);
    else
      ((char *)to)[i] = ((const char *)from)[i];
}
template <class Group, class T>
__device__ void memcpy_async(const Group &group, T *to, size_t room, const T *from, size_t count) {
  hipls_cg::memcpy_async(group, to, from, (count < room ? count : room) * sizeof(T));
}
template <class Group> __device__ void wait(const Group &group) { group.sync(); }
template <unsigned Stage, class Group> __device__ void wait_prior(const Group &group) { group.sync(); }
} // namespace hipls_cg
#endif
