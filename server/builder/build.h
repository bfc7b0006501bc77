/*
 * Takes a folder to a built program: it ports, configures and builds with the project's own CMake
 * or make, repairs what fails and tries again, and checks the products. This runs the project's
 * code, so call it only when the user has asked for a build.
 */
#pragma once

#include "builder/build_result.h"

/* Why no build can be tried, as a phrase; else empty. It changes nothing, and runs nothing. */
Str build_obstacle(Arena *arena, const BuildRequest *request);

/*
 * Blocks until the build has ended, and runs event loops of its own, so any thread may call it. It
 * works on the files as they are saved. The result lives in `arena`.
 */
BuildResult build_run(Arena *arena, const BuildRequest *request);

/* One sentence on how the build ended. */
Str build_result_text(Arena *arena, const BuildResult *result);

/* "3 kernels for gfx90a and gfx1100". */
Str build_product_text(Arena *arena, const BuildProduct *product);
