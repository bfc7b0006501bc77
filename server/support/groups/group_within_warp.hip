#include "warp/warp_turns.hip"
// HIPLS_WITHIN_WARP(coalesced_threads()) has the active lanes of the thread's own warp of 32.
#if defined(__HIP__)
namespace hipls_cg {
template <class Make> __device__ auto within_warp(Make make) -> decltype(make()) {
  auto group = make();
  HIPLS_IN_TURNS(32) {
    auto own = make();
    __builtin_memcpy((void *)&group, (const void *)&own, sizeof own); // groups cannot be assigned
  }
  return group;
}
} // namespace hipls_cg
#define HIPLS_WITHIN_WARP(group) hipls_cg::within_warp([] { return group; })
#else
#define HIPLS_WITHIN_WARP(group) group
#endif
