/*
 * HIP's names for the CUDA names that this project uses. On NVIDIA it does nothing.
 * `hipls port --write` keeps the lines between the two marks up to date.
 */
#ifndef HIPLS_COMPAT_H
#define HIPLS_COMPAT_H
#if defined(__HIP__) && !defined(__HIP_PLATFORM_AMD__) && !defined(__HIP_PLATFORM_NVIDIA__)
#define __HIP_PLATFORM_AMD__ 1
#endif
#ifdef __HIP_PLATFORM_AMD__
/* hipls: begin 1 */
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#define cudaDeviceSynchronize hipDeviceSynchronize
#define cudaFreeHost hipFreeHost
/* hipls: end */
#endif
#endif
