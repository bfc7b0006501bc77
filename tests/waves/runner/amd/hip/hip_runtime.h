// HIP on the CPU. The warp functions are ROCm's own, with their assertion on masks: only the
// instructions under them are emulated.
#pragma once

#include "language.h"

#define __HIP__ 1
#define __HIPCC__ 1
#define __HIP_PLATFORM_AMD__ 1
#define __AMDGCN_WAVEFRONT_SIZE LANES
#if LANES == 64
#define __GFX9__ 1
#endif

RUNTIME(hip, hipDeviceProp_t, hipDeviceAttributeWarpSize)

namespace simt {
INDIVISIBLE unsigned count_below(uint64_t mask, unsigned base) {
  return base + __builtin_popcountll(mask & ((1ULL << lane()) - 1));
}
} // namespace simt

#define __builtin_amdgcn_mbcnt_lo(mask, base) simt::count_below(uint32_t(mask), base)
#define __builtin_amdgcn_mbcnt_hi(mask, base)                                                      \
  simt::count_below(uint64_t(uint32_t(mask)) << 32, base)
#define __builtin_amdgcn_ballot_w64(yes) simt::ballot(yes)
#define __builtin_amdgcn_readfirstlane(value) int(simt::read_first_lane(uint32_t(value)))
#define __builtin_amdgcn_ds_bpermute(address, value)                                               \
  int(simt::read_lane(uint32_t(value), ((address) >> 2) & (LANES - 1)))
#define __builtin_amdgcn_fence(order, scope) void()
#define __builtin_amdgcn_wave_barrier() void(simt::exchange(0))
#define __syncwarp(...) __builtin_amdgcn_wave_barrier()
#define __ockl_wfany_i32(yes) (simt::ballot(yes) != 0)
#define __ockl_wfall_i32(yes) (simt::ballot(!(yes)) == 0)
#define __hip_assert(condition) ((condition) ? void() : simt::trap(#condition))

#define UNSUPPORTED(name) (simt::trap("the runner has no " name), 0)
#define __builtin_amdgcn_ds_permute(...) UNSUPPORTED("ds_permute")
#define __builtin_amdgcn_ds_swizzle(...) UNSUPPORTED("ds_swizzle")
#define __builtin_amdgcn_mov_dpp(...) UNSUPPORTED("mov_dpp")

namespace __hip_internal {
template <class T> struct is_integral {
  static constexpr bool value = __is_integral(T);
};
template <class T> struct is_floating_point {
  static constexpr bool value = __is_floating_point(T);
};
} // namespace __hip_internal

// As under hipRTC, these two then include nothing.
#define __HIPCC_RTC__
#include <hip/amd_detail/amd_warp_functions.h>
#include <hip/amd_detail/amd_warp_sync_functions.h>
#undef __HIPCC_RTC__
