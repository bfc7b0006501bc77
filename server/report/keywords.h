/* For look-ups: CUDA's keywords are in no table of names, as HIP spells them the same. */
#pragma once

#include "base/str.h"

static inline bool is_same_keyword_in_hip(Str name) {
  return str_in(name, "__global__ __device__ __host__ __shared__ __constant__ __managed__ "
                      "__forceinline__ __restrict__");
}
