// The kindest reading of a port that only renames: each mask becomes the one that HIP accepts.
#pragma once

#include <hip/hip_runtime.h>

#define __shfl_sync(mask, ...) __shfl_sync(__activemask(), __VA_ARGS__)
#define __shfl_up_sync(mask, ...) __shfl_up_sync(__activemask(), __VA_ARGS__)
#define __shfl_down_sync(mask, ...) __shfl_down_sync(__activemask(), __VA_ARGS__)
#define __shfl_xor_sync(mask, ...) __shfl_xor_sync(__activemask(), __VA_ARGS__)
#define __ballot_sync(mask, ...) __ballot_sync(__activemask(), __VA_ARGS__)
#define __any_sync(mask, ...) __any_sync(__activemask(), __VA_ARGS__)
#define __all_sync(mask, ...) __all_sync(__activemask(), __VA_ARGS__)
#define __uni_sync(mask, yes) (__all(yes) || !__any(yes))
#define __match_any_sync(mask, ...) __match_any_sync(__activemask(), __VA_ARGS__)
#define __match_all_sync(mask, ...) __match_all_sync(__activemask(), __VA_ARGS__)
#define __syncwarp(...) __builtin_amdgcn_wave_barrier()
#define __reduce_add_sync(mask, ...) __reduce_add_sync(__activemask(), __VA_ARGS__)
#define __reduce_min_sync(mask, ...) __reduce_min_sync(__activemask(), __VA_ARGS__)
#define __reduce_max_sync(mask, ...) __reduce_max_sync(__activemask(), __VA_ARGS__)
#define __reduce_and_sync(mask, ...) __reduce_and_sync(__activemask(), __VA_ARGS__)
#define __reduce_or_sync(mask, ...) __reduce_or_sync(__activemask(), __VA_ARGS__)
#define __reduce_xor_sync(mask, ...) __reduce_xor_sync(__activemask(), __VA_ARGS__)
