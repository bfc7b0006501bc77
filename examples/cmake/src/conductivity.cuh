#pragma once

// Of the face between a cell and the next.
__device__ float conductivity(int cell);
