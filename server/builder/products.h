/* Checks that what a build has made holds the project's kernels. */
#pragma once

#include "builder/build_findings.h"

/* Call it once the build has succeeded. It fills the result's products, counts and findings. */
void products_check(BuildState *state);

/* Whether a source that a target lists, and does not compile, is one that CUDA's build compiled. */
bool is_dropped_source(BuildState *state, const BuildTarget *target, Str source);
