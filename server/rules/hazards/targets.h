/* For the hazards that one GPU alone has. */
#pragma once

#include "model/options.h"

/* `gpu` has no features, as in "gfx90a". */
static inline bool options_target_gpu(const Options *options, const char *gpu) {
  VEC_EACH (const Str, target, &options->gpus)
    if (strcmp(gpu_of(*target)->name, gpu) == 0) return true;
  return false;
}
