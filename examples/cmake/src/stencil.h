#pragma once

#include <cuda_runtime.h>

// One explicit step of heat flow around a ring of `count` cells.
cudaError_t diffuse(const float *from, float *to, int count, cudaStream_t stream);
