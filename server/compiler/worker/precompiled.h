/*
 * Precompiled headers in the cache, shared by all workers. They form chains: each layer holds a few
 * directives, and rests on the layer that holds those before them.
 */
#pragma once

#include "compiler/worker/unit.h"

/*
 * Finds or builds the unit's first layers, and returns how many. Sets their results, and adds their
 * dependencies to the unit's trace. It stops at a layer that no parse has asked for before, that
 * has an error, or that could change the unit's diagnostics.
 */
size_t layers_prepare(Unit *unit);
