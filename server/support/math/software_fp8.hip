// gfx940 to gfx942 have instructions only for FP8 formats that CUDA lacks, and HIP's header traps
// on CUDA's there. With the GPU's name hidden, it converts in software, as on a gfx90a.
#if defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__)
#include <hip/hip_runtime.h>
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>
#pragma push_macro("__gfx940__")
#pragma push_macro("__gfx941__")
#pragma push_macro("__gfx942__")
#undef __gfx940__
#undef __gfx941__
#undef __gfx942__
#include <hip/hip_fp8.h>
#pragma pop_macro("__gfx940__")
#pragma pop_macro("__gfx941__")
#pragma pop_macro("__gfx942__")
#if defined(HIP_FP8_TYPE_OCP) && !HIP_FP8_TYPE_OCP
#warning "hip_fp8.h was included before this code, so CUDA's FP8 formats will trap on this GPU"
#endif
#endif
