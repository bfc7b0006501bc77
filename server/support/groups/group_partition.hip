// Splits a group by a label: the threads that share the first one's label leave, until none is left.
#if defined(__HIP__) || defined(__CUDACC__)
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
namespace hipls_cg {
template <class Group, class Label>
__attribute__((device)) auto labeled_partition(const Group &group, Label label) -> decltype(binary_partition(group, true)) {
  auto rest = binary_partition(group, true);
  for (bool is_mine = false; !is_mine;) {
    is_mine = rest.shfl((unsigned long long)label, 0) == (unsigned long long)label;
    auto part = binary_partition(rest, is_mine);
    memcpy((void *)&rest, (const void *)&part, sizeof rest); // CUDA's groups cannot be assigned
  }
  return rest;
}
} // namespace hipls_cg
#endif
