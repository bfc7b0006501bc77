#include "conductivity.cuh"

__device__ float conductivity(int cell) { return cell % 2 ? 0.25f : 0.125f; }
