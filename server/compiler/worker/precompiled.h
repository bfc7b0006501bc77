/*
 * Precompiled headers in the cache, shared by all workers. They form chains: each layer holds a few
 * directives, and rests on the layer that holds those before them.
 */
#pragma once

#include "compiler/worker/unit.h"

/* What Clang reads before the first line of every HIP file. */
#define HIP_WRAPPER_HEADER "__clang_hip_runtime_wrapper.h"

/*
 * Finds or builds the layer, on top of `parent`, which is NULL for a unit's first. Sets its
 * results, and adds its dependencies to the unit's trace. False if the unit must parse these
 * directives itself: they have an error, or precompiling them could change the unit's diagnostics.
 */
bool layer_prepare(Unit *unit, Layer *layer, const Layer *parent);
