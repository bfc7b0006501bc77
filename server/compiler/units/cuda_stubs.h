/* Declarations that let CUDA code parse with no toolkit. Their types mean nothing. */
#pragma once

#include "compiler/units/unit_files.h"

/* In the name of every type and helper that is no name of CUDA's. */
#define CUDA_STUB_PREFIX "__hipls_"

typedef struct {
  Str declarations; /* of just the names that the unit uses as CUDA's */
  StrVec headers;   /* to be supplied empty */
} CudaStubs;

/* The result lives in the arena of `unit`. */
CudaStubs cuda_stubs_for(const UnitFiles *unit);
