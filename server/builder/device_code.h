/* Finds the code for AMD GPUs in a program, a library, an archive or an object. */
#pragma once

#include "builder/kernel_metadata.h"

/* The device code of one translation unit, or of one link of several, for one GPU. */
typedef struct {
  Str gpu;          /* without features: "gfx90a" */
  bool is_unlinked; /* bitcode of -fgpu-rdc, whose kernels are not listed */
  BuiltKernelVec kernels;
} CodeObject;

/* Start zeroed. */
typedef struct {
  VEC(CodeObject) objects;
  StrVec compressed; /* bundles of --offload-compress, which ROCm's own tool must unpack */
} DeviceCode;

/* Adds what `bytes`, which may be any, hold. The texts are slices of them. It does no I/O. */
void device_code_read(Arena *arena, Str bytes, DeviceCode *code);

/* The name that the source gives a kernel, without scopes: "_ZN2ns4fillIfEEvPT_" gives "fill". */
Str kernel_source_name(Str symbol);
