/* Which #if branches a file already keeps for one vendor. */
#pragma once

#include "model/options.h"
#include "syntax/source.h"

typedef struct {
  bool is_for_nvidia;  /* an AMD build never takes it, so hipls leaves it alone */
  bool is_for_amd;     /* an NVIDIA build never takes it */
  bool is_generated;   /* a support piece of an earlier port */
  bool is_disabled;    /* #if 0 */
  bool is_conditional; /* an AMD build may or may not take it */
  /* The project's macro, such as USE_ROCM, on which `is_for_nvidia` rests; else 0. */
  TokenId project_switch;
} VendorBranch;

/* One for each of Source.branches. */
const VendorBranch *vendor_branches_find(Arena *arena, const Source *source,
                                         const Options *options);

/* hipMalloc, HIP_R_32F, __hip_bfloat16, rocblas_handle, __builtin_amdgcn_ubfe. */
bool looks_like_hip(Str name);

/* hip/hip_runtime.h, hipblas/hipblas.h, rccl/rccl.h. */
bool is_hip_header(Str name);

/* Whether the branches of an #if hold whole functions that no host runs, and nothing else. */
bool holds_only_device_functions(const Source *source, uint32_t first_branch);

/* Whether the condition of a branch tests for HIP or AMD in any way. */
bool branch_mentions_hip(const Source *source, uint32_t branch);
