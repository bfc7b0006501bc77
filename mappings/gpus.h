/* AMD's GPUs: what each target of Clang can do, and the products that it stands for. Any thread. */
#pragma once

#include "base/str.h"

/* The encoding of the GPU's FP8 instructions. CUDA's is OCP. */
typedef enum { FP8_NONE, FP8_FNUZ, FP8_OCP } Fp8Encoding;

typedef enum { MATRIX_NONE, MATRIX_MFMA, MATRIX_WMMA } MatrixInstructions;

typedef enum {
  GPU_TEXTURES = 1,        /* texture and surface instructions */
  GPU_GRAPHICS = 2,        /* it can share buffers with OpenGL and Vulkan */
  GPU_FLOAT_ADD_LOOPS = 4, /* a floating atomicAdd is a compare-and-swap loop by default */
  GPU_COMMON = 8,          /* it is offered in menus and completions */
} GpuTrait;

typedef struct {
  const char *name;    /* as --offload-arch takes it */
  unsigned lanes;      /* of a wavefront: 32 or 64; 0 where the GPU is chosen when the code loads */
  unsigned shared_kib; /* the most shared memory that a block can have */
  unsigned traits;     /* GpuTrait */
  Fp8Encoding fp8;
  MatrixInstructions matrix;
  const char *description; /* for people */
  const char *products; /* space-separated, in the form that gpu_for_product() reduces names to */
} Gpu;

/* In the order of their generations; NULL past the last. */
const Gpu *gpu_at(size_t index);

/* `target` may have features, as in gfx90a:xnack+. NULL when the table lacks the GPU. */
const Gpu *gpu_find(Str target);

/* The same, but never NULL: a GPU that is newer than the table gets what all recent ones have. */
const Gpu *gpu_of(Str target);

/* For "mi300x", "MI300X" or "AMD Radeon RX 7900 XTX". NULL when no product has the name. */
const Gpu *gpu_for_product(Str product);

/* The target or product whose spelling is nearest to `name`. It is static. */
Str gpu_nearest_name(Str name);
