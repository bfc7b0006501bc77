/* Declarations that let CUDA code parse with no toolkit. Their types mean nothing. */
#pragma once

#include "compiler/units/unit_files.h"

/* In the name of every type and helper that is no name of CUDA's. */
#define STAND_IN_PREFIX "__hipls_"

typedef struct {
  Str declarations; /* of just the names that the sources use as CUDA's */
  StrVec headers;   /* to be supplied empty */
} StandIns;

StandIns stand_ins_for(const UnitFiles *sources);
