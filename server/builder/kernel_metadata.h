/* The note in which a code object describes its kernels. It is written in MessagePack. */
#pragma once

#include "base/vec.h"

typedef enum {
  KERNEL_WORKS,
  KERNEL_EMPTY, /* it returns at once */
  KERNEL_TRAPS, /* it stops the program at once, or has no instruction at all */
} KernelCode;

typedef struct {
  Str symbol;
  uint64_t shared_bytes;      /* static ones, for a block */
  uint64_t spilled_registers; /* vector registers that do not fit, and are kept in memory */
  KernelCode code;            /* the note does not say; see device_code.h */
} BuiltKernel;

typedef VEC(BuiltKernel) BuiltKernelVec;

/*
 * Adds the kernels of `note`, which may be any bytes, and returns the target that it names, such as
 * "amdgcn-amd-amdhsa--gfx90a". The texts are slices of `note`.
 */
Str kernel_metadata_read(Arena *arena, Str note, BuiltKernelVec *kernels);
