/* HIP's headers, precompiled once into the cache and shared by all workers. */
#pragma once

#include "compiler/worker/unit.h"

/* What Clang reads before the first line of every HIP file. */
#define HIP_WRAPPER_HEADER "__clang_hip_runtime_wrapper.h"

/* The file for the unit's opening, built if need be; empty if there can be none. */
Str precompiled_header(Unit *unit, bool rebuilds);
