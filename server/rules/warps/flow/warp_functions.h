/* The functions of CUDA and HIP whose result depends on the other lanes of a warp. */
#pragma once

#include "base/arena.h"

typedef enum {
  GIVES_SHUFFLED, /* takes an optional width */
  GIVES_VALUE,
  GIVES_MASK,
  GIVES_LANE,
} Gives;

typedef struct {
  Str name;
  const char *piece; /* of support/, which has the form that keeps 32 lanes */
  Gives gives;
  bool takes_mask;
  const char *maskless; /* what does the same for a whole wavefront on every ROCm; or NULL */
} WarpFunction;

/* Ends with an empty name. */
extern const WarpFunction WARP_FUNCTIONS[];

/* What shows tensor-core code, whose port has warps of 32 lanes. Ends with an empty name. */
extern const Str TENSOR_WORDS[];

/* NULL for any other name. */
const WarpFunction *warp_function_named(Str name);

/* `__ballot_sync` gives `hipls_ballot_sync`. */
Str warp_function_kept(Arena *arena, const WarpFunction *self);

/* The index of a shuffle's width among its arguments. */
static inline size_t warp_function_width(const WarpFunction *self) { return 2 + self->takes_mask; }

/* WARP_SHFL, shuffle_down, warpBallot: by its name, a project's wrapper of such a function. */
bool names_shuffle(Str name);
bool names_ballot(Str name);

/* WARP_SIZE, kWarpSize, THREADS_PER_WARP: by its name, the number of lanes. */
bool names_warp_size(Str name);
