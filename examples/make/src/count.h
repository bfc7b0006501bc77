#pragma once

#include <cuda_runtime_api.h>

// Adds to `*hits` how many of the `count` pairs in `points` lie in the unit circle.
cudaError_t count_hits(const float *points, int count, unsigned *hits);
